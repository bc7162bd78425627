"""Model-written answers to rag_faithfulness_interval, from its statement alone."""

import numpy as np


def _parts(passed, audit_passed, audit_faithful):
    return passed, audit_passed[audit_faithful == 1], audit_passed[audit_faithful == 0]


def _bootstrap(parts, resample=(True, True, True), tail=0.025):
    rng = np.random.default_rng(0)
    rate, recall, false_pass = [
        rng.binomial(len(part), part.mean(), 1000) / len(part) if vary else part.mean()
        for part, vary in zip(parts, resample)
    ]
    estimates = (rate - false_pass) / np.maximum(recall - false_pass, 1e-9)
    return tuple(np.quantile(np.clip(estimates, 0, 1), [tail, 1 - tail]))


def right_bootstraps_both_samples(passed, audit_passed, audit_faithful):
    """Bootstraps the corrected rate over both this week's sample and the audit."""
    return _bootstrap(_parts(passed, audit_passed, audit_faithful))


def right_fieller_test_inversion(passed, audit_passed, audit_faithful):
    """Keeps each faithfulness whose implied pass rate survives a z-test (Fieller's method)."""
    parts = _parts(passed, audit_passed, audit_faithful)
    means = np.array([part.mean() for part in parts])
    variances = np.array([part.var(ddof=1) / len(part) for part in parts])
    grid = np.linspace(0, 1, 2001)
    weights = np.column_stack([np.ones(len(grid)), -grid, grid - 1])
    z = np.abs(weights @ means) / np.sqrt(weights**2 @ variances + 1e-12)
    kept = grid[z <= max(1.96, z.min())]
    return float(kept[0]), float(kept[-1])


def wrong_audit_held_fixed(passed, audit_passed, audit_faithful):
    """Treats the audit's recall and specificity as exact."""
    return _bootstrap(_parts(passed, audit_passed, audit_faithful), (True, False, False))


def wrong_week_held_fixed(passed, audit_passed, audit_faithful):
    """Treats this week's pass rate as exact and resamples only the audit."""
    return _bootstrap(_parts(passed, audit_passed, audit_faithful), (False, True, True))


def wrong_ninety_percent(passed, audit_passed, audit_faithful):
    """Takes the 5th and 95th percentiles, which give a 90% interval."""
    return _bootstrap(_parts(passed, audit_passed, audit_faithful), tail=0.05)


def wrong_additive_correction(passed, audit_passed, audit_faithful):
    """Carries over the audit's average bias, though it depends on the old faithfulness."""
    gaps = audit_faithful.astype(float) - audit_passed
    centre = passed.mean() + gaps.mean()
    margin = 1.96 * np.sqrt(passed.var(ddof=1) / len(passed) + gaps.var(ddof=1) / len(gaps))
    return centre - margin, centre + margin
