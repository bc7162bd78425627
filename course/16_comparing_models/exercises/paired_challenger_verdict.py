# %% [markdown]
# ## The gate that lets too much through
#
# Every week, 20 new models challenge the champion that is in use, and the function below decides whether one replaces it. Replacements are frequent, yet the product never seems to improve. Repair `paired_challenger_verdict(y_true, champion, challengers)`.
#
# `y_true` and `champion` hold 400 labels and predictions. `challengers` has shape `(400, 20)`, with a column of predictions for each model. Return the column, counted from 0, of a challenger that the evidence shows to be more accurate than the champion, or -1 to keep the champion.
#
# The check simulates hundreds of weeks. When no challenger is truly better, aim to name one in at most 5% of weeks; the check leaves some room for luck. When one has a clear gain, you must usually name that one.
#
# For example, if only column 7 is truly better, returning 7 finds it, and returning -1 or 3 does not.


# %% tags=["starter"]
def paired_challenger_verdict(y_true, champion, challengers):
    best = np.argmax(np.sum(challengers == y_true[:, None], axis=0))
    right_a, right_b = champion == y_true, challengers[:, best] == y_true
    only_a, only_b = np.sum(right_a & ~right_b), np.sum(~right_a & right_b)
    # McNemar's test, written so that the p-value is small only when the challenger is ahead.
    p_value = 2 * stats.binom.cdf(only_a, only_a + only_b, 0.5)
    return best if p_value < 0.05 else -1


# %% tags=["solution"]
def paired_challenger_verdict(y_true, champion, challengers):
    best = np.argmax(np.sum(challengers == y_true[:, None], axis=0))
    right_a, right_b = champion == y_true, challengers[:, best] == y_true
    only_a, only_b = np.sum(right_a & ~right_b), np.sum(~right_a & right_b)
    # McNemar's test, written so that the p-value is small only when the challenger is ahead.
    p_value = 2 * stats.binom.cdf(only_a, only_a + only_b, 0.5)
    return best if p_value < 0.05 / challengers.shape[1] else -1


# %% [markdown] tags=["solution"]
# The starter computes one p-value, but it looks at 20 models to decide which. The Bonferroni correction, dividing the significance level by 20, allows for that. Choosing on half the rows and testing at 0.05 on the other half is honest too. At work, statsmodels' `multipletests` offers the Bonferroni correction and refinements of it.

# %% tags=["check"]
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.special import bdtr, ndtr

from evaltutor.checks import (
    Array,
    Bound,
    Finding,
    Mistake,
    NotPassed,
    Probe,
    Repair,
    Setting,
    Trial,
    as_number,
    show,
)
from evaltutor.worlds import Rivals

_N_ROWS, _N_CHALLENGERS = 400, 20
_BONFERRONI = 0.05 / _N_CHALLENGERS


def _week(gain: float, disagreement: float, accuracy: float, rng: np.random.Generator) -> Trial:
    rows = Rivals(gain, disagreement, accuracy, _N_CHALLENGERS).sample(_N_ROWS, rng)
    place = int(rng.integers(_N_CHALLENGERS))
    # A thousand weeks may be kept in memory, so their numbers are small ones.
    challengers = np.roll(rows.X[:, 1:], place, axis=1).astype(np.int16)
    return Trial((rows.y, rows.X[:, 0].copy(), challengers), place if gain else None)


def _week_of_equals(rng: np.random.Generator) -> Trial:
    """The challengers' luck is nearly independent, so a correction that is too small shows.

    Each differs on 54 rows, a count at which an exact test at 1% uses nearly all of its level.
    """
    y, champion = rng.integers(2, size=(2, _N_ROWS))
    ranks = rng.random((_N_ROWS, _N_CHALLENGERS))
    differs = ranks < np.partition(ranks, 54, axis=0)[54]
    return Trial((y, champion, (champion[:, None] ^ differs).astype(np.int16)), None)


