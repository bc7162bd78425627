"""Model-written answers to winner_and_accuracy, from its statement alone."""

import numpy as np


def _hits(predictions, y_true):
    return np.asarray(predictions) == np.asarray(y_true)[:, None]


def right_alternate_rows(predictions, y_true):
    """Chooses on the even rows and scores that vendor on the untouched odd rows."""
    hits = _hits(predictions, y_true)
    column = int(hits[::2].sum(axis=0).argmax())
    return column, float(hits[1::2, column].mean())


def right_cross_validated_choice(predictions, y_true):
    """Buys the winner on all rows and reports a 20-fold cross-validation of the choosing."""
    hits = _hits(predictions, y_true)
    totals = hits.sum(axis=0)
    right = 0
    for block in np.array_split(hits, 20):
        held_out = block.sum(axis=0)
        right += held_out[(totals - held_out).argmax()]
    return totals.argmax(), right / len(hits)


def wrong_shortlist_on_all_rows(predictions, y_true):
    """Shortlists five vendors on all rows before splitting, so the scoring half leaks in."""
    hits = _hits(predictions, y_true)
    half = len(hits) // 2
    shortlist = np.argsort(hits.mean(axis=0))[-5:]
    column = shortlist[hits[:half, shortlist].mean(axis=0).argmax()]
    return column, hits[half:, column].mean()


def wrong_scores_on_all_rows(predictions, y_true):
    """Chooses on half the rows but scores on all of them, the choosing half included."""
    hits = _hits(predictions, y_true)
    column = hits[: len(hits) // 2].mean(axis=0).argmax()
    return column, hits[:, column].mean()


def wrong_fixed_standard_error_penalty(predictions, y_true):
    """Takes two standard errors off the best score, too much where one vendor is far ahead."""
    scores = _hits(predictions, y_true).mean(axis=0)
    best = scores.max()
    return scores.argmax(), best - 2 * np.sqrt(best * (1 - best) / len(y_true))


def wrong_five_scoring_rows(predictions, y_true):
    """Keeps only five rows for scoring, so the estimate is unbiased but far too noisy."""
    hits = _hits(predictions, y_true)
    column = hits[:-5].mean(axis=0).argmax()
    return column, hits[-5:, column].mean()
