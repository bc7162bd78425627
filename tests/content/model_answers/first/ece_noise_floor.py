"""Model-written answers to ece_noise_floor, from its statement alone."""

import numpy as np


def _bins(probs, n_bins):
    return np.minimum((n_bins * probs).astype(int), n_bins - 1)


def _gaps(probs, bins):
    labels = np.random.default_rng(0).random((400, len(probs))) < probs
    return np.array([np.bincount(bins, weights=row - probs) for row in labels])


def right_simulated_labels(probs, n_bins):
    """Averages the ECE over 400 sets of labels drawn from probs."""
    return np.abs(_gaps(probs, _bins(probs, n_bins))).sum(axis=1).mean() / len(probs)


def right_exact_convolution(probs, n_bins):
    """Computes each bin's expected gap exactly, from the distribution of its count."""
    bins = _bins(probs, n_bins)
    total = 0.0
    for b in np.unique(bins):
        inside = probs[bins == b]
        pmf = np.ones(1)
        for p in inside:
            pmf = np.convolve(pmf, [1 - p, p])
        total += pmf @ np.abs(np.arange(len(pmf)) - inside.sum())
    return float(total / len(probs))


def wrong_ignores_n_bins(probs, n_bins):
    """Always uses ten bins."""
    return np.abs(_gaps(probs, _bins(probs, 10))).sum(axis=1).mean() / len(probs)


def wrong_normal_approximation(probs, n_bins):
    """Takes each bin's gap to be bell-shaped, which fails with few rows or rare positives."""
    variances = np.bincount(_bins(probs, n_bins), weights=probs * (1 - probs))
    return np.sqrt(2 * variances / np.pi).sum() / len(probs)


def wrong_unweighted_bins(probs, n_bins):
    """Averages the filled bins' gaps equally, not weighted by their rows."""
    bins = _bins(probs, n_bins)
    counts = np.bincount(bins)
    return np.mean(np.abs(_gaps(probs, bins))[:, counts > 0] / counts[counts > 0])


def wrong_averages_before_absolute(probs, n_bins):
    """Averages the gaps over the rounds before it takes their size, so that the noise cancels."""
    return np.abs(_gaps(probs, _bins(probs, n_bins)).mean(axis=0)).sum() / len(probs)
