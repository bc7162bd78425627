"""Model-written answers to honest_cv_accuracy, from its statement alone."""

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline


def _procedure(n_keep):
    return make_pipeline(SelectKBest(k=n_keep), NearestCentroid())


def right_pooled_pipeline_predictions(X, y, n_keep):
    """Pools a pipeline's held-out predictions over four shuffled, unstratified folds."""
    folds = KFold(4, shuffle=True, random_state=2)
    return float(np.mean(cross_val_predict(_procedure(n_keep), X, y, cv=folds) == y))


def right_numpy_by_hand(X, y, n_keep):
    """Computes the F-test ranking and nearest centroid in numpy within ten stratified folds."""
    fold = np.empty(len(y), dtype=int)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % 10
    is_right = np.empty(len(y))
    for i in range(10):
        test = fold == i
        rows, labels = X[~test], y[~test].astype(int)
        centres = np.array([rows[labels == label].mean(axis=0) for label in (0, 1)])
        within = ((rows - centres[labels]) ** 2).sum(axis=0)
        strength = (centres[1] - centres[0]) ** 2 / np.maximum(within, 1e-100)
        keep = np.argsort(strength)[-n_keep:]
        distances = ((X[test][:, None, keep] - centres[:, keep]) ** 2).sum(axis=2)
        is_right[test] = distances.argmin(axis=1) == y[test]
    return is_right.mean()


def wrong_ignores_n_keep(X, y, n_keep):
    """Leaves SelectKBest at its default of ten features, ignoring n_keep."""
    model = make_pipeline(SelectKBest(), NearestCentroid())
    return cross_val_score(model, X, y, cv=5).mean()


def wrong_prefilters_on_all_rows(X, y, n_keep):
    """Drops the weaker half of the features using all labels before the honest pipeline."""
    reduced = SelectKBest(k=max(n_keep, X.shape[1] // 2)).fit_transform(X, y)
    return cross_val_score(_procedure(n_keep), reduced, y, cv=5).mean()


def wrong_reuses_first_folds_features(X, y, n_keep):
    """Selects features once, on the first training fold, and reuses them in every fold."""
    splits = list(StratifiedKFold(5).split(X, y))
    first = splits[0][0]
    best = SelectKBest(k=n_keep).fit(X[first], y[first]).transform(X)
    return cross_val_score(NearestCentroid(), best, y, cv=splits).mean()


def wrong_skips_last_fold(X, y, n_keep):
    """Loops over one fold too few, so a fifth of the rows are never held out."""
    fold = np.arange(len(y)) % 5
    scores = []
    for i in range(fold.max()):
        model = _procedure(n_keep).fit(X[fold != i], y[fold != i])
        scores.append(model.score(X[fold == i], y[fold == i]))
    return np.mean(scores)
