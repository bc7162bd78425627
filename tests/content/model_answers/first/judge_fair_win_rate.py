"""Model-written answers to judge_fair_win_rate, from its statement alone."""

import numpy as np
import pandas as pd


def _by_order(question, new_first, first_won):
    table = np.full((question.max() - question.min() + 1, 2), np.nan)
    table[question - question.min(), new_first.astype(int)] = first_won == new_first
    return table[~np.isnan(table).all(axis=1)]


def right_mean_of_two_orders(question, new_first, first_won):
    """Averages the new system's win rates in the two orders with equal weights."""
    new_won = first_won == new_first
    return (new_won[new_first].mean() + new_won[~new_first].mean()) / 2


def right_imputes_missing_order(question, new_first, first_won):
    """Fills in each missing verdict with the mean of the pairs that share its known verdict."""
    table = pd.DataFrame(_by_order(question, new_first, first_won))
    common = table.count().idxmax()
    rare = 1 - common
    filled = table[rare].fillna(table.groupby(common)[rare].transform("mean"))
    return float((table[common].mean() + filled.mean()) / 2)


def wrong_averages_within_questions(question, new_first, first_won):
    """Averages each question's verdicts, so questions judged once keep their position bias."""
    return pd.Series(first_won == new_first).groupby(question).mean().mean()


def wrong_flips_dropped(question, new_first, first_won):
    """Drops the flipped pairs instead of counting each as half a win."""
    scores = _by_order(question, new_first, first_won).mean(axis=1)
    return scores[(scores == 0) | (scores == 1)].mean()


def wrong_assumes_new_first_is_common(question, new_first, first_won):
    """Weights the new-second verdicts up to all questions, assuming new-first is complete."""
    new_won = first_won == new_first
    n_questions = len(np.unique(question))
    return (new_won[new_first].sum() / n_questions + new_won[~new_first].mean()) / 2


def wrong_second_order_not_inverted(question, new_first, first_won):
    """Counts a win for the first answer as a win for the new system in both orders."""
    return (first_won[new_first].mean() + first_won[~new_first].mean()) / 2
