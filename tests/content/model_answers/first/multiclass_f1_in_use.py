"""Model-written answers to multiclass_f1_in_use, from its statement alone."""

import numpy as np
from sklearn.metrics import confusion_matrix, f1_score


def _weights(y_true, shares):
    return (shares / np.bincount(y_true))[y_true]


def right_sample_weights(y_true, y_pred, shares):
    """Weights each row by its class's share in use over its class's number of test rows."""
    return f1_score(y_true, y_pred, average="macro", sample_weight=_weights(y_true, shares))


def right_bayes_rule(y_true, y_pred, shares):
    """Combines per-class prediction rates with the shares to get each class's F1 in use."""
    classes = range(len(shares))
    rates = np.array([[np.mean(y_pred[y_true == t] == p) for p in classes] for t in classes])
    called = shares @ rates
    return float(np.mean([2 * shares[c] * rates[c, c] / (shares[c] + called[c]) for c in classes]))


def wrong_assumes_equal_test_counts(y_true, y_pred, shares):
    """Weights rows by the shares alone, as if all classes had equally many test rows."""
    return f1_score(y_true, y_pred, average="macro", sample_weight=shares[y_true])


def wrong_weighted_average(y_true, y_pred, shares):
    """Reweights the rows properly, but also weights the four F1 values by the shares."""
    return f1_score(y_true, y_pred, average="weighted", sample_weight=_weights(y_true, shares))


def wrong_f1_of_macro_averages(y_true, y_pred, shares):
    """Takes the harmonic mean of macro precision and macro recall, not the mean F1."""
    matrix = confusion_matrix(y_true, y_pred, normalize="true") * shares[:, None]
    precision = np.mean(np.diag(matrix) / np.maximum(matrix.sum(axis=0), 1e-12))
    recall = np.mean(np.diag(matrix) / matrix.sum(axis=1))
    return 2 * precision * recall / (precision + recall)


def wrong_scales_columns(y_true, y_pred, shares):
    """Broadcasts the shares over predicted classes instead of true ones."""
    matrix = confusion_matrix(y_true, y_pred, normalize="true") * shares
    return np.mean(2 * np.diag(matrix) / (matrix.sum(axis=0) + matrix.sum(axis=1)))
