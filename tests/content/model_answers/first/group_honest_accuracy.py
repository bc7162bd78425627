"""Model-written answers to group_honest_accuracy, from its statement alone."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def right_stratified_by_person(X, y, people, visits):
    """Uses five stratified folds that keep each person's rows together."""
    folds = StratifiedGroupKFold(5)
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=folds, groups=people).mean()


def right_masked_distances(X, y, people, visits):
    """Leaves one person out at a time, by masking the distances within a person."""
    distances = np.where(people[:, None] == people, np.inf, cdist(X, X))
    return float(np.mean(y[distances.argmin(axis=1)] == y))


def wrong_person_visit_pairs(X, y, people, visits):
    """Groups by the pair of person and visit, which is still grouping by visit."""
    groups = [f"{person}-{visit}" for person, visit in zip(people, visits)]
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=GroupKFold(5), groups=groups).mean()


def wrong_groups_without_group_folds(X, y, people, visits):
    """Passes the people as groups to a plain KFold, which ignores them."""
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=KFold(5), groups=people).mean()


def wrong_person_from_visit_number(X, y, people, visits):
    """Takes visits // 2 for the person, assuming that a person's visits are numbered in pairs."""
    groups = visits // 2
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=GroupKFold(5), groups=groups).mean()


def wrong_default_five_neighbours(X, y, people, visits):
    """Groups by person, but leaves the model at its default of five neighbours."""
    return cross_val_score(KNeighborsClassifier(), X, y, cv=GroupKFold(5), groups=people).mean()
