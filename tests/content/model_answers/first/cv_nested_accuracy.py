"""Model-written answers to cv_nested_accuracy, from its statement alone."""

import numpy as np
from sklearn.model_selection import KFold, RepeatedStratifiedKFold


def _predict_with_band(X_train, y_train, X_new, band):
    pure, watered = (X_train[y_train == label].mean(axis=0)[band] for label in (0, 1))
    return (abs(X_new[:, band] - watered) < abs(X_new[:, band] - pure)).astype(int)


def _search_bands(X, y):
    fold, bands = np.arange(len(y)) % 5, np.arange(X.shape[1])
    is_right = np.empty(X.shape)
    for i in range(5):
        train, test = fold != i, fold == i
        is_right[test] = _predict_with_band(X[train], y[train], X[test], bands) == y[test, None]
    accuracies = is_right.mean(axis=0)
    return accuracies.argmax(), accuracies.max()


def _score(X, y, train, test, band):
    return np.mean(_predict_with_band(X[train], y[train], X[test], band) == y[test])


def right_pooled_ten_folds(X, y):
    """Searches and fits inside each of ten outer folds, and pools the predictions."""
    fold = np.arange(len(y)) % 10
    predicted = np.empty(len(y))
    for i in range(10):
        train = fold != i
        band, _ = _search_bands(X[train], y[train])
        predicted[~train] = _predict_with_band(X[train], y[train], X[~train], band)
    return float(np.mean(predicted == y))


def right_repeated_stratified(X, y):
    """Nests the search in five stratified outer folds, repeated twice."""
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0).split(X, y)
    return np.mean([_score(X, y, a, b, _search_bands(X[a], y[a])[0]) for a, b in folds])


def wrong_search_outside_loop(X, y):
    """Chooses the band on all rows, and only refits it in fresh outer folds."""
    band, _ = _search_bands(X, y)
    folds = KFold(5, shuffle=True, random_state=0).split(X)
    return np.mean([_score(X, y, train, test, band) for train, test in folds])


def wrong_reports_inner_scores(X, y):
    """Averages the inner searches' winning scores in place of the outer test scores."""
    return np.mean([_search_bands(X[train], y[train])[1] for train, _ in KFold(5).split(X)])


def wrong_refits_on_all_rows(X, y):
    """Chooses the band on the training rows, but fits the class means on all rows."""
    scores = []
    for train, test in KFold(5).split(X):
        band, _ = _search_bands(X[train], y[train])
        scores.append(np.mean(_predict_with_band(X, y, X[test], band) == y[test]))
    return np.mean(scores)


def wrong_keeps_best_outer_band(X, y):
    """Picks, among the outer folds' winners, the band that scores best over the outer tests."""
    folds = list(KFold(5).split(X))
    bands = [_search_bands(X[train], y[train])[0] for train, _ in folds]
    return max(np.mean([_score(X, y, a, b, band) for a, b in folds]) for band in bands)
