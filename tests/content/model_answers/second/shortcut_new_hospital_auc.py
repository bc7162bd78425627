"""Model-written answers to shortcut_new_hospital_auc, from its statement alone."""

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    LeaveOneGroupOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)


def right_leave_one_site_out(X, y, sites):
    """Average the AUCs of the hospitals, each scored by a model fitted on the others."""
    return cross_val_score(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), scoring="roc_auc"
    ).mean()


def right_within_site_pairs(X, y, sites):
    """Average each held-out hospital's Mann-Whitney share of wins, weighted by its rows."""
    total = 0.0
    for site in np.unique(sites):
        test = sites == site
        scores = LogisticRegression().fit(X[~test], y[~test]).decision_function(X[test])
        ill, well = scores[y[test] == 1], scores[y[test] == 0]
        wins = mannwhitneyu(ill, well, method="asymptotic").statistic
        total += test.mean() * wins / (len(ill) * len(well))
    return float(total)


def wrong_pooled_scores(X, y, sites):
    """Pools the held-out scores into one AUC, which compares patients across hospitals."""
    scores = cross_val_predict(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), method="predict_proba"
    )
    return roc_auc_score(y, scores[:, 1])


def wrong_random_folds_scored_by_site(X, y, sites):
    """Scores within hospitals but uses random folds, so the model learns each one's mark."""
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    scores = cross_val_predict(LogisticRegression(), X, y, cv=folds, method="predict_proba")[:, 1]
    return np.mean([roc_auc_score(y[sites == s], scores[sites == s]) for s in np.unique(sites)])


def wrong_hard_predictions(X, y, sites):
    """Computes each held-out hospital's AUC from predicted labels instead of scores."""
    labels = cross_val_predict(LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut())
    return np.mean([roc_auc_score(y[sites == s], labels[sites == s]) for s in np.unique(sites)])


def wrong_worst_hospital(X, y, sites):
    """Reports the lowest of the four held-out AUCs instead of their mean."""
    return cross_val_score(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), scoring="roc_auc"
    ).min()
