"""Model-written answers to recalibration_fraud_tree, from its statement alone."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier


def _tree():
    return DecisionTreeClassifier(max_depth=20, random_state=0)


def _calibrate(tree, X, y, X_new):
    return CalibratedClassifierCV(FrozenEstimator(tree)).fit(X, y).predict_proba(X_new)[:, 1]


def right_held_out_platt(X, y, X_new):
    """Fits the tree on 400 rows and Platt scaling on the other 200."""
    X_fit, X_cal, y_fit, y_cal = train_test_split(X, y, test_size=200, stratify=y, random_state=0)
    return _calibrate(_tree().fit(X_fit, y_fit), X_cal, y_cal, X_new)


def right_out_of_fold_isotonic(X, y, X_new):
    """Fits isotonic regression to out-of-fold scores and applies it to a tree of all rows."""
    scores = cross_val_predict(_tree(), X, y, cv=5, method="predict_proba")[:, 1]
    curve = IsotonicRegression(y_min=0.01, y_max=0.99, out_of_bounds="clip").fit(scores, y)
    return curve.predict(_tree().fit(X, y).predict_proba(X_new)[:, 1])


def wrong_tree_sees_calibration_rows(X, y, X_new):
    """Sets calibration rows aside but still fits the tree on all the rows."""
    _, X_cal, _, y_cal = train_test_split(X, y, test_size=200, stratify=y, random_state=0)
    return _calibrate(_tree().fit(X, y), X_cal, y_cal, X_new)


def wrong_calibrates_on_all_rows(X, y, X_new):
    """Fits the tree on half the rows but calibrates on all, the training half included."""
    X_fit, _, y_fit, _ = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
    return _calibrate(_tree().fit(X_fit, y_fit), X, y, X_new)


def wrong_tiny_calibration_set(X, y, X_new):
    """Leaves only 30 rows for calibration, fewer than the 100 demanded."""
    X_fit, X_cal, y_fit, y_cal = train_test_split(X, y, test_size=30, stratify=y, random_state=0)
    return _calibrate(_tree().fit(X_fit, y_fit), X_cal, y_cal, X_new)


def wrong_platt_penalty_too_strong(X, y, X_new):
    """Penalises the Platt slope so hard that informative features still give about 0.5."""
    X_fit, X_cal, y_fit, y_cal = train_test_split(X, y, test_size=200, stratify=y, random_state=0)
    tree = _tree().fit(X_fit, y_fit)
    platt = LogisticRegression(C=0.01).fit(tree.predict_proba(X_cal)[:, 1:], y_cal)
    return np.asarray(platt.predict_proba(tree.predict_proba(X_new)[:, 1:])[:, 1])
