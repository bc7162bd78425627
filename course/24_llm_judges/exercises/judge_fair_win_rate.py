# %% [markdown]
# ## A protocol that favours neither position
#
# A colleague had a judge compare two systems on 600 questions, always in the same order. On hearing of position bias, they ran a random sample of at least 120 of the questions in the other order too, and pooled all the verdicts. Mend `judge_fair_win_rate(question, new_first, first_won)`. It should estimate the new system's win rate under the full protocol: every question judged in both orders, with a flipped verdict counted as half a win.
#
# Each row is one verdict, and the rows are shuffled. `question` holds the question's number, `new_first` is `True` where the new answer was shown first, and `first_won` is `True` where the judge picked the answer shown first. Either order may be the common one. You may not need every argument.
#
# The check runs many simulated logs. Your estimates must be right on average, and follow the truth from one log to the next.
#
# For example, if the new system wins 70% of 600 verdicts when first and 10% of 150 when second, a good estimate is 0.40.


# %% tags=["starter"]
def judge_fair_win_rate(question, new_first, first_won):
    new_won = first_won == new_first
    return new_won.mean()


# %% tags=["solution"]
def judge_fair_win_rate(question, new_first, first_won):
    new_won = first_won == new_first
    return (new_won[new_first].mean() + new_won[~new_first].mean()) / 2


# %% [markdown] tags=["solution"]
# The two orders must count equally, however many verdicts each has. Using only the questions judged both ways is honest too, though it wastes verdicts. Dropping the flipped verdicts measures something else, the win rate on clear cases, which lies further from a half.

# %% tags=["check"]
from collections.abc import Callable

import numpy as np

from evaltutor.checks import Array, Bound, Mistake, Repair, Setting, Trial, score_measures
from evaltutor.worlds import JudgedAnswers


def _log_of_verdicts(
    rng: np.random.Generator, usual: int, rate: float, n_swapped: int = 120, lean: int = 1
) -> Trial:
    """`usual` is the column of the order in which every question was judged."""
    world = JudgedAnswers(rate + rng.uniform(-0.2, 0.2), lean * rng.uniform(0.7, 1.1), 0, 0)
    new_won = world.sample(600, rng).X
    swapped = rng.permutation(600)[: n_swapped + rng.integers(80)]
    question = np.append(np.arange(600), swapped)
    column = np.append(np.full(600, usual), np.full(len(swapped), 1 - usual))
    new_first = column == 0
    first_won = new_won[question, column] == new_first
    order = rng.permutation(len(question))
    return Trial((question[order], new_first[order], first_won[order]), float(new_won.mean()))


def _by_order(combine: Callable[[float, float, float], float]) -> Callable[..., float]:
    """`combine` takes the win rates when first and when second, and the share shown first."""
    return lambda _, first, won: combine(won[first].mean(), 1 - won[~first].mean(), first.mean())


def _by_question(summarise: Callable[[Array, Array], float]) -> Callable[..., float]:
    """`summarise` takes each question's share of wins, and whether it was judged twice."""

    def estimate(question: Array, new_first: Array, first_won: Array) -> float:
        counts = np.bincount(question.astype(np.intp))
        wins = np.bincount(question.astype(np.intp), new_first == first_won)
        return summarise(wins / counts, counts == 2)

    return estimate


def _fixed_weight(weight: int) -> Callable[..., float]:
    return _by_order(
        lambda a, b, s: np.average(
            [a, b], weights=[s, weight * (1 - s)] if s > 0.5 else [weight * s, 1 - s]
        )
    )


