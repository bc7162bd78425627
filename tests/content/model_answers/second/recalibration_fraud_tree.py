"""Model-written answers to recalibration_fraud_tree, from its statement alone."""

from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier


def _tree(depth=20):
    return DecisionTreeClassifier(max_depth=depth, random_state=0)


def _split(X, y):
    return train_test_split(X, y, test_size=0.35, stratify=y, random_state=0)


def _calibrated(tree, X, y, X_new):
    return CalibratedClassifierCV(FrozenEstimator(tree)).fit(X, y).predict_proba(X_new)


def right_held_out_platt(X, y, X_new):
    """Fits the tree on one part of the rows and Platt scaling on the rest."""
    X_fit, X_held, y_fit, y_held = _split(X, y)
    return _calibrated(_tree().fit(X_fit, y_fit), X_held, y_held, X_new)[:, 1]


def right_out_of_fold_isotonic(X, y, X_new):
    """Fits isotonic regression to out-of-fold scores and applies it to a tree on all rows."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(_tree(), X, y, cv=folds, method="predict_proba")[:, 1]
    curve = IsotonicRegression(out_of_bounds="clip").fit(scores, y)
    return curve.predict(_tree().fit(X, y).predict_proba(X_new)[:, 1])


def wrong_tree_sees_calibration_rows(X, y, X_new):
    """Sets calibration rows aside but still fits the tree on every row."""
    _, X_held, _, y_held = _split(X, y)
    return _calibrated(_tree().fit(X, y), X_held, y_held, X_new)[:, 1]


def wrong_calibrates_on_all_rows(X, y, X_new):
    """Fits the tree on one part but calibrates on all rows, including that part."""
    X_fit, _, y_fit, _ = _split(X, y)
    return _calibrated(_tree().fit(X_fit, y_fit), X, y, X_new)[:, 1]


def wrong_shallower_tree(X, y, X_new):
    """Changes the tree's depth to 3, though its hyperparameters must be kept."""
    X_fit, X_held, y_fit, y_held = _split(X, y)
    return _calibrated(_tree(3).fit(X_fit, y_fit), X_held, y_held, X_new)[:, 1]


def wrong_tiny_calibration_set(X, y, X_new):
    """Calibrates on only 30 rows, where at least 100 are demanded."""
    X_fit, X_held, y_fit, y_held = train_test_split(X, y, test_size=30, stratify=y, random_state=0)
    return _calibrated(_tree().fit(X_fit, y_fit), X_held, y_held, X_new)[:, 1]
