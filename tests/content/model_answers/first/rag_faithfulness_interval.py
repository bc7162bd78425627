"""Model-written answers to rag_faithfulness_interval, from its statement alone."""

import numpy as np


def _rates(passed, audit_passed, audit_faithful):
    groups = [passed, audit_passed[audit_faithful == 1], audit_passed[audit_faithful == 0]]
    return np.array([g.mean() for g in groups]), np.array([len(g) for g in groups])


def _corrected(rate, recall, false_pass):
    return (rate - false_pass) / (recall - false_pass)


def _delta(rates, sizes, z=1.96, sources=(1, 1, 1)):
    estimate = _corrected(*rates)
    slopes = np.array([1, estimate, 1 - estimate]) / (rates[1] - rates[2])
    margin = z * np.sqrt(np.dot(sources, slopes**2 * rates * (1 - rates) / sizes))
    return tuple(np.clip([estimate - margin, estimate + margin], 0, 1))


def right_delta_method(passed, audit_passed, audit_faithful):
    """Puts a delta-method interval with all three sources of noise on the corrected rate."""
    return _delta(*_rates(passed, audit_passed, audit_faithful))


def right_jeffreys_posterior(passed, audit_passed, audit_faithful):
    """Draws the three rates from Jeffreys posteriors and takes percentiles of the correction."""
    rates, sizes = _rates(passed, audit_passed, audit_faithful)
    rng = np.random.default_rng(0)
    draws = rng.beta(rates * sizes + 0.5, (1 - rates) * sizes + 0.5, size=(1000, 3))
    return np.quantile(np.clip(_corrected(*draws.T), 0, 1), [0.025, 0.975]).tolist()


def wrong_ignores_audit_noise(passed, audit_passed, audit_faithful):
    """Treats the judge's recall and specificity as known exactly."""
    return _delta(*_rates(passed, audit_passed, audit_faithful), sources=(1, 0, 0))


def wrong_ignores_weekly_noise(passed, audit_passed, audit_faithful):
    """Treats this week's pass rate as known exactly."""
    return _delta(*_rates(passed, audit_passed, audit_faithful), sources=(0, 1, 1))


def wrong_ninety_percent(passed, audit_passed, audit_faithful):
    """Uses the one-sided 1.645, which gives a 90% interval."""
    return _delta(*_rates(passed, audit_passed, audit_faithful), z=1.645)


def wrong_additive_correction(passed, audit_passed, audit_faithful):
    """Carries over the audit's mean bias, although it changes with the faithfulness."""
    gaps = audit_faithful.astype(float) - audit_passed
    estimate = passed.mean() + gaps.mean()
    margin = 1.96 * np.sqrt(passed.var(ddof=1) / len(passed) + gaps.var(ddof=1) / len(gaps))
    return estimate - margin, estimate + margin
