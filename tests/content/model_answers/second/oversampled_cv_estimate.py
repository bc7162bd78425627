"""Model-written answers to oversampled_cv_estimate, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier


def _oversample(rows, y, rng):
    positives = rows[y[rows] == 1]
    return np.append(rows, rng.choice(positives, len(rows) - 2 * len(positives)))


def _predict(X, y, train, test):
    return KNeighborsClassifier(7).fit(X[train], y[train]).predict(X[test])


def right_oversamples_training_folds(X, y):
    """Copies random positives within each of six shuffled training folds and averages."""
    rng = np.random.default_rng(4)
    scores = []
    for train, test in StratifiedKFold(6, shuffle=True, random_state=4).split(X, y):
        predicted = _predict(X, y, _oversample(train, y, rng), test)
        scores.append(balanced_accuracy_score(y[test], predicted))
    return np.mean(scores)


def right_even_copies_and_manual_vote(X, y):
    """Repeats training positives evenly, takes the 7-row vote by hand and pools ten folds."""
    predicted = np.empty(len(y), dtype=int)
    for train, test in StratifiedKFold(10).split(X, y):
        negatives = train[y[train] == 0]
        rows = np.append(negatives, np.resize(train[y[train] == 1], len(negatives)))
        nearest = np.argsort(cdist(X[test], X[rows]), axis=1)[:, :7]
        predicted[test] = y[rows][nearest].sum(axis=1) >= 4
    return float(np.mean([np.mean(predicted[y == label] == label) for label in (0, 1)]))


def wrong_copies_from_all_positives(X, y):
    """Draws each training fold's copies from all the positives, held-out ones included."""
    rng = np.random.default_rng(0)
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        copies = rng.choice(np.flatnonzero(y == 1), len(train) - 2 * np.sum(y[train] == 1))
        predicted = _predict(X, y, np.append(train, copies), test)
        scores.append(balanced_accuracy_score(y[test], predicted))
    return np.mean(scores)


def wrong_plain_accuracy(X, y):
    """Scores the imbalanced test folds with plain accuracy instead of balanced accuracy."""
    rng = np.random.default_rng(0)
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        scores.append(accuracy_score(y[test], _predict(X, y, _oversample(train, y, rng), test)))
    return np.mean(scores)


def wrong_swapped_metric_arguments(X, y):
    """Swaps truth and prediction in the metric, so it averages precisions, not recalls."""
    rng = np.random.default_rng(0)
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        predicted = _predict(X, y, _oversample(train, y, rng), test)
        scores.append(balanced_accuracy_score(predicted, y[test]))
    return np.mean(scores)


def wrong_copies_by_fold_positions(X, y):
    """Uses positions within the training fold as row numbers of X, copying the wrong rows."""
    rng = np.random.default_rng(0)
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        positives = np.flatnonzero(y[train] == 1)
        copies = rng.choice(positives, len(train) - 2 * len(positives))
        predicted = _predict(X, y, np.append(train, copies), test)
        scores.append(balanced_accuracy_score(y[test], predicted))
    return np.mean(scores)
