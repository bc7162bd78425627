"""Model-written answers to slices_below_floor, from its statement alone."""

import numpy as np
from scipy.stats import beta, binom


def _counts(is_right, slices):
    return np.bincount(slices, weights=is_right).astype(int), np.bincount(slices)


def right_holm_binomial(is_right, slices, floor):
    """Apply Holm's step-down correction to exact one-sided binomial tests."""
    right, sizes = _counts(is_right, slices)
    p_values = binom.cdf(right, sizes, floor)
    named = []
    for step, number in enumerate(np.argsort(p_values)):
        if p_values[number] > 0.05 / (len(sizes) - step):
            break
        named.append(int(number))
    return named


def right_sidak_upper_bounds(is_right, slices, floor):
    """Name slices whose Clopper-Pearson upper bound, at Sidak's level, is below the floor."""
    right, sizes = _counts(is_right, slices)
    upper = beta.ppf(0.95 ** (1 / len(sizes)), right + 1, np.maximum(sizes - right, 1))
    return list(np.flatnonzero((right < sizes) & (upper < floor)))


def wrong_no_correction(is_right, slices, floor):
    """Tests every slice at 5% with no allowance for making 30 tests."""
    right, sizes = _counts(is_right, slices)
    return np.flatnonzero(binom.cdf(right, sizes, floor) < 0.05).tolist()


def wrong_two_sided(is_right, slices, floor):
    """Tests both tails, so also names slices that are clearly above the floor."""
    right, sizes = _counts(is_right, slices)
    tails = np.minimum(binom.cdf(right, sizes, floor), binom.sf(right - 1, sizes, floor))
    return np.flatnonzero(2 * tails < 0.05 / len(sizes)).tolist()


def wrong_overall_accuracy(is_right, slices, floor):
    """Ignores floor and tests each slice against the overall accuracy."""
    right, sizes = _counts(is_right, slices)
    p_values = binom.cdf(right, sizes, is_right.mean())
    return np.flatnonzero(p_values < 0.05 / len(sizes)).tolist()


def wrong_only_strongest(is_right, slices, floor):
    """Names at most the slice with the smallest p-value, so misses a second weak one."""
    right, sizes = _counts(is_right, slices)
    p_values = binom.cdf(right, sizes, floor)
    worst = int(np.argmin(p_values))
    return [worst] if p_values[worst] < 0.05 / len(sizes) else []
