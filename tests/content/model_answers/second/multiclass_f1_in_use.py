"""Model-written answers to multiclass_f1_in_use, from its statement alone."""

import numpy as np
from sklearn.metrics import confusion_matrix, f1_score


def _rates(y_true, y_pred):
    return confusion_matrix(y_true, y_pred, normalize="true")


def right_sample_weights(y_true, y_pred, shares):
    """Weight each row by its class's share in use over its count in the test set."""
    weights = (shares / np.bincount(y_true))[y_true]
    return f1_score(y_true, y_pred, average="macro", sample_weight=weights)


def right_bayes_with_jackknife(y_true, y_pred, shares):
    """Get F1 from class rates and shares, and remove its bias by a stratified jackknife."""

    def score(counts):
        rates = counts / counts.sum(axis=1, keepdims=True)
        return np.mean(2 * shares * np.diag(rates) / (shares + shares @ rates))

    counts = confusion_matrix(y_true, y_pred)
    estimate, bias = score(counts), 0.0
    for i, j in np.argwhere(counts):
        fewer = counts.copy()
        fewer[i, j] -= 1
        bias += counts[i, j] * (1 - 1 / counts[i].sum()) * (score(fewer) - estimate)
    return float(estimate - bias)


def wrong_assumes_equal_counts(y_true, y_pred, shares):
    """Weights rows by the shares without dividing by the test count of their class."""
    return f1_score(y_true, y_pred, average="macro", sample_weight=shares[y_true])


def wrong_weighted_mean(y_true, y_pred, shares):
    """Averages the corrected F1 values by share instead of taking their plain mean."""
    weights = (shares / np.bincount(y_true))[y_true]
    return f1_score(y_true, y_pred, average="weighted", sample_weight=weights)


def wrong_f1_of_macro_means(y_true, y_pred, shares):
    """Takes the harmonic mean of macro precision and macro recall, not the mean F1."""
    matrix = _rates(y_true, y_pred) * shares[:, None]
    precision = np.mean(np.diag(matrix) / np.maximum(matrix.sum(axis=0), 1e-12))
    recall = np.mean(np.diag(matrix) / matrix.sum(axis=1))
    return 2 * precision * recall / (precision + recall)


def wrong_scales_columns(y_true, y_pred, shares):
    """Broadcasts the shares over the predicted classes instead of the true ones."""
    matrix = _rates(y_true, y_pred) * shares
    return np.mean(2 * np.diag(matrix) / (matrix.sum(axis=0) + matrix.sum(axis=1)))