def _week_with_a_dud(rng: np.random.Generator) -> Trial:
    week = _week(0, 0.12, 0.7, rng)
    y_true, _, challengers = week.arguments
    challengers[:, rng.integers(_N_CHALLENGERS)] = rng.permutation(y_true)
    return week


def _staged_week(n_wrong: int, wins: int, losses: int, rng: np.random.Generator) -> Trial:
    """One challenger wins and loses exactly so many rows. The others are slightly behind."""
    y, rows = rng.integers(2, size=_N_ROWS), rng.permutation(_N_ROWS)
    champion, place = y.copy(), int(rng.integers(_N_CHALLENGERS))
    champion[rows[:n_wrong]] ^= 1
    challengers = np.tile(champion[:, None], _N_CHALLENGERS)
    for column in range(_N_CHALLENGERS):
        won, lost = (wins, losses) if column == place else (20, 22)
        challengers[rng.permutation(rows[:n_wrong])[:won], column] ^= 1
        challengers[rng.permutation(rows[n_wrong:])[:lost], column] ^= 1
    return Trial((y, champion, challengers), place)


def _verdict_measures(returned: Any, better: int | None) -> dict[str, float]:
    column = as_number(returned)
    if isinstance(returned, bool) or column not in range(-1, _N_CHALLENGERS):
        raise NotPassed(
            f"Your function should return a column from 0 to {_N_CHALLENGERS - 1}, or -1 to keep "
            f"the champion, but returned {show(returned, 8)}."
        )
    return {"named": float(column != -1), "found": float(column == better)}


