"""Model-written answers to selective_recall, from its statement alone."""

import numpy as np


def right_inverse_propensity(y_seen, y_pred, propensity):
    """Average the flags over confirmed cracks with inverse propensity weights."""
    cracked = y_seen == 1
    return np.average(y_pred[cracked], weights=1 / propensity[cracked])


def right_cell_imputation(y_seen, y_pred, propensity):
    """Scale up the crack rate of opened parts in each cell of propensity and flag."""
    opened = ~np.isnan(y_seen)
    cracks = [0.0, 0.0]
    for chance in np.unique(propensity):
        for flag in (0, 1):
            cell = (propensity == chance) & (y_pred == flag)
            if (cell & opened).any():
                cracks[flag] += cell.sum() * y_seen[cell & opened].mean()
    return float(cracks[1] / sum(cracks))


def wrong_unweighted(y_seen, y_pred, propensity):
    """Ignores the propensities and measures recall on the opened parts alone."""
    return y_pred[y_seen == 1].mean()


def wrong_clips_propensity(y_seen, y_pred, propensity):
    """Raises propensities to at least 0.1, undercounting the rarely opened cracks."""
    cracked = y_seen == 1
    return np.average(y_pred[cracked], weights=1 / np.maximum(propensity[cracked], 0.1))


def wrong_weights_only_misses(y_seen, y_pred, propensity):
    """Weights only the missed cracks, as if every flagged part had been opened."""
    caught = np.sum((y_seen == 1) & (y_pred == 1))
    missed = np.sum(1 / propensity[(y_seen == 1) & (y_pred == 0)])
    return caught / (caught + missed)


def wrong_averages_stratum_recalls(y_seen, y_pred, propensity):
    """Weights each stratum's recall by its number of parts instead of its cracks."""
    cracked = y_seen == 1
    chances = np.unique(propensity[cracked])
    recalls = [y_pred[cracked & (propensity == chance)].mean() for chance in chances]
    return np.average(recalls, weights=[np.sum(propensity == chance) for chance in chances])
