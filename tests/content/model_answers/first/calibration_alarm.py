"""Model-written answers to calibration_alarm, from its statement alone."""

import numpy as np


def _bins(probs):
    return np.minimum((10 * probs).astype(int), 9)


def _ece(labels, probs):
    return np.abs(np.bincount(_bins(probs), weights=labels - probs)).sum() / len(probs)


def _chance_eces(probs):
    rng = np.random.default_rng(0)
    return np.array([_ece(rng.random(len(probs)) < probs, probs) for _ in range(200)])


def right_simulated_percentile(y_true, probs):
    """Compares the ECE with the 95th percentile of 200 ECEs of labels drawn from probs."""
    return _ece(y_true, probs) > np.percentile(_chance_eces(probs), 95)


def right_exact_bin_counts(y_true, probs):
    """Draws each bin's count from its exact distribution, for a 199-round Monte Carlo p-value."""
    rng = np.random.default_rng(0)
    bins = _bins(probs)
    observed, chance = 0.0, np.zeros(199)
    for b in np.unique(bins):
        inside = probs[bins == b]
        pmf = np.ones(1)
        for p in inside:
            pmf = np.convolve(pmf, [1 - p, p])
        chance += np.abs(rng.choice(len(pmf), 199, p=pmf / pmf.sum()) - inside.sum())
        observed += abs(y_true[bins == b].sum() - inside.sum())
    return bool((1 + np.sum(chance >= observed)) / 200 <= 0.05)


def wrong_compares_with_mean(y_true, probs):
    """Raises the alarm above the average chance ECE, not above its 95th percentile."""
    return bool(_ece(y_true, probs) > _chance_eces(probs).mean())


def wrong_shuffles_labels(y_true, probs):
    """Simulates chance by shuffling the labels, not by drawing them from probs."""
    rng = np.random.default_rng(0)
    chance = [_ece(rng.permutation(y_true), probs) for _ in range(200)]
    return bool(_ece(y_true, probs) > np.percentile(chance, 95))


def wrong_two_sided(y_true, probs):
    """Tests on both sides, so that an unusually small ECE raises the alarm too."""
    low, high = np.percentile(_chance_eces(probs), [2.5, 97.5])
    return not low <= _ece(y_true, probs) <= high


def wrong_keeps_fixed_threshold_too(y_true, probs):
    """Also demands an ECE above 0.05, and so still misses models of rare events."""
    return bool(_ece(y_true, probs) > max(0.05, np.percentile(_chance_eces(probs), 95)))
