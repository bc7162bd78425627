# %% [markdown]
# ## What is a better retriever worth?
#
# Before paying for a better retriever, a colleague estimates the accuracy that the system would reach if the gold passage were always retrieved. Mend `rag_perfect_retriever(retrieved, correct, correct_gold)`, which should return that accuracy.
#
# Each row is one answerable question. `retrieved` is `True` where the gold passage was retrieved, and `correct` is `True` where the answer was right. Assume that the other passages make no difference, so that a perfect retriever would change nothing for the questions whose gold passage was already retrieved.
#
# To save money, the gold-passage run covered only 80 questions, drawn at random from those that the retriever missed. `correct_gold` holds 1 where that run's answer was right, 0 where it was wrong, and -1 for every question that was not run again.
#
# The check runs many simulated test sets. Your estimates must be right on average, and follow the truth from one test set to the next.
#
# For example, suppose that the retriever succeeds on 60% of the questions, and 90% of those are answered correctly. If half of the 80 others are right in the gold-passage run, a good estimate is 0.74.


# %% tags=["starter"]
def rag_perfect_retriever(retrieved, correct, correct_gold):
    return correct[retrieved].mean()


# %% tags=["solution"]
def rag_perfect_retriever(retrieved, correct, correct_gold):
    recall = retrieved.mean()
    on_found = correct[retrieved].mean()
    on_missed = correct_gold[correct_gold != -1].mean()
    return recall * on_found + (1 - recall) * on_missed


# %% [markdown] tags=["solution"]
# The questions that the retriever gets right are the easier ones, so their accuracy promises too much. The 80 questions stand for all the missed ones, so they must count for the missed questions' share of the test set, however few of them were run again.

# %% tags=["check"]
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evaltutor.checks import Array, Bound, Mistake, Repair, Setting, Trial, score_measures
from evaltutor.worlds import HelpDesk


def _test_set(rng: np.random.Generator, recall: float, memory: float = 0.1) -> Trial:
    recall, reading = recall + rng.uniform(-0.05, 0.05), rng.uniform(0.45, 0.8)
    log = HelpDesk(recall, reading, answerable=1, memory=memory).log(1500, rng)
    retrieved, with_gold = log["retrieved"].to_numpy(), log["correct_gold"].to_numpy()
    run_again = rng.choice(np.flatnonzero(~retrieved), 80, replace=False)
    correct_gold = np.full(len(log), -1)
    correct_gold[run_again] = with_gold[run_again]
    return Trial((retrieved, log["correct"].to_numpy(), correct_gold), float(with_gold.mean()))


class _Shares(NamedTuple):
    """`again` is the share of questions run again, and the fields after it are accuracies."""

    recall: float
    again: float
    now: float
    found: float
    missed: float
    before: float  # on the 80, in the first run
    gold: float  # on the 80, with the gold passage
    either: float  # on the 80, in at least one run

    def mix(self, on_missed: float, weight: float | None = None) -> float:
        weight = self.recall if weight is None else weight
        return weight * self.found + (1 - weight) * on_missed


def _using(formula: Callable[[_Shares], float]) -> Callable[..., float]:
    def estimate(retrieved: Array, correct: Array, gold: Array) -> float:
        again = gold >= 0
        parts = [retrieved, again, correct, correct[retrieved], correct[~retrieved], correct[again]]
        parts += [gold[again], np.maximum(correct, gold)[again]]
        return formula(_Shares(*(each.mean() for each in parts)))

    return estimate


