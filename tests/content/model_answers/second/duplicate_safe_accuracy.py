"""Model-written answers to duplicate_safe_accuracy, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler


def _grouped(X, y, groups):
    model = KNeighborsClassifier(n_neighbors=1)
    return cross_val_score(model, X, y, cv=GroupKFold(5), groups=groups).mean()


def right_dbscan_groups(X, y):
    """Finds the copies with DBSCAN and keeps them together in five folds."""
    return _grouped(X, y, DBSCAN(eps=0.35, min_samples=1).fit_predict(X))


def right_masked_distance_matrix(X, y):
    """Leaves one photograph out at a time by masking its copies in the distance matrix."""
    distances = cdist(X, X)
    distances[distances < 0.35] = np.inf
    return float(np.mean(y[distances.argmin(axis=1)] == y))


def wrong_rounds_to_find_copies(X, y):
    """Groups rows by their rounded features, which parts copies that straddle a grid line."""
    groups = np.unique(np.round(X), axis=0, return_inverse=True)[1].ravel()
    return _grouped(X, y, groups)


def wrong_assumes_pairs(X, y):
    """Groups each row only with its nearest copy, so sets of three or more can be split."""
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    return _grouped(X, y, np.minimum(np.arange(len(y)), distances.argmin(axis=1)))


def wrong_scales_the_features(X, y):
    """Scores the model on standardised features instead of the features as they are."""
    groups = DBSCAN(eps=0.35, min_samples=1).fit_predict(X)
    return _grouped(StandardScaler().fit_transform(X), y, groups)


def wrong_only_adjacent_rows(X, y):
    """Compares each row only with the one before it, as if copies were stored together."""
    steps = np.linalg.norm(np.diff(X, axis=0), axis=1)
    return _grouped(X, y, np.concatenate([[0], np.cumsum(steps > 0.35)]))
