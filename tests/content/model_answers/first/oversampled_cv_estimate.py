"""Model-written answers to oversampled_cv_estimate, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier


def _oversample(y, train, pool, rng):
    shortfall = np.sum(y[train] == 0) - np.sum(y[train] == 1)
    return np.append(train, rng.choice(pool[y[pool] == 1], shortfall))


def _score(X, y, train, test, metric=balanced_accuracy_score):
    return metric(y[test], KNeighborsClassifier(7).fit(X[train], y[train]).predict(X[test]))


def right_copies_inside_folds(X, y):
    """Copies positives within the training part of each of five stratified folds."""
    rng = np.random.default_rng(0)
    folds = StratifiedKFold(5).split(X, y)
    return np.mean([_score(X, y, _oversample(y, a, a, rng), b) for a, b in folds])


def right_even_copies_pooled(X, y):
    """Repeats training positives evenly, votes by hand, and pools the recalls of ten folds."""
    predicted = np.empty(len(y))
    for train, test in StratifiedKFold(10).split(X, y):
        negatives, positives = train[y[train] == 0], train[y[train] == 1]
        rows = np.append(negatives, np.resize(positives, len(negatives)))
        nearest = np.argpartition(cdist(X[test], X[rows]), 7, axis=1)[:, :7]
        predicted[test] = y[rows][nearest].sum(axis=1) >= 4
    return float(np.mean([np.mean(predicted[y == c] == c) for c in (0, 1)]))


def wrong_copies_from_all_positives(X, y):
    """Oversamples inside each fold, but draws the copies from all positives, test ones too."""
    rng = np.random.default_rng(0)
    folds, everything = StratifiedKFold(5).split(X, y), np.arange(len(y))
    return np.mean([_score(X, y, _oversample(y, a, everything, rng), b) for a, b in folds])


def wrong_plain_accuracy(X, y):
    """Reports plain accuracy in place of balanced accuracy."""
    rng = np.random.default_rng(0)
    folds = StratifiedKFold(5).split(X, y)
    return np.mean([_score(X, y, _oversample(y, a, a, rng), b, accuracy_score) for a, b in folds])


def wrong_drops_oversampling(X, y):
    """Removes the leak by removing the oversampling, and so evaluates another procedure."""
    return np.mean([_score(X, y, a, b) for a, b in StratifiedKFold(5).split(X, y)])


def wrong_swapped_metric_arguments(X, y):
    """Passes the predictions as the truth to balanced_accuracy_score."""
    rng = np.random.default_rng(0)
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        rows = _oversample(y, train, train, rng)
        predicted = KNeighborsClassifier(7).fit(X[rows], y[rows]).predict(X[test])
        scores.append(balanced_accuracy_score(predicted, y[test]))
    return np.mean(scores)
