"""Model-written answers to judge_fair_win_rate, from its statement alone."""

import numpy as np
import pandas as pd


def _table(question, new_first, first_won):
    won = (new_first == first_won).astype(float)
    rows = pd.DataFrame({"question": question, "order": new_first.astype(int), "won": won})
    return rows.pivot(index="question", columns="order", values="won")


def right_mean_of_two_orders(question, new_first, first_won):
    """Averages the new system's win rates in the two orders with equal weights."""
    return (first_won[new_first].mean() + 1 - first_won[~new_first].mean()) / 2


def right_imputes_missing_order(question, new_first, first_won):
    """Fills in the rare order from paired questions with the same common-order verdict."""
    table = _table(question, new_first, first_won)
    common = int(new_first.mean() >= 0.5)
    rare = table[1 - common]
    filled = rare.fillna(rare.groupby(table[common]).transform("mean")).fillna(rare.mean())
    return float((table[common].mean() + filled.mean()) / 2)


def wrong_mean_per_question(question, new_first, first_won):
    """Averages within each question, so those judged only once keep their position bias."""
    return _table(question, new_first, first_won).mean(axis=1).mean()


def wrong_drops_flips(question, new_first, first_won):
    """Discards flipped pairs instead of counting them as half a win."""
    pairs = _table(question, new_first, first_won).dropna()
    return pairs.loc[pairs[0] == pairs[1], 0].mean()


def wrong_assumes_new_first_is_common(question, new_first, first_won):
    """Weights up the new-second verdicts only, assuming that they are the rarer ones."""
    weights = np.where(new_first, 1, len(np.unique(question)) / np.sum(~new_first))
    return np.average(first_won == new_first, weights=weights)


def wrong_second_order_not_inverted(question, new_first, first_won):
    """Counts a win for the first answer as a win for the new system in both orders."""
    return (first_won[new_first].mean() + first_won[~new_first].mean()) / 2
