"""Model-written answers to slices_below_floor, from its statement alone."""

import numpy as np
from scipy.stats import beta, binom, norm


def _counts(is_right, slices):
    return np.bincount(slices, weights=is_right).astype(int), np.bincount(slices)


def right_exact_holm(is_right, slices, floor):
    """Applies Holm's step-down correction to exact one-sided binomial tests."""
    p_values = binom.cdf(*_counts(is_right, slices), floor)
    named = []
    for step, i in enumerate(np.argsort(p_values)):
        if p_values[i] > 0.05 / (len(p_values) - step):
            break
        named.append(int(i))
    return named


def right_sidak_upper_bounds(is_right, slices, floor):
    """Names slices whose Sidak-adjusted Clopper-Pearson upper bound is below the floor."""
    right, n = _counts(is_right, slices)
    upper = beta.ppf(0.95 ** (1 / len(n)), right + 1, np.maximum(n - right, 1))
    return list(np.flatnonzero((upper < floor) & (right < n)))


def wrong_no_correction(is_right, slices, floor):
    """Tests each slice at 5%, with no allowance for thirty tests."""
    return np.flatnonzero(binom.cdf(*_counts(is_right, slices), floor) < 0.05).tolist()


def wrong_tail_excludes_observed(is_right, slices, floor):
    """Leaves the observed count out of the binomial tail, so the p-values are too small."""
    right, n = _counts(is_right, slices)
    return np.flatnonzero(binom.cdf(right - 1, n, floor) < 0.05 / len(n)).tolist()


def wrong_tests_against_overall_accuracy(is_right, slices, floor):
    """Ignores the floor and tests each slice against the overall accuracy."""
    right, n = _counts(is_right, slices)
    return np.flatnonzero(binom.cdf(right, n, is_right.mean()) < 0.05 / len(n)).tolist()


def wrong_average_slice_size(is_right, slices, floor):
    """Uses the average slice size in every standard error, so small slices raise alarms."""
    right, n = _counts(is_right, slices)
    z = (right / n - floor) / np.sqrt(floor * (1 - floor) / n.mean())
    return np.flatnonzero(norm.cdf(z) < 0.05 / len(n)).tolist()
