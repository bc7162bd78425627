"""Model-written answers to recalibration_bought_scores, from its statement alone."""

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler


def _platt(scores, y, new_scores):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=3))
    model.fit(scores[:, None], y)
    return np.clip(model.predict_proba(new_scores[:, None])[:, 1], 0.002, 0.998)


def _isotonic(scores, y, new_scores, outside="clip"):
    return IsotonicRegression(out_of_bounds=outside).fit(scores, y).predict(new_scores)


def right_platt_or_isotonic(scores, y, new_scores):
    """Uses Platt scaling for few rows and isotonic regression for many."""
    if len(y) < 1000:
        return _platt(scores, y, new_scores)
    return _isotonic(scores, y, new_scores)


def right_splines_on_ranks(scores, y, new_scores):
    """Fits a logistic curve by Newton steps for few rows, and splines on ranks for many."""
    if len(y) < 1000:
        centre, spread = scores.mean(), scores.std()
        design = np.column_stack([np.ones(len(y)), (scores - centre) / spread])
        weights = np.zeros(2)
        for _ in range(25):
            p = expit(design @ weights)
            curvature = (design.T * (p * (1 - p))) @ design + 0.2 * np.eye(2)
            weights += np.linalg.solve(curvature, design.T @ (y - p) - 0.2 * weights)
        return expit(weights[0] + weights[1] * (new_scores - centre) / spread)
    ranks = rankdata(scores) / len(y)
    new_ranks = np.interp(new_scores, np.sort(scores), np.sort(ranks))
    model = make_pipeline(SplineTransformer(n_knots=12), LogisticRegression(C=10, max_iter=500))
    return model.fit(ranks[:, None], y).predict_proba(new_ranks[:, None])[:, 1]


def wrong_always_platt(scores, y, new_scores):
    """Uses Platt scaling even for the large customers, whose scores may be bent."""
    return _platt(scores, y, new_scores)


def wrong_always_isotonic(scores, y, new_scores):
    """Uses isotonic regression even on 60 rows, where it states chances of 0 and 1."""
    return _isotonic(scores, y, new_scores)


def wrong_nan_outside_the_range(scores, y, new_scores):
    """Leaves isotonic regression to return nan outside the labelled range."""
    if len(y) < 1000:
        return _platt(scores, y, new_scores)
    return _isotonic(scores, y, new_scores, outside="nan")


def wrong_chooses_by_new_rows(scores, y, new_scores):
    """Chooses the method by the number of new scores instead of labelled ones."""
    if len(new_scores) < 1000:
        return _platt(scores, y, new_scores)
    return _isotonic(scores, y, new_scores)
