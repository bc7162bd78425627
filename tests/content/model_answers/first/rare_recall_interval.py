"""Model-written answers to rare_recall_interval, from its statement alone."""

import numpy as np
from scipy import optimize, stats


def _wilson(hits, n, z=1.96):
    if n == 0:
        return 0.0, 1.0
    centre = (hits + z**2 / 2) / (n + z**2)
    half = z * np.sqrt(hits * (n - hits) / n + z**2 / 4) / (n + z**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def right_scipy_wilson(y_true, y_pred):
    """Asks scipy for the Wilson interval on the positive rows."""
    caught = y_pred[y_true == 1]
    return stats.binomtest(int(caught.sum()), len(caught)).proportion_ci(0.95, method="wilson")


def right_mid_p(y_true, y_pred):
    """Inverts the mid-p binomial test on the positive rows."""
    n, hits = int(y_true.sum()), int(y_pred[y_true == 1].sum())

    def tail(p, target):
        return stats.binom.cdf([hits - 1, hits], n, p).mean() - target

    low = 0.0 if hits == 0 else optimize.brentq(tail, 0, 1, args=(0.975,), xtol=1e-4)
    high = 1.0 if hits == n else optimize.brentq(tail, 0, 1, args=(0.025,), xtol=1e-4)
    return low, high


def wrong_wald(y_true, y_pred):
    """Uses the plain normal approximation, which collapses with few positives."""
    caught = y_pred[y_true == 1]
    p = caught.mean()
    half = 1.96 * np.sqrt(p * (1 - p) / len(caught))
    return max(0.0, p - half), min(1.0, p + half)


def wrong_n_is_all_rows(y_true, y_pred):
    """Gives the Wilson formula the number of all rows, not the number of positives."""
    return _wilson(y_pred[y_true == 1].mean() * len(y_true), len(y_true))


def wrong_one_sided_z(y_true, y_pred):
    """Takes z from norm.ppf(0.95), which gives a 90% interval."""
    return _wilson(y_pred[y_true == 1].sum(), y_true.sum(), stats.norm.ppf(0.95))


def wrong_precision(y_true, y_pred):
    """Divides by the predicted positives, so that the interval is for precision."""
    return _wilson(y_true[y_pred == 1].sum(), y_pred.sum())