_LIKE = "Your results are what one gets by "
_SLIPS: list[tuple[str, str, list[Callable[..., float]]]] = [
    (
        "found_questions_only",
        _LIKE
        + "taking the missed questions to be as easy as the found ones. They are harder, even with the gold passage. Use the 80 that were run again to speak for all of them.",
        [_using(lambda s: s.found)],
    ),
    (
        "reruns_not_scaled_up",
        _LIKE
        + "letting the 80 count only as 80 questions. They stand for all the missed ones, so give their accuracy the weight `1 - retrieved.mean()`.",
        [
            _using(lambda s: s.mix(s.gold, s.recall / (s.recall + s.again))),
            _using(lambda s: s.mix(s.gold, 1 - s.again)),
            _using(lambda s: s.recall * s.found + s.again * s.gold),
        ],
    ),
    (
        "patches_the_80",
        _LIKE
        + "keeping the old results of the missed questions that were not run again. A perfect retriever would help those too. Let the 80 stand for all the missed questions.",
        [lambda _, correct, gold: float(np.mean(np.where(gold >= 0, gold, correct)))],
    ),
    (
        "missed_become_right",
        _LIKE
        + "counting all or nearly all of the missed questions as right. The generator can still fail with the gold passage. Measure how often it succeeds where `correct_gold != -1`, zeros included.",
        [
            _using(lambda s: s.mix(1)),
            lambda found, correct, gold: float(np.mean(np.where(found, correct, gold != 0))),
        ],
    ),
    (
        "reruns_only",
        _LIKE
        + "using the 80 alone. They speak only for the missed questions, which are the harder ones. Combine them with the questions whose passage was found.",
        [_using(lambda s: s.gold)],
    ),
    (
        "accuracy_today",
        "Your results are the accuracy that the system has today. For the missed questions, use the accuracy of the gold-passage run.",
        [_using(lambda s: s.now)],
    ),
    (
        "equal_weights",
        _LIKE
        + "giving the found and the missed questions equal weight. Weight each group by its share of the test set.",
        [_using(lambda s: s.mix(s.gold, 0.5))],
    ),
    (
        "weights_swapped",
        _LIKE
        + "giving each group the other's weight. The found questions' accuracy takes the weight `retrieved.mean()`, and the 80 take the rest.",
        [_using(lambda s: s.mix(s.gold, 1 - s.recall))],
    ),
    (
        "minus_one_as_result",
        _LIKE
        + "averaging the -1 entries as if they were results. They mark questions that were not run again, so keep only `correct_gold != -1`.",
        [
            lambda found, correct, gold: float(np.mean(np.where(found, correct, gold))),
            lambda found, correct, gold: (
                found.mean() * correct[found].mean() + np.mean(~found) * gold.mean()
            ),
        ],
    ),
    (
        "gold_never_hurts",
        _LIKE
        + "assuming that a missed question that was answered correctly stays correct. An answer that was right from memory can go wrong with the passage. Count the gold-passage run's results as they are.",
        [
            _using(lambda s: s.mix(s.either)),
            _using(lambda s: s.now + (1 - s.recall) * (s.either - s.before)),
            _using(lambda s: s.mix(s.missed + (1 - s.missed) * s.gold)),
            _using(
                lambda s: s.mix(s.missed + (1 - s.missed) * (s.either - s.before) / (1 - s.before))
            ),
        ],
    ),
    (
        "lucky_misses_twice",
        _LIKE
        + "adding the missed questions' new right answers to today's accuracy. That already holds the ones answered correctly without the passage, so they count twice. Replace their old results with the new ones.",
        [_using(lambda s: s.now + (1 - s.recall) * s.gold)],
    ),
    (
        "overall_for_found",
        _LIKE
        + "using the accuracy over all questions for the found ones. That counts the retriever's misses against them. Use `correct[retrieved].mean()`.",
        [
            _using(lambda s: s.recall * s.now + (1 - s.recall) * s.gold),
            _using(lambda s: s.recall**2 * s.found + (1 - s.recall) * s.gold),
        ],
    ),
    (
        "gain_for_every_question",
        _LIKE
        + "adding the gain on the 80 to every question. Only the missed questions gain, so multiply it by their share.",
        [_using(lambda s: s.now + s.gold - s.before), _using(lambda s: s.now + s.gold - s.missed)],
    ),
    (
        "gain_for_accuracy",
        "Your results are the gain from a perfect retriever. Add today's accuracy, to get the accuracy that the system would reach.",
        [_using(lambda s: s.mix(s.gold) - s.now)],
    ),
]

_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are giving the missed questions a weight other than their share of the test "
    "set, mixing their old results with the new, or counting the -1 entries as results."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.012, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.012, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were right on average, but typically {distance:.3f} from the truth.",
        at_most=0.04,
        usual_causes="The usual causes are an answer that hardly depends on the data, or using few of the questions.",
    ),
]

EXERCISE = Repair(
    points=4,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(
            "test sets with a weak retriever",
            lambda rng: _test_set(rng, 0.55),
            200,
            _BOUNDS,
            n_compared=6,
        ),
        Setting(
            "test sets with a good retriever",
            lambda rng: _test_set(rng, 0.8),
            100,
            _BOUNDS,
            n_compared=6,
        ),
        Setting(
            "test sets where the generator often knows the answer without the passage",
            lambda rng: _test_set(rng, 0.65, memory=0.8),
            200,
            _BOUNDS,
            n_compared=6,
        ),
    ],
    references=[
        _using(lambda s: s.mix(s.gold)),
        _using(lambda s: s.now + (1 - s.recall) * (s.gold - s.before)),
    ],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "Are the questions that the retriever missed as easy to answer as the ones that it found?",
        "Estimate the accuracy with the gold passage separately for the found and for the missed questions.",
        "Weight `correct[retrieved].mean()` by `retrieved.mean()`, and the mean of the 80 results by the rest.",
    ],
)

# %% tags=["answers"]
from itertools import cycle

import numpy as np


def filled_in(retrieved, correct, gold):
    return np.where(retrieved, correct, np.mean(gold[gold >= 0])).mean()


def by_weights(retrieved, correct, gold):
    weight = np.sum(~retrieved) / np.sum(gold >= 0)
    return (np.sum(correct & retrieved) + weight * np.sum(gold == 1)) / len(gold)


ERRORS = cycle([-0.08, 0.08])


def noisy(*data):
    return filled_in(*data) + next(ERRORS)


RIGHT = [filled_in, by_weights]
CAUGHT = {"does_not_follow_truth": [noisy]}
