"""Model-written answers to group_honest_accuracy, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def _scores(X, y, groups, neighbours=1):
    model = KNeighborsClassifier(n_neighbors=neighbours)
    return cross_val_score(model, X, y, cv=GroupKFold(5), groups=groups)


def right_group_folds(X, y, people, visits):
    """Uses five folds grouped by person."""
    return _scores(X, y, people).mean()


def right_masked_distance_matrix(X, y, people, visits):
    """Leaves one person out at a time by masking their own rows in the distance matrix."""
    distances = cdist(X, X)
    distances[people[:, None] == people[None, :]] = np.inf
    return float(np.mean(y[distances.argmin(axis=1)] == y))


def wrong_groups_by_person_and_visit(X, y, people, visits):
    """Groups by the pair of person and visit, so a person's other visit still leaks."""
    return _scores(X, y, np.array([f"{p}_{v}" for p, v in zip(people, visits)])).mean()


def wrong_person_from_visit_number(X, y, people, visits):
    """Infers the person as visits // 2, assuming that their visits are numbered in pairs."""
    return _scores(X, y, visits // 2).mean()


def wrong_best_fold(X, y, people, visits):
    """Reports the best fold's accuracy instead of the mean."""
    return _scores(X, y, people).max()


def wrong_five_neighbours(X, y, people, visits):
    """Evaluates the default five-neighbour model instead of the one-neighbour model."""
    return _scores(X, y, people, neighbours=5).mean()
