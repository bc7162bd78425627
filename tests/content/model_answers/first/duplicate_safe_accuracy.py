"""Model-written answers to duplicate_safe_accuracy, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def _grouped_accuracy(X, y, groups):
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=GroupKFold(5), groups=groups).mean()


def right_dbscan_groups(X, y):
    """Finds the copies with DBSCAN, and keeps them together in five grouped folds."""
    return _grouped_accuracy(X, y, DBSCAN(eps=0.35, min_samples=1).fit_predict(X))


def right_masked_distances(X, y):
    """Leaves one photograph out at a time, by masking the distances between copies."""
    distances = cdist(X, X)
    distances[distances < 0.35] = np.inf
    return float(np.mean(y[distances.argmin(axis=1)] == y))


def wrong_groups_by_rounding(X, y):
    """Groups rows that round alike, which parts copies that straddle a rounding boundary."""
    _, groups = np.unique(np.round(X * 2).astype(int), axis=0, return_inverse=True)
    return _grouped_accuracy(X, y, groups.ravel())


def wrong_squared_distance(X, y):
    """Compares squared distances with 0.5, which merges photographs up to 0.71 apart."""
    distances = cdist(X, X, "sqeuclidean")
    distances[distances < 0.5] = np.inf
    return np.mean(y[distances.argmin(axis=1)] == y)


def wrong_pairs_only(X, y):
    """Groups each row with only its nearest copy, so that larger families are split."""
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    rows = np.arange(len(y))
    partner = np.where(distances.min(axis=1) < 0.35, distances.argmin(axis=1), rows)
    return _grouped_accuracy(X, y, np.minimum(rows, partner))


def wrong_standardises_features(X, y):
    """Groups rightly, but gives the model standardised features, not the features as they are."""
    groups = (cdist(X, X) < 0.35).argmax(axis=1)
    return _grouped_accuracy((X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12), y, groups)
