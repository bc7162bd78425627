"""Model-written answers to agent_gain_interval, from its statement alone."""

import numpy as np
from scipy.stats import sem, ttest_rel


def _gains(old, new):
    return new.mean(axis=1) - old.mean(axis=1)


def _around(centre, margin):
    return centre - margin, centre + margin


def right_paired_t(old, new):
    """Takes the paired t interval on the tasks' pass rates."""
    return tuple(ttest_rel(new.mean(axis=1), old.mean(axis=1)).confidence_interval(0.95))


def right_bayesian_bootstrap(old, new):
    """Uses the spread of 300 Dirichlet reweightings of the tasks, corrected for sample size."""
    gains = _gains(old, new)
    n = len(gains)
    draws = np.random.default_rng(0).dirichlet(np.ones(n), 300) @ gains
    error = draws.std(ddof=1) * np.sqrt((n + 1) / (n - 1))
    return _around(float(gains.mean()), float(2.01 * error))


def wrong_unpaired(old, new):
    """Treats the two versions' tasks as independent, which makes the interval too wide."""
    error = np.hypot(sem(old.mean(axis=1)), sem(new.mean(axis=1)))
    return _around(_gains(old, new).mean(), 1.96 * error)


def wrong_averages_over_tasks(old, new):
    """Averages along the wrong axis, treating the eight tries as the independent units."""
    gains = new.mean(axis=0) - old.mean(axis=0)
    return _around(gains.mean(), 1.96 * sem(gains))


def wrong_ninety_percent(old, new):
    """Uses the one-sided multiplier 1.645, which gives a 90% interval."""
    gains = _gains(old, new)
    return _around(gains.mean(), 1.645 * sem(gains))


def wrong_resamples_tasks_and_tries(old, new):
    """Resamples tries within the resampled tasks, counting their noise twice."""
    rng = np.random.default_rng(0)
    n, tries = old.shape
    tasks = rng.integers(n, size=(300, n, 1))
    columns = rng.integers(tries, size=(300, n, tries))
    draws = (new.astype(float) - old)[tasks, columns].mean(axis=(1, 2))
    return tuple(np.quantile(draws, [0.025, 0.975]))
