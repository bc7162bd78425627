"""Model-written answers to rare_recall_interval, from its statement alone."""

import numpy as np
from scipy import optimize, stats


def _counts(y_true, y_pred):
    caught = np.asarray(y_pred)[np.asarray(y_true) == 1]
    return int(caught.sum()), len(caught)


def _wilson(share, n, z):
    centre = share + z**2 / (2 * n)
    half = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    scale = 1 + z**2 / n
    return max(0.0, (centre - half) / scale), min(1.0, (centre + half) / scale)


def _mid_p_lower(k, n):
    def excess(p):
        return stats.binom.sf(k, n, p) + 0.5 * stats.binom.pmf(k, n, p) - 0.025

    return 0.0 if k == 0 else optimize.brentq(excess, 0, 1, xtol=1e-7)


def right_agresti_coull(y_true, y_pred):
    """Agresti-Coull interval on the positive rows, clipped to lie from 0 to 1."""
    k, n = _counts(y_true, y_pred)
    z = stats.norm.ppf(0.975)
    share = (k + z**2 / 2) / (n + z**2)
    half = z * np.sqrt(share * (1 - share) / (n + z**2))
    return np.clip([share - half, share + half], 0, 1)


def right_mid_p_inversion(y_true, y_pred):
    """Inverts the mid-p binomial test on the positive rows by root finding."""
    k, n = _counts(y_true, y_pred)
    return _mid_p_lower(k, n), 1 - _mid_p_lower(n - k, n)


def wrong_percentile_bootstrap(y_true, y_pred):
    """Uses a percentile bootstrap, which collapses when all of a few positives are caught."""
    k, n = _counts(y_true, y_pred)
    draws = np.random.default_rng(0).binomial(n, k / n, size=2000) / n
    return tuple(np.percentile(draws, [2.5, 97.5]))


def wrong_all_rows_as_n(y_true, y_pred):
    """Gives Wilson's formula the number of rows in place of the number of positives."""
    k, n = _counts(y_true, y_pred)
    return _wilson(k / n, len(y_true), stats.norm.ppf(0.975))


def wrong_one_sided_quantile(y_true, y_pred):
    """Takes z from norm.ppf(0.95), which makes the Wilson interval a 90% one."""
    k, n = _counts(y_true, y_pred)
    return _wilson(k / n, n, stats.norm.ppf(0.95))


def wrong_wilson_width_round_raw_recall(y_true, y_pred):
    """Centres Wilson's half-width on the raw recall instead of on the shrunken centre."""
    k, n = _counts(y_true, y_pred)
    low, high = _wilson(k / n, n, stats.norm.ppf(0.975))
    half = (high - low) / 2
    return max(0.0, k / n - half), min(1.0, k / n + half)
