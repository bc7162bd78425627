"""Model-written answers to ab_stopping_levels, from its statement alone."""

import numpy as np
from scipy.stats import norm


def _pocock_z(n_looks, alpha, two_sided=True):
    steps = np.random.default_rng(0).standard_normal((20000, n_looks))
    z = steps.cumsum(axis=1) / np.sqrt(np.arange(1, n_looks + 1))
    return np.quantile((np.abs(z) if two_sided else z).max(axis=1), 1 - alpha)


def right_bonferroni(n_looks, alpha):
    """Share alpha equally among the looks."""
    return np.full(n_looks, alpha / n_looks)


def right_brownian_reflection(n_looks, alpha):
    """Use a flat boundary on the running sum, bounded by the reflection principle."""
    boundary = norm.isf(alpha / 4)
    return [float(2 * norm.sf(boundary * np.sqrt(n_looks / k))) for k in range(1, n_looks + 1)]


def wrong_cumulative_spending(n_looks, alpha):
    """Uses the cumulative alpha spent as each look's level, instead of the increment."""
    return alpha * np.arange(1, n_looks + 1) / n_looks


def wrong_one_sided_calibration(n_looks, alpha):
    """Calibrates a constant boundary on upward crossings only, for a two-sided test."""
    return np.full(n_looks, 2 * norm.sf(_pocock_z(n_looks, alpha, two_sided=False)))


def wrong_ignores_alpha(n_looks, alpha):
    """Calibrates a constant boundary for 0.05, whatever alpha is asked for."""
    return np.full(n_looks, 2 * norm.sf(_pocock_z(n_looks, 0.05)))


def wrong_halves_each_look(n_looks, alpha):
    """Spends half of the remaining alpha at each look, leaving too little late power."""
    return alpha / 2.0 ** np.arange(1, n_looks + 1)
