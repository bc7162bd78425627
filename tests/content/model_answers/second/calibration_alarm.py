"""Model-written answers to calibration_alarm, from its statement alone."""

import numpy as np
from scipy.stats import gamma


def _bins(probs):
    return np.minimum((10 * probs).astype(int), 9)


def _ece(labels, probs):
    return np.abs(np.bincount(_bins(probs), weights=labels - probs)).sum() / len(probs)


def _null(probs):
    rng = np.random.default_rng(0)
    return np.array([_ece(rng.random(len(probs)) < probs, probs) for _ in range(199)])


def right_simulated_p_value(y_true, probs):
    """Computes a Monte Carlo p-value from 199 sets of labels drawn from the probabilities."""
    return bool((1 + np.sum(_null(probs) >= _ece(y_true, probs))) / 200 <= 0.05)


def right_gamma_from_exact_moments(y_true, probs):
    """Matches a gamma law to the ECE's exact null mean and variance, found by convolution."""
    bins = _bins(probs)
    mean = variance = 0.0
    for b in np.unique(bins):
        inside = probs[bins == b]
        mass = np.ones(1)
        for p in inside:
            mass = np.convolve(mass, [1 - p, p])
        gaps = np.abs(np.arange(len(mass)) - inside.sum()) / len(probs)
        centre = mass @ gaps
        mean += centre
        variance += mass @ (gaps - centre) ** 2
    if variance == 0:
        return _ece(y_true, probs) > mean
    return _ece(y_true, probs) > gamma.ppf(0.95, mean**2 / variance, scale=variance / mean)


def wrong_above_the_null_mean(y_true, probs):
    """Raises the alarm above the null's mean instead of its 95th percentile."""
    return bool(_ece(y_true, probs) > _null(probs).mean())


def wrong_ninetieth_percentile(y_true, probs):
    """Uses the 90th percentile, so it raises false alarms one week in ten."""
    return bool(_ece(y_true, probs) > np.quantile(_null(probs), 0.90))


def wrong_shuffled_labels(y_true, probs):
    """Shuffles the labels for the null instead of drawing them from the probabilities."""
    rng = np.random.default_rng(0)
    null = [_ece(rng.permutation(y_true), probs) for _ in range(199)]
    return bool(_ece(y_true, probs) > np.quantile(null, 0.95))


def wrong_uniform_null_probabilities(y_true, probs):
    """Simulates the null with evenly spread probabilities instead of the model's own."""
    null = _null(np.linspace(0, 1, len(probs)))
    return bool(_ece(y_true, probs) > np.quantile(null, 0.95))