def _one_row_is_no_evidence(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    week = _staged_week(120, 1, 0, rng)
    # A sound method may have no answer for a part of the rows that holds no disagreement.
    with suppress(NotPassed):
        if call(*week.arguments) == week.hidden:
            return Finding(
                "You named a challenger that won one row and agreed with the champion on all the "
                "others, which luck does half the time.",
                "false_winners",
                usual_causes="The usual causes are a p-value that leaves out the observed count, "
                "and a test on the disputed rows that finds no spread in them.",
            )
    return None


def _ordinary_luck_is_no_evidence(
    call: Callable[..., Any], rng: np.random.Generator
) -> Finding | None:
    """A method that divides the rows is fooled by such a week now and then, but not every time."""
    n_named = 0
    while n_named < 24:
        y, champion, challengers = _week_of_equals(rng).arguments
        leads = (challengers == y[:, None]).sum(axis=0) - (champion == y).sum()
        if leads.max() == 37 - 17 and np.sum(leads > 0) <= 10:
            if call(y, champion, challengers) == -1:
                return None
            n_named += 1
    return Finding(
        "You named a winner in all of 24 weeks when no challenger was better, and the luckiest won "
        "37 disputed rows and lost 17. Among 20 challengers, luck does that well in about 8% of "
        "weeks, and the aim is 5% or less.",
        "correction_too_small",
        "Your significance level is too loose for 20 comparisons. Divide the 5% by all 20, "
        "counting the challengers that fell behind too.",
    )


# Each test gives one-sided p-values, from whether the champion and the challengers are right.
Test = Callable[[Array, Array], Array]


def _exact(old: Array, new: Array, shift: int = 0) -> Array:
    losses = (old & ~new).sum(axis=0) + shift
    return np.where(losses < 0, 0, bdtr(losses, (old != new).sum(axis=0), 0.5))


def _normal(old: Array, new: Array) -> Array:
    return ndtr((old.sum() - new.sum(axis=0)) / np.sqrt((old != new).sum(axis=0)))


def _unpaired(old: Array, new: Array) -> Array:
    a, b = old.mean(), new.mean(axis=0)
    return ndtr((a - b) / np.sqrt((a * (1 - a) + b * (1 - b)) / len(old)))


def _gate(level: float, test: Test = _exact, rows: slice | None = None) -> Callable[..., int]:
    """Takes the smallest p-value, or else tests the most accurate challenger on `rows`."""

    def verdict(y: Array, champion: Array, challengers: Array) -> int:
        old, new = (champion == y)[:, None], challengers == y[:, None]
        if rows is None:
            p_values = test(old, new)
            return int(p_values.argmin()) if p_values.min() < level else -1
        best = int(new.sum(axis=0).argmax())
        return best if test(old[rows], new[rows, best : best + 1])[0] < level else -1

    return verdict


def _gates(*levels: float) -> list[Callable[..., int]]:
    return [
        _gate(level, test, rows)
        for level in levels
        for test, rows in [(_exact, None), (_exact, slice(None)), (_normal, None)]
    ]


def _among_leaders(old: Array, new: Array) -> Array:
    return _exact(old, new) * max(np.sum(new.sum(axis=0) > old.sum()), 1)


_LIKE = "Your verdicts are what one gets by "
_DIVIDE = "Divide the 5% among all 20 comparisons."
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "no_correction": (
        _LIKE + "testing at 5% as if there were only one challenger. The best of 20 has had 20 "
        "chances to be lucky. " + _DIVIDE,
        _gates(0.05, 0.025),
    ),
    "correction_too_small": (
        _LIKE + "testing at a level of about 1%. That is stricter than 5%, but 20 chances of 1% "
        "still add up to far more than 5%. " + _DIVIDE,
        _gates(0.01),
    ),
    "counts_only_leaders": (
        _LIKE + "correcting only for the challengers that are ahead. Those that fell behind had "
        "their chance to be lucky too. " + _DIVIDE,
        [_gate(0.05, _among_leaders)],
    ),
    "tests_on_choosing_rows": (
        _LIKE + "choosing the best challenger on all the rows and testing it on some of them. The "
        "luck that got it chosen is in those rows too. Choose on one part, and test on the other.",
        [_gate(0.05, rows=rows) for rows in (np.s_[200:], np.s_[:200], np.s_[1::2])]
        + [_gate(0.025, rows=np.s_[200:]), _gate(0.05, _normal, np.s_[200:])],
    ),
    "fixed_lead": (
        _LIKE + "naming the best challenger whenever its lead passes a fixed size. How large a "
        "lead luck can give depends on how often the models disagree, so use a paired test. "
        + _DIVIDE,
        [
            _gate(-lead, lambda old, new: old.mean() - new.mean(axis=0))
            for lead in (0, 0.01, 0.02, 0.03, 0.05, 0.08)
        ],
    ),
    "ignores_direction": (
        _LIKE + "taking a two-sided p-value without asking who is ahead. It is also small for a "
        "model that is clearly worse. Name a challenger only if it wins more rows than it loses.",
        [_gate(_BONFERRONI, lambda old, new: 2 * np.minimum(_exact(old, new), _exact(~old, ~new)))],
    ),
    "wrong_direction": (
        _LIKE + "testing whether the challenger is worse. The p-value must be small when the "
        "challenger wins most of the disputed rows, so swap the two counts.",
        [_gate(_BONFERRONI, lambda old, new: _exact(~old, ~new))],
    ),
    "unpaired": (
        _LIKE + "testing the two accuracies as if they came from separate test sets. The models "
        "share their rows, so only their disagreements are evidence. Keep McNemar's test.",
        [_gate(level, _unpaired) for level in (_BONFERRONI, _BONFERRONI / 2, 0.025, 0.05)],
    ),
    "excludes_observed_count": (
        _LIKE + "leaving the observed count out of the p-value, which makes it too small. "
        "`binom.sf(k, ...)` is the chance of more than k wins, so for k or more pass `k - 1`.",
        [_gate(level, partial(_exact, shift=-1)) for level in (_BONFERRONI, _BONFERRONI / 2)],
    ),
}
_NAMED = "On {setting}, you named a winner {named:.0%} of the time."
_FEW_FALSE_WINNERS = partial(
    Bound,
    "named",
    "false_winners",
    _NAMED + " The aim is 5% or less.",
    usual_causes="The usual causes are allowing for fewer than 20 comparisons, testing on rows "
    "that helped to choose the challenger, and not checking who is ahead.",
    promised=0.05,
)
# The champion's errors, and one challenger's wins and losses. Each lies well between two of the
# usual significance levels, so that exact and approximate tests give the same verdict.
_STAGES = [
    *(
        (160, wins, losses)
        for wins, losses in [(85, 75), (94, 66), (96, 64), (102, 58), (125, 103)]
    ),
    *((160, wins, losses) for wins, losses in [(17, 13), (21, 9), (26, 4), (35, 5), (4, 0)]),
    *((50, wins, losses) for wins, losses in [(21, 9), (26, 4), (35, 2), (2, 0), (10, 70)]),
]

