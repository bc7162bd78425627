"""Model-written answers to paired_gain_interval, from its statement alone."""

import numpy as np
from scipy import stats


def _gains(y_true, pred_a, pred_b):
    return (pred_b == y_true).astype(float) - (pred_a == y_true)


def right_paired_t(y_true, pred_a, pred_b):
    """Put a t interval around the mean of the row-by-row gains."""
    gains = _gains(y_true, pred_a, pred_b)
    margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
    return gains.mean() - margin, gains.mean() + margin


def right_dirichlet_posterior(y_true, pred_a, pred_b):
    """Take percentiles of a Bayesian bootstrap of losses, ties and wins, with Jeffreys' prior."""
    gains = _gains(y_true, pred_a, pred_b)
    counts = np.array([np.sum(gains == value) for value in (-1, 0, 1)])
    shares = np.random.default_rng(0).dirichlet(counts + 0.5, size=1000)
    return tuple(np.percentile(shares[:, 2] - shares[:, 0], [2.5, 97.5]).tolist())


def wrong_unpaired_variance(y_true, pred_a, pred_b):
    """Adds the variances of the two accuracies as if they were independent."""
    a, b = np.mean(pred_a == y_true), np.mean(pred_b == y_true)
    margin = 1.96 * np.sqrt((a * (1 - a) + b * (1 - b)) / len(y_true))
    return b - a - margin, b - a + margin


def wrong_ninety_percent(y_true, pred_a, pred_b):
    """Takes the bootstrap's 5th and 95th percentiles, which make a 90% interval."""
    gains = _gains(y_true, pred_a, pred_b)
    means = np.random.default_rng(0).choice(gains, size=(500, len(gains))).mean(axis=1)
    return tuple(np.percentile(means, [5, 95]))


def wrong_clipped_at_zero(y_true, pred_a, pred_b):
    """Clips the interval to between 0 and 1, although a gain may be negative."""
    gains = _gains(y_true, pred_a, pred_b)
    margin = 1.96 * stats.sem(gains)
    return tuple(np.clip([gains.mean() - margin, gains.mean() + margin], 0, 1))


def wrong_gain_as_proportion(y_true, pred_a, pred_b):
    """Uses a proportion's variance for the net gain, forgetting wins and losses that cancel."""
    gain = _gains(y_true, pred_a, pred_b).mean()
    margin = 1.96 * np.sqrt(abs(gain) * (1 - abs(gain)) / len(y_true))
    return gain - margin, gain + margin
