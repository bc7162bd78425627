"""Model-written answers to paired_gain_interval, from its statement alone."""

import numpy as np
from scipy import stats


def _differences(y_true, pred_a, pred_b):
    return (pred_b == y_true).astype(float) - (pred_a == y_true)


def right_paired_t(y_true, pred_a, pred_b):
    """Builds a t interval for the mean of the row-wise differences."""
    d = _differences(y_true, pred_a, pred_b)
    half = stats.t.ppf(0.975, len(d) - 1) * stats.sem(d)
    return d.mean() - half, d.mean() + half


def right_dirichlet_bootstrap(y_true, pred_a, pred_b):
    """Runs a Bayesian bootstrap of 1,000 draws on the counts of losses, ties and wins."""
    d = _differences(y_true, pred_a, pred_b)
    counts = [np.sum(d == value) + 0.5 for value in (-1, 0, 1)]
    draws = np.random.default_rng(0).dirichlet(counts, 1000)
    return np.percentile(draws[:, 2] - draws[:, 0], [2.5, 97.5])


def wrong_unpaired(y_true, pred_a, pred_b):
    """Adds the two accuracies' variances as if the models had separate test sets."""
    a, b = np.mean(pred_a == y_true), np.mean(pred_b == y_true)
    half = 1.96 * np.sqrt((a * (1 - a) + b * (1 - b)) / len(y_true))
    return b - a - half, b - a + half


def wrong_ninety_percent(y_true, pred_a, pred_b):
    """Uses the 95th percentile of the normal, which gives a 90% interval."""
    d = _differences(y_true, pred_a, pred_b)
    half = stats.norm.ppf(0.95) * stats.sem(d)
    return d.mean() - half, d.mean() + half


def wrong_clipped_at_zero(y_true, pred_a, pred_b):
    """Clips the ends to between 0 and 1, although the gain may be negative."""
    low, high = np.clip(right_paired_t(y_true, pred_a, pred_b), 0, 1)
    return low, high


def wrong_fixed_number_of_disagreements(y_true, pred_a, pred_b):
    """Resamples only the disputed rows, ignoring that their number is random too."""
    d = _differences(y_true, pred_a, pred_b)
    disputed = d[d != 0]
    gains = np.random.default_rng(0).choice(disputed, (1000, len(disputed))).sum(axis=1) / len(d)
    return tuple(np.percentile(gains, [2.5, 97.5]))
