"""Model-written answers to conformal_group_intervals, from its statement alone."""

import numpy as np
from scipy.stats import norm


def _conformal(errors):
    return np.sort(np.abs(errors))[int(np.ceil((len(errors) + 1) * 0.9)) - 1]


def _by_clinic(rule, errors, group_cal, pred_new, group_new):
    widths = {g: rule(errors[group_cal == g]) for g in np.unique(group_cal)}
    half = np.array([widths[g] for g in group_new])
    return pred_new - half, pred_new + half


def right_rank_per_clinic(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Takes the ceil(0.9 (n + 1))-th smallest absolute error at each clinic."""
    return _by_clinic(_conformal, y_cal - pred_cal, group_cal, pred_new, group_new)


def right_randomised_rank(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Draws one of the two ranks around 0.9 (n + 1) for each row, covering exactly 90%."""
    rng = np.random.default_rng(0)
    half = np.zeros(len(pred_new))
    for clinic in np.unique(group_new):
        errors = np.sort(np.abs(y_cal - pred_cal)[group_cal == clinic])
        rows = group_new == clinic
        rank, tenths = divmod(9 * (len(errors) + 1), 10)
        half[rows] = errors[rank - 1 + (rng.random(rows.sum()) < tenths / 10)]
    return [pred_new - half, pred_new + half]


def wrong_pooled_clinics(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Ignores the clinics and uses one pooled half-width."""
    half = _conformal(y_cal - pred_cal)
    return pred_new - half, pred_new + half


def wrong_plain_quantile(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Uses the plain 90% quantile with no small-sample correction."""
    return _by_clinic(
        lambda e: np.quantile(np.abs(e), 0.9), y_cal - pred_cal, group_cal, pred_new, group_new
    )


def wrong_bell_shaped_errors(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Assumes bell-shaped errors and uses 1.645 times each clinic's RMSE."""
    return _by_clinic(
        lambda e: norm.ppf(0.95) * np.sqrt(np.mean(e**2)),
        y_cal - pred_cal,
        group_cal,
        pred_new,
        group_new,
    )


def wrong_rank_without_plus_one(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Takes rank ceil(0.9 n) in place of ceil(0.9 (n + 1)), undercovering small clinics."""
    return _by_clinic(
        lambda e: np.sort(np.abs(e))[int(np.ceil(0.9 * len(e))) - 1],
        y_cal - pred_cal,
        group_cal,
        pred_new,
        group_new,
    )
