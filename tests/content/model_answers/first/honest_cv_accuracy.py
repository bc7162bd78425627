"""Model-written answers to honest_cv_accuracy, from its statement alone."""

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline


def _procedure(n_keep):
    return make_pipeline(SelectKBest(k=n_keep), NearestCentroid())


def right_pooled_pipeline(X, y, n_keep):
    """Pools a pipeline's out-of-fold predictions from four shuffled, unstratified folds."""
    folds = KFold(4, shuffle=True, random_state=0)
    return np.mean(cross_val_predict(_procedure(n_keep), X, y, cv=folds) == y)


def right_dealt_folds_by_hand(X, y, n_keep):
    """Deals each class into six folds, and selects and computes centroids within each."""
    fold = np.empty(len(y), dtype=int)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % 6
    hits = 0
    for i in range(6):
        train = fold != i
        kept = X[:, SelectKBest(k=n_keep).fit(X[train], y[train]).get_support()]
        centres = np.array([kept[train & (y == c)].mean(axis=0) for c in (0, 1)])
        predicted = np.linalg.norm(kept[~train, None] - centres, axis=2).argmin(axis=1)
        hits += int(np.sum(predicted == y[~train]))
    return hits / len(y)


def wrong_prefilters_on_all_rows(X, y, n_keep):
    """Shortlists features on all rows before it cross-validates the pipeline."""
    shortlist = SelectKBest(k=min(X.shape[1], 10 * n_keep)).fit_transform(X, y)
    return cross_val_score(_procedure(n_keep), shortlist, y, cv=5).mean()


def wrong_ignores_n_keep(X, y, n_keep):
    """Leaves SelectKBest at its default of ten features."""
    return cross_val_score(make_pipeline(SelectKBest(), NearestCentroid()), X, y, cv=5).mean()


def wrong_refits_selector_on_test(X, y, n_keep):
    """Calls fit_transform on the test fold too, so that it gets other columns."""
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        selector = SelectKBest(k=n_keep)
        model = NearestCentroid().fit(selector.fit_transform(X[train], y[train]), y[train])
        scores.append(model.score(selector.fit_transform(X[test], y[test]), y[test]))
    return np.mean(scores)


def wrong_centroids_on_all_rows(X, y, n_keep):
    """Selects on the training rows, but fits the centroids on all rows."""
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        kept = SelectKBest(k=n_keep).fit(X[train], y[train]).transform(X)
        scores.append(NearestCentroid().fit(kept, y).score(kept[test], y[test]))
    return np.mean(scores)
