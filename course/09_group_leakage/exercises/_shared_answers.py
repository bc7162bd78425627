"""What the other answers to several exercises here have in common."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import GroupShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def hits(folds, X, y, metric="euclidean"):
    distances = np.where(folds[:, None] == folds, np.inf, cdist(X, X, metric))
    return y[distances.argmin(axis=1)] == y


def accuracy_over(folds, X, y):
    return hits(folds, X, y).mean()


def five_random_splits(X, y, groups):
    folds = GroupShuffleSplit(5, random_state=0).split(X, y, groups)
    return np.mean([y[a][cdist(X[b], X[a]).argmin(axis=1)] == y[b] for a, b in folds])


def slips(groups_of):
    """Wrong answers that find the right groups, with `groups_of`, by the name of their mistake."""

    def answer(score):
        return [lambda X, y, *rest: score(X, y, groups_of(X, *rest))]

    def scored(model, X, y, groups, cv):
        return cross_val_score(model, X, y, groups=groups, cv=cv).mean()

    def five_vote(X, y, g):
        distances = np.where(g[:, None] % 5 == g % 5, np.inf, cdist(X, X))
        return np.mean((y[distances.argsort(axis=1)[:, :5]].sum(axis=1) > 2) == y)

    return {
        "folds_ignore_groups": answer(lambda X, y, g: scored(KNeighborsClassifier(1), X, y, g, 5)),
        "only_adjacent_rows": answer(
            lambda X, y, g: accuracy_over(np.cumsum(np.r_[0, g[1:] != g[:-1]]) % 5, X, y)
        ),
        "splits_rows": answer(lambda X, y, g: accuracy_over(np.arange(len(y)) % 5, X, y)),
        "has_seen_the_rows": answer(lambda X, y, g: np.mean(y[cdist(X, X).argmin(1)] == y)),
        "error_rate": answer(lambda X, y, g: 1 - accuracy_over(g % 5, X, y)),
        "not_the_accuracy": answer(lambda X, y, g: 0.95 * accuracy_over(g % 5, X, y)),
        "changes_the_features": answer(lambda X, y, g: accuracy_over(g % 5, X / X.std(0), y)),
        "other_model": answer(lambda X, y, g: hits(g % 5, X, y, "cityblock").mean()),
        "other_metric": answer(lambda X, y, g: hits(g % 5, X, y)[y == 1].mean()),
        "best_fold": answer(
            lambda X, y, g: (np.bincount(g % 5, hits(g % 5, X, y)) / np.bincount(g % 5)).max()
        ),
        "one_split": answer(lambda X, y, g: hits(g % 6, X, y)[g % 6 == 0].mean()),
        "too_few_folds": answer(lambda X, y, g: accuracy_over(g % 2, X, y)),
        "more_neighbours": answer(five_vote),
    }
