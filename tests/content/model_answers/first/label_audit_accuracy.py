"""Model-written answers to label_audit_accuracy, from its statement alone."""

import numpy as np


def right_weighted_strata(labels, y_pred, expert):
    """Weights each stratum's reviewed accuracy by its share of all the rows."""
    total = 0.0
    for stratum in (labels == y_pred, labels != y_pred):
        seen = stratum & (expert != -1)
        total += stratum.mean() * np.mean(y_pred[seen] == expert[seen])
    return float(total)


def right_difference_estimator(labels, y_pred, expert):
    """Adds the audit's inverse-probability-weighted corrections to the apparent accuracy."""
    match, seen = (labels == y_pred).astype(int), expert != -1
    weights = np.bincount(match) / np.bincount(match[seen])
    corrections = (y_pred == expert)[seen] - match[seen]
    return match.mean() + weights[match[seen]] @ corrections / len(labels)


def wrong_reviewed_rows_unweighted(labels, y_pred, expert):
    """Averages over the reviewed rows without undoing the stratified sampling."""
    return np.mean((y_pred == expert)[expert != -1])


def wrong_trusts_matches(labels, y_pred, expert):
    """Assumes that the model is right wherever it matches the label."""
    match = labels == y_pred
    return match.mean() + (1 - match.mean()) * np.mean((y_pred == expert)[~match & (expert != -1)])


def wrong_shares_from_patched_labels(labels, y_pred, expert):
    """Takes the strata's shares from the patched labels instead of the original ones."""
    seen, match, right = expert != -1, labels == y_pred, y_pred == expert
    share = np.mean(np.where(seen, expert, labels) == y_pred)
    return share * right[seen & match].mean() + (1 - share) * right[seen & ~match].mean()


def wrong_assumes_independent_flips(labels, y_pred, expert):
    """Estimates a flip rate and inverts it, assuming label errors independent of the model's."""
    seen, match, flipped = expert != -1, labels == y_pred, labels != expert
    share = match.mean()
    rate = share * flipped[seen & match].mean() + (1 - share) * flipped[seen & ~match].mean()
    return float(np.clip((share - rate) / (1 - 2 * rate), 0, 1))
