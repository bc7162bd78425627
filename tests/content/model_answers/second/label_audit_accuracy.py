"""Model-written answers to label_audit_accuracy, from its statement alone."""

import numpy as np
from sklearn.linear_model import LinearRegression


def right_stratum_means(labels, y_pred, expert):
    """Weight the reviewed accuracy of each stratum by its share of all rows."""
    match, seen, hit = labels == y_pred, expert != -1, expert == y_pred
    return float(sum(s.mean() * hit[s & seen].mean() for s in (match, ~match)))


def right_regression_imputation(labels, y_pred, expert):
    """Regress correctness on agreement and impute it for the unreviewed rows."""
    match = (labels == y_pred).astype(float)[:, None]
    seen = expert != -1
    hit = (expert == y_pred).astype(float)
    model = LinearRegression().fit(match[seen], hit[seen])
    return np.where(seen, hit, model.predict(match)).mean()


def wrong_pools_reviewed_rows(labels, y_pred, expert):
    """Pools the two samples without weighting them by the sizes of their strata."""
    seen = expert != -1
    return np.mean(expert[seen] == y_pred[seen])


def wrong_trusts_matches(labels, y_pred, expert):
    """Assumes that the model is right on every row where it matches the label."""
    match, seen, hit = labels == y_pred, expert != -1, expert == y_pred
    return match.mean() + (~match).mean() * hit[~match & seen].mean()


def wrong_shares_from_patched_labels(labels, y_pred, expert):
    """Takes the stratum shares from the patched labels instead of the original ones."""
    match, seen, hit = labels == y_pred, expert != -1, expert == y_pred
    share = np.mean(np.where(seen, expert, labels) == y_pred)
    return share * hit[match & seen].mean() + (1 - share) * hit[~match & seen].mean()


def wrong_assumes_random_flips(labels, y_pred, expert):
    """Inverts a noise formula that assumes label errors are independent of the model's."""
    match, seen, flipped = labels == y_pred, expert != -1, expert != labels
    noise = sum(s.mean() * flipped[s & seen].mean() for s in (match, ~match))
    return np.clip((match.mean() - noise) / (1 - 2 * noise), 0, 1)
