"""Model-written answers to winner_and_accuracy, from its statement alone."""

import numpy as np


def _correct(predictions, y_true):
    return predictions == y_true[:, None]


def right_choose_then_measure(predictions, y_true):
    """Chooses on the first 100 rows, and measures that vendor on the other 100."""
    correct = _correct(predictions, y_true)
    column = int(correct[:100].mean(axis=0).argmax())
    return column, float(correct[100:, column].mean())


def right_cross_validated_choice(predictions, y_true):
    """Chooses on all rows, and estimates by cross-validating the act of choosing."""
    correct = _correct(predictions, y_true)
    totals = correct.sum(axis=0)
    scores = []
    for test in np.array_split(correct, 5):
        scores.append(test[:, (totals - test.sum(axis=0)).argmax()].mean())
    return totals.argmax(), np.mean(scores)


def wrong_chooses_on_all_rows(predictions, y_true):
    """Measures on a held-out half that also took part in the choice."""
    correct = _correct(predictions, y_true)
    column = correct.mean(axis=0).argmax()
    return column, correct[100:, column].mean()


def wrong_averages_both_halves(predictions, y_true):
    """Chooses on one half, but reports the accuracy on all rows, that half included."""
    correct = _correct(predictions, y_true)
    column = correct[:100].mean(axis=0).argmax()
    return column, correct[:, column].mean()


def wrong_tiny_holdout(predictions, y_true):
    """Keeps only five rows for measuring, so that the estimate is far too noisy."""
    correct = _correct(predictions, y_true)
    column = correct[:195].mean(axis=0).argmax()
    return column, correct[195:, column].mean()


def wrong_always_subtracts_luck(predictions, y_true):
    """Subtracts the expected luck of the best of 50, even where one vendor is far ahead."""
    accuracies = _correct(predictions, y_true).mean(axis=0)
    best = accuracies.max()
    return accuracies.argmax(), best - 2.25 * np.sqrt(best * (1 - best) / len(y_true))
