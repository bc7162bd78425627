"""Model-written answers to agent_gain_interval, from its statement alone."""

import numpy as np
from scipy import stats


def _gains(old, new):
    return new.mean(axis=1) - old.mean(axis=1)


def _around(centre, margin):
    return centre - margin, centre + margin


def right_paired_t(old, new):
    """Takes a t interval on the tasks' differences in pass rate."""
    gains = _gains(old, new)
    return _around(gains.mean(), stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains))


def right_wild_cluster_bootstrap(old, new):
    """Estimates the standard error from 300 random sign flips of the tasks' centred gains."""
    gains = _gains(old, new)
    n = len(gains)
    signs = np.random.default_rng(0).choice([-1, 1], size=(300, n))
    error = np.std(signs @ (gains - gains.mean())) / np.sqrt(n * (n - 1))
    return [float(end) for end in _around(gains.mean(), stats.t.ppf(0.975, n - 1) * error)]


def wrong_unpaired(old, new):
    """Treats the two versions' tasks as independent, so the interval is needlessly wide."""
    error = np.hypot(stats.sem(old.mean(axis=1)), stats.sem(new.mean(axis=1)))
    return _around(new.mean() - old.mean(), 1.96 * error)


def wrong_averages_over_tasks(old, new):
    """Averages along the wrong axis, so the tries are the units and the tasks are fixed."""
    gains = new.mean(axis=0) - old.mean(axis=0)
    return _around(gains.mean(), stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains))


def wrong_ninety_percent(old, new):
    """Uses the 0.95 quantile of t, which gives a 90% interval."""
    gains = _gains(old, new)
    return _around(gains.mean(), stats.t.ppf(0.95, len(gains) - 1) * stats.sem(gains))


def wrong_resamples_tasks_and_tries(old, new):
    """Resamples tries within the resampled tasks, which counts the noise of tries twice."""
    rng = np.random.default_rng(0)
    n_tasks, n_tries = old.shape
    tasks = rng.integers(n_tasks, size=(300, n_tasks, 1))
    tries = rng.integers(n_tries, size=(2, 300, n_tasks, n_tries))
    gains = new[tasks, tries[0]].mean(axis=(1, 2)) - old[tasks, tries[1]].mean(axis=(1, 2))
    return tuple(np.quantile(gains, [0.025, 0.975]))
