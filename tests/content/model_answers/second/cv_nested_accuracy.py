"""Model-written answers to cv_nested_accuracy, from its statement alone."""

import numpy as np
from sklearn.model_selection import KFold, RepeatedStratifiedKFold, StratifiedKFold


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
    """Reruns the search inside each of ten plain outer folds and pools the predictions."""
    predicted = np.empty(len(y), dtype=int)
    for train, test in KFold(10).split(X):
        band, _ = _search_bands(X[train], y[train])
        predicted[test] = _predict_with_band(X[train], y[train], X[test], band)
    return float(np.mean(predicted == y))


def right_repeated_stratified(X, y):
    """Averages a shuffled, stratified five-fold nested cross-validation over two repeats."""
    splits = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=3).split(X, y)
    return np.mean([_score(X, y, a, b, _search_bands(X[a], y[a])[0]) for a, b in splits])


def wrong_averages_inner_scores(X, y):
    """Averages the inner searches' winning scores instead of scoring the outer test rows."""
    splits = StratifiedKFold(5).split(X, y)
    return np.mean([_search_bands(X[train], y[train])[1] for train, _ in splits])


def wrong_refits_on_all_rows(X, y):
    """Picks the band on the training rows but fits the class means on all rows."""
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        band, _ = _search_bands(X[train], y[train])
        scores.append(np.mean(_predict_with_band(X, y, X[test], band) == y[test]))
    return np.mean(scores)


def wrong_majority_band_across_folds(X, y):
    """Scores every fold with the folds' most popular band, which its test rows helped pick."""
    splits = list(StratifiedKFold(5).split(X, y))
    band = np.bincount([_search_bands(X[a], y[a])[0] for a, _ in splits]).argmax()
    return np.mean([_score(X, y, train, test, band) for train, test in splits])


def wrong_best_outer_fold(X, y):
    """Returns the best outer fold's accuracy instead of the mean over the folds."""
    splits = StratifiedKFold(5).split(X, y)
    return max(_score(X, y, a, b, _search_bands(X[a], y[a])[0]) for a, b in splits)