_LIKE = "Your results are what one gets by "
_SLIPS: list[tuple[str, str, list[Callable[..., float]]]] = [
    (
        "pools_verdicts",
        _LIKE
        + "pooling all the verdicts. The common order then counts for more, so its position bias stays in. Give the two orders equal weight.",
        [_by_order(lambda a, b, s: s * a + (1 - s) * b)],
    ),
    (
        "averages_by_question",
        _LIKE
        + "giving every question one score. A question that was judged only once keeps its position bias, and these were all judged in the same order. Give the two orders equal weight.",
        [_by_question(lambda wins, _: wins.mean())],
    ),
    (
        "uses_one_order",
        _LIKE
        + "using the verdicts of one order only, which keeps all of the position bias. Average the win rates of both orders.",
        [
            _by_order(lambda a, b, s: a),
            _by_order(lambda a, b, s: b),
            _by_order(lambda a, b, s: a if s > 0.5 else b),
            _by_order(lambda a, b, s: b if s > 0.5 else a),
        ],
    ),
    (
        "first_taken_for_new",
        _LIKE
        + "counting a win for the first answer as a win for the new system. Where the old answer came first, it is a loss. The new system won where `first_won == new_first`.",
        [
            _by_order(lambda a, b, s: (a + 1 - b) / 2),
            _by_order(lambda a, b, s: s * a + (1 - s) * (1 - b)),
        ],
    ),
    (
        "old_systems_rate",
        "Your results are the old system's win rate. The new system won where `first_won == new_first`.",
        [_by_order(lambda a, b, s: 1 - (a + b) / 2)],
    ),
    (
        "drops_flips",
        _LIKE
        + "dropping the questions whose verdict flipped. That gives the win rate on clear cases, which lies further from a half. Count a flip as half a win.",
        [
            _by_question(lambda wins, twice: wins[twice & (wins != 0.5)].mean()),
            _by_question(lambda wins, _: wins[wins != 0.5].mean()),
        ],
    ),
    (
        "flips_are_losses",
        _LIKE
        + "counting a flipped verdict as a loss. The new system won one of its two verdicts, so count it as half a win.",
        [_by_question(lambda wins, twice: np.mean(wins[twice] == 1))],
    ),
    (
        "flips_are_wins",
        _LIKE
        + "counting a flipped verdict as a whole win. The new system won only one of its two verdicts, so count it as half a win.",
        [_by_question(lambda wins, twice: np.mean(wins[twice] > 0))],
    ),
    (
        "single_verdicts_are_ties",
        _LIKE
        + "counting a question that was judged only once as a tie. That pulls the estimate towards a half. A verdict that is missing is not a flip, so find each order's win rate from the verdicts that it has.",
        [_by_question(lambda wins, twice: np.where(twice, wins, 0.5).mean())],
    ),
    (
        "assumes_the_common_order",
        _LIKE
        + "assuming that you know which order was run on every question. Either order may be the common one, so divide each order's wins by its own number of verdicts.",
        [
            # Only one order's verdicts are weighted up to the number of questions.
            _by_order(lambda a, b, s: np.average([a, b], weights=[s, max(s, 1 - s)])),
            _by_order(lambda a, b, s: np.average([a, b], weights=[max(s, 1 - s), 1 - s])),
            _by_order(lambda a, b, s: (a * s / max(s, 1 - s) + b) / 2),
            _by_order(lambda a, b, s: (a + b * (1 - s) / max(s, 1 - s)) / 2),
        ],
    ),
    (
        "missing_verdicts_are_losses",
        _LIKE
        + "dividing the wins by two verdicts for every question. That counts each verdict that was never run as a loss. Divide each order's wins by its own number of verdicts.",
        [_by_order(lambda a, b, s: (s * a + (1 - s) * b) / (2 * max(s, 1 - s)))],
    ),
    (
        "fixed_weight",
        _LIKE
        + "multiplying the rare order's verdicts by a fixed weight. The number of swapped questions varies, so work out the weights from the log, or average the two orders' win rates.",
        [_fixed_weight(4), _fixed_weight(5)],
    ),
    (
        "overweights_rare_order",
        _LIKE
        + "giving the rare order's win rate the larger weight. That swaps one position bias for the other. A rate already allows for its number of verdicts, so give the two rates equal weight.",
        [_by_order(lambda a, b, s: (1 - s) * a + s * b)],
    ),
    (
        "corrects_pooled_rate",
        _LIKE
        + "taking a whole position bias off the pooled win rate. Pooling has already cancelled part of that bias, and which way the rest leans depends on the common order. Average the two orders' win rates.",
        [
            _by_order(lambda a, b, s: s * a + (1 - s) * b - (a - b) / 2),
            _by_order(lambda a, b, s: s * a + (1 - s) * b - np.sign(s - 0.5) * (a - b) / 2),
            lambda _, first, won: np.mean(first == won) - won.mean() + 0.5,
        ],
    ),
    (
        "assumes_first_is_favoured",
        _LIKE
        + "dropping the sign of the position bias. Some judges favour the answer shown second. The plain average of the two orders' win rates suits both kinds.",
        [
            _by_order(lambda a, b, s: a - abs(a - b) / 2),
            _by_order(lambda a, b, s: a - abs(a - b) / 2 if s > 0.5 else b + abs(a - b) / 2),
        ],
    ),
    (
        "not_the_plain_average",
        _LIKE
        + "combining the two orders through a product or their log-odds. The protocol counts each verdict as half of a question, so it takes the plain average of the two win rates.",
        [
            _by_order(lambda a, b, s: np.sqrt(a * b)),
            _by_order(
                lambda a, b, s: np.sqrt(a * b) / (np.sqrt(a * b) + np.sqrt((1 - a) * (1 - b)))
            ),
        ],
    ),
]

_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are letting one order count for more, mixing up the first "
    "answer with the new one, or not counting a flipped verdict as half a win."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.01, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.01, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were right on average, but typically {distance:.3f} from the truth.",
        at_most=0.04,
        usual_causes="The usual causes are an answer that hardly depends on the verdicts, or using few of them.",
    ),
]

EXERCISE = Repair(
    points=5,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(
            "logs that mostly show the new answer first",
            lambda rng: _log_of_verdicts(rng, 0, 0.3),
            300,
            _BOUNDS,
            n_compared=8,
        ),
        Setting(
            "logs that mostly show the old answer first",
            lambda rng: _log_of_verdicts(rng, 1, 0.7),
            300,
            _BOUNDS,
            n_compared=8,
        ),
        Setting(
            "logs with many swapped questions and a judge that favours the second answer",
            lambda rng: _log_of_verdicts(rng, 0, 0.7, n_swapped=320, lean=-1),
            200,
            _BOUNDS,
            n_compared=8,
        ),
    ],
    references=[
        _by_order(lambda a, b, s: (a + b) / 2),
        _by_question(lambda wins, twice: wins[twice].mean()),
    ],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "In the starter, how much does each of the two orders count?",
        "Find the new system's win rate in each order separately.",
        "Average `new_won[new_first].mean()` and `new_won[~new_first].mean()`.",
    ],
)

# %% tags=["answers"]
from itertools import cycle

import numpy as np
import pandas as pd


def by_order(question, new_first, first_won):
    return pd.Series(new_first == first_won).groupby(new_first).mean().mean()


def weighted_verdicts(question, new_first, first_won):
    share = new_first.mean()
    return np.average(new_first == first_won, weights=np.where(new_first, 1 - share, share))


ERRORS = cycle([-0.08, 0.08])


def noisy(*data):
    return by_order(*data) + next(ERRORS)


RIGHT = [by_order, weighted_verdicts]
CAUGHT = {
    "too_high": [lambda *log: by_order(*log) + 0.03],
    "does_not_follow_truth": [noisy],
}
