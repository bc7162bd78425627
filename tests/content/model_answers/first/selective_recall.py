"""Model-written answers to selective_recall, from its statement alone."""

import numpy as np


def _recall(y_seen, y_pred, weights):
    cracked = y_seen == 1
    return np.average(y_pred[cracked], weights=weights[cracked])


def right_inverse_propensity(y_seen, y_pred, propensity):
    """Weights each confirmed crack by one over its chance of being opened."""
    return _recall(y_seen, y_pred, 1 / propensity)


def right_post_stratified(y_seen, y_pred, propensity):
    """Scales up the cracks found at each propensity by the share actually opened there."""
    flagged = total = 0.0
    for value in np.unique(propensity):
        group = propensity == value
        opened = group & ~np.isnan(y_seen)
        if opened.any():
            weight = group.sum() / opened.sum()
            total += weight * y_seen[opened].sum()
            flagged += weight * y_seen[opened & (y_pred == 1)].sum()
    return float(flagged / total)


def wrong_opened_parts_only(y_seen, y_pred, propensity):
    """Ignores the propensities and takes the recall among the confirmed cracks."""
    return y_pred[y_seen == 1].mean()


def wrong_clips_propensities(y_seen, y_pred, propensity):
    """Raises the propensities to at least 0.1, which underweights the rarely opened parts."""
    return _recall(y_seen, y_pred, 1 / np.maximum(propensity, 0.1))


def wrong_weights_only_the_misses(y_seen, y_pred, propensity):
    """Weights up only the missed cracks, as though every flagged part had been opened."""
    return _recall(y_seen, y_pred, np.where(y_pred == 1, 1, 1 / propensity))


def wrong_weighted_precision(y_seen, y_pred, propensity):
    """Divides by the weighted flags instead of the weighted cracks, which gives precision."""
    flagged = (y_pred == 1) & ~np.isnan(y_seen)
    weights = 1 / propensity[flagged]
    return weights @ y_seen[flagged] / weights.sum() if flagged.any() else 0.0
