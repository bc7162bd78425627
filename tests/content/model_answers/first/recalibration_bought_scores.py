"""Model-written answers to recalibration_bought_scores, from its statement alone."""

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression


def _platt(scores, y, new_scores, strength=10.0):
    centre, spread = scores.mean(), scores.std() or 1.0
    model = LogisticRegression(C=strength).fit(((scores - centre) / spread)[:, None], y)
    return model.predict_proba(((new_scores - centre) / spread)[:, None])[:, 1]


def _isotonic(scores, y, new_scores):
    return IsotonicRegression(out_of_bounds="clip").fit(scores, y).predict(new_scores)


def right_platt_or_isotonic(scores, y, new_scores):
    """Uses Platt scaling on standardised scores for few rows and isotonic regression for many."""
    method = _platt if len(y) < 1000 else _isotonic
    return np.clip(method(scores, y, new_scores), 0.002, 0.998)


def right_bayes_grid_or_rank_kernel(scores, y, new_scores):
    """Averages logistic curves by posterior for few rows, and smooths over ranks for many."""
    if len(y) < 500:
        centre, spread = scores.mean(), scores.std() or 1.0
        a, b = (g.ravel() for g in np.meshgrid(np.linspace(0, 8, 25), np.linspace(-5, 5, 31)))
        logits = np.outer((scores - centre) / spread, a) + b
        log_post = y @ logits - np.logaddexp(0, logits).sum(axis=0) - (a**2 + b**2) / 18
        weights = np.exp(log_post - log_post.max())
        return expit(np.outer((new_scores - centre) / spread, a) + b) @ (weights / weights.sum())
    ranks, grid = rankdata(scores) / len(y), np.linspace(0, 1, 201)
    kernel = np.exp(-0.5 * ((grid[:, None] - ranks) / 0.02) ** 2)
    curve = (kernel @ y + 0.5) / (kernel.sum(axis=1) + 1)
    order = np.argsort(scores)
    return np.interp(np.interp(new_scores, scores[order], ranks[order]), grid, curve)


def wrong_always_platt(scores, y, new_scores):
    """Uses Platt scaling even with 3,000 rows, where the scores may be bent."""
    return np.clip(_platt(scores, y, new_scores), 0.002, 0.998)


def wrong_always_isotonic(scores, y, new_scores):
    """Uses plain isotonic regression even with 60 rows, giving chances of exactly 0 and 1."""
    return _isotonic(scores, y, new_scores)


def wrong_nan_outside_range(scores, y, new_scores):
    """Leaves isotonic regression's default, which gives NaN outside the labelled range."""
    if len(y) < 1000:
        return _platt(scores, y, new_scores)
    return IsotonicRegression().fit(scores, y).predict(new_scores)


def wrong_balanced_class_weights(scores, y, new_scores):
    """Weights the classes equally when calibrating, which loses the base rate."""
    weights = np.where(y == 1, 0.5 / y.mean(), 0.5 / (1 - y.mean()))
    if len(y) < 1000:
        model = LogisticRegression().fit(scores[:, None], y, sample_weight=weights)
        return np.clip(model.predict_proba(new_scores[:, None])[:, 1], 0.002, 0.998)
    model = IsotonicRegression(out_of_bounds="clip").fit(scores, y, sample_weight=weights)
    return model.predict(new_scores)
