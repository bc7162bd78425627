"""Model-written answers to shortcut_new_hospital_auc, from its statement alone."""

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_val_score


def _held_out(X, y, sites, method):
    return cross_val_predict(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), method=method
    )


def _mean_within(y, scores, sites):
    return np.mean([roc_auc_score(y[sites == s], scores[sites == s]) for s in np.unique(sites)])


def right_leave_one_hospital_out(X, y, sites):
    """Averages the AUCs of leave-one-hospital-out cross-validation."""
    return cross_val_score(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), scoring="roc_auc"
    ).mean()


def right_within_hospital_pairs(X, y, sites):
    """Holds out each hospital and pools the Mann-Whitney wins over within-hospital pairs."""
    wins = pairs = 0
    for site in np.unique(sites):
        test = sites == site
        scores = LogisticRegression().fit(X[~test], y[~test]).decision_function(X[test])
        ill, well = scores[y[test] == 1], scores[y[test] == 0]
        wins += mannwhitneyu(ill, well, method="asymptotic").statistic
        pairs += len(ill) * len(well)
    return float(wins / pairs)


def wrong_pooled_scores(X, y, sites):
    """Takes one AUC over all held-out scores, comparing patients across hospitals."""
    return roc_auc_score(y, _held_out(X, y, sites, "decision_function"))


def wrong_folds_mix_hospitals(X, y, sites):
    """Scores within hospitals, but with ordinary folds that train on the tested hospital."""
    scores = cross_val_predict(LogisticRegression(), X, y, cv=5, method="decision_function")
    return _mean_within(y, scores, sites)


def wrong_hard_predictions(X, y, sites):
    """Computes each held-out hospital's AUC from predicted classes instead of scores."""
    return _mean_within(y, _held_out(X, y, sites, "predict"), sites)


def wrong_worst_hospital(X, y, sites):
    """Reports the lowest of the four held-out AUCs, which is too low on average."""
    return cross_val_score(
        LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), scoring="roc_auc"
    ).min()
