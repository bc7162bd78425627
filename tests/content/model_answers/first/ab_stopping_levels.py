"""Model-written answers to ab_stopping_levels, from its statement alone."""

import numpy as np
from scipy.stats import norm


def _simulated_level(n_looks, alpha, sides=2):
    steps = np.random.default_rng(0).normal(size=(20000, n_looks))
    z = steps.cumsum(axis=1) / np.sqrt(np.arange(1, n_looks + 1))
    largest = (np.abs(z) if sides == 2 else z).max(axis=1)
    return 2 * norm.sf(np.quantile(largest, 1 - alpha))


def right_simulated_pocock(n_looks, alpha):
    """Finds by simulation the constant level that stops a share alpha of the null tests."""
    return np.full(n_looks, _simulated_level(n_looks, alpha))


def right_uneven_bonferroni(n_looks, alpha):
    """Gives half of alpha to the last look and shares the rest among the earlier looks."""
    if n_looks == 1:
        return [alpha]
    return [alpha / 2 / (n_looks - 1)] * (n_looks - 1) + [alpha / 2]


def wrong_ignores_alpha(n_looks, alpha):
    """Calibrates the constant level to 0.05, whatever alpha is."""
    return np.full(n_looks, _simulated_level(n_looks, 0.05))


def wrong_one_sided_calibration(n_looks, alpha):
    """Counts only upward crossings when calibrating, which doubles the false positives."""
    return np.full(n_looks, _simulated_level(n_looks, alpha, sides=1))


def wrong_cumulative_spending_as_levels(n_looks, alpha):
    """Uses the alpha spent so far as each look's level, instead of the increments."""
    return alpha * np.arange(1, n_looks + 1) / n_looks


def wrong_last_look_only(n_looks, alpha):
    """Spends all of alpha at the last look, so that no test ever stops early."""
    return [0.0] * (n_looks - 1) + [alpha]
