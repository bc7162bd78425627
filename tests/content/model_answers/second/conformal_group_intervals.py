"""Model-written answers to conformal_group_intervals, from its statement alone."""

import numpy as np
import pandas as pd


def _conformal_width(errors, level=0.9):
    rank = int(np.ceil((len(errors) + 1) * level))
    return np.sort(errors)[rank - 1]


def _widths(errors, group_cal, group_new, rule):
    widths = np.empty(len(group_new))
    for group in np.unique(group_new):
        widths[group_new == group] = rule(errors[group_cal == group])
    return widths


def right_rank_per_clinic(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Use each clinic's ceil(0.9 (n + 1))-th smallest absolute error as its half-width."""
    widths = _widths(np.abs(y_cal - pred_cal), group_cal, group_new, _conformal_width)
    return pred_new - widths, pred_new + widths


def right_randomised_rank(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Round each new row's conformal rank up or down at random, for exactly 90% coverage."""
    rng = np.random.default_rng(0)
    widths = np.empty(len(pred_new))
    for group, errors in pd.Series(np.abs(y_cal - pred_cal)).groupby(group_cal):
        rows = np.flatnonzero(group_new == group)
        whole, tenths = divmod(9 * (len(errors) + 1), 10)
        ranks = whole + (rng.random(len(rows)) < tenths / 10)
        widths[rows] = np.sort(errors.to_numpy())[ranks - 1]
    return pred_new - widths, pred_new + widths


def wrong_pooled_clinics(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Ignores the clinics and uses one conformal half-width for all."""
    width = _conformal_width(np.abs(y_cal - pred_cal))
    return pred_new - width, pred_new + width


def wrong_plain_quantile(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Takes the plain 90th percentile with no correction, so a small clinic is undercovered."""
    errors = np.abs(y_cal - pred_cal)
    widths = _widths(errors, group_cal, group_new, lambda own: np.quantile(own, 0.9))
    return pred_new - widths, pred_new + widths


def wrong_rank_rounded_down(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Rounds the rank 0.9 (n + 1) down instead of up, so a small clinic is undercovered."""
    errors = np.abs(y_cal - pred_cal)
    widths = _widths(
        errors, group_cal, group_new, lambda own: np.sort(own)[int(0.9 * (len(own) + 1)) - 1]
    )
    return pred_new - widths, pred_new + widths


def wrong_signed_errors(y_cal, pred_cal, group_cal, pred_new, group_new):
    """Forgets the absolute value, so the half-width is a quantile of signed errors."""
    widths = _widths(y_cal - pred_cal, group_cal, group_new, _conformal_width)
    return pred_new - widths, pred_new + widths
