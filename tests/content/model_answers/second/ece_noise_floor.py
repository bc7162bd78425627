"""Model-written answers to ece_noise_floor, from its statement alone."""

import numpy as np


def _bins(probs, n_bins):
    return np.minimum((n_bins * probs).astype(int), n_bins - 1)


def _simulated_gaps(probs, n_bins):
    rng = np.random.default_rng(0)
    bins = _bins(probs, n_bins)
    residuals = (rng.random((500, len(probs))) < probs) - probs
    return np.abs([np.bincount(bins, weights=row) for row in residuals])


def right_simulation(probs, n_bins):
    """Averages the ECE over 500 sets of labels drawn from the probabilities."""
    probs = np.asarray(probs)
    return _simulated_gaps(probs, n_bins).sum(axis=1).mean() / len(probs)


def right_exact_convolution(probs, n_bins):
    """Takes the exact expectation under each bin's Poisson-binomial distribution."""
    probs = np.asarray(probs)
    bins = _bins(probs, n_bins)
    total = 0.0
    for b in np.unique(bins):
        inside = probs[bins == b]
        mass = np.ones(1)
        for p in inside:
            mass = np.convolve(mass, [1 - p, p])
        total += mass @ np.abs(np.arange(len(mass)) - inside.sum())
    return float(total / len(probs))


def wrong_normal_approximation(probs, n_bins):
    """Assumes bell-shaped errors in each bin, which fails when a bin holds few rows."""
    probs = np.asarray(probs)
    variances = np.bincount(_bins(probs, n_bins), weights=probs * (1 - probs))
    return np.sqrt(2 * variances / np.pi).sum() / len(probs)


def wrong_always_ten_bins(probs, n_bins):
    """Ignores n_bins and always uses ten bins."""
    return right_simulation(probs, 10)


def wrong_unweighted_bins(probs, n_bins):
    """Averages the occupied bins' gaps equally instead of weighting them by their rows."""
    probs = np.asarray(probs)
    counts = np.bincount(_bins(probs, n_bins))
    used = counts > 0
    return (_simulated_gaps(probs, n_bins)[:, used] / counts[used]).mean()


def wrong_upper_percentile(probs, n_bins):
    """Returns the 95th percentile of the simulated ECEs instead of their mean."""
    probs = np.asarray(probs)
    return np.quantile(_simulated_gaps(probs, n_bins).sum(axis=1), 0.95) / len(probs)