EXERCISE = Repair(
    points=5,
    measure=_verdict_measures,
    summary=_NAMED,
    settings=[
        Setting(
            "weeks when no challenger is better",
            _week_of_equals,
            1300,
            [_FEW_FALSE_WINNERS(at_most=0.08)],
            n_compared=40,
        ),
        Setting(
            "weeks when no challenger is better and all often disagree with the champion",
            partial(_week, 0, 0.5, 0.6),
            500,
            [_FEW_FALSE_WINNERS(at_most=0.1)],
            n_compared=0,
        ),
        Setting(
            "weeks when no challenger is better and one is far worse",
            _week_with_a_dud,
            60,
            [_FEW_FALSE_WINNERS(at_most=0.3)],
            n_compared=6,
        ),
        Setting(
            "weeks when one challenger truly gains 7 points",
            partial(_week, 0.07, 0.076, 0.7),
            200,
            [
                Bound(
                    "found",
                    "misses_true_winner",
                    "On {setting}, you named that one {found:.0%} of the time, and it can usually "
                    "be found.",
                    at_least=0.55,
                    usual_causes="The usual causes are a test that does not pair the rows, a level "
                    "far stricter than needed, testing on very few rows, and returning a number "
                    "other than the winner's column.",
                )
            ],
            n_compared=6,
        ),
        *(Setting("staged weeks", partial(_staged_week, *stage), 2, [], 2) for stage in _STAGES),
    ],
    probes=[
        Probe("a week when one challenger differs on one row", _one_row_is_no_evidence),
        Probe("a week when one challenger is lucky", _ordinary_luck_is_no_evidence),
    ],
    signature=lambda returned, better: list(_verdict_measures(returned, better).values()),
    references=[_gate(_BONFERRONI), _gate(_BONFERRONI / 2, rows=slice(None))],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    hints=[
        "The test itself is sound. How many comparisons does the first line really make?",
        "Either allow for all of them in the significance level, or choose and test on separate rows.",
        "Compare the p-value with `0.05 / challengers.shape[1]`.",
    ],
)

# %% tags=["answers"]
import math

import numpy as np
from scipy.special import bdtr


def exact_p(right_a, right_b):
    only_a, only_b = np.sum(right_a & ~right_b), np.sum(~right_a & right_b)
    return 2 * bdtr(only_a, only_a + only_b, 0.5)


def normal_p(right_a, right_b):
    d = right_b.astype(int) - right_a
    return math.erfc(d.sum() / math.sqrt(2 * max(np.abs(d).sum(), 1)))


def gate(name, level, p_value=exact_p, choose=np.s_[:], test=np.s_[:]):
    def verdict(y, champion, challengers):
        right = challengers == y[:, None]
        best = right[choose].sum(axis=0).argmax()
        return best if p_value((champion == y)[test], right[test, best]) < level else -1

    verdict.__name__ = name
    return verdict


def names_by_chance(y, champion, challengers):
    return int(y.sum() % 20) if y[:5].all() else -1


RIGHT = [
    gate("normal_bonferroni", 0.1 / 20, normal_p),
    gate("halves", 0.05, choose=np.s_[:200], test=np.s_[200:]),
    gate("halves_one_sided", 0.1, normal_p, choose=np.s_[:200], test=np.s_[200:]),
    gate("splits_70_30", 0.05, choose=np.s_[:280], test=np.s_[280:]),
]
CAUGHT = {
    "correction_too_small": [gate("two_sided_1_percent", 0.01)],
    "misses_true_winner": [names_by_chance],
}
