# %% [markdown]
# ## An error bar for a rare fault
#
# A factory wants to know what share of cracked parts its camera catches. Write `rare_recall_interval(y_true, y_pred)`, which returns a 95% interval for the true recall. Both arrays hold 0s and 1s, with 1 for cracked. The rows are independent, and there is at least one positive.
#
# The check tries your function on many simulated test sets, some with very few positives. Your intervals must hold the truth about as often as they promise, without being needlessly wide: with hundreds of positives, their width should be close to that of the usual methods. Any method that manages this passes.
#
# For example, if the camera catches 9 of the 10 cracked parts among 300, one good answer is about `(0.60, 0.98)`.


# %%
def rare_recall_interval(y_true, y_pred):
    ### BEGIN SOLUTION
    caught = y_pred[y_true == 1]
    return wilson_interval(caught.sum(), len(caught), 0.95)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# There are two decisions here. The $n$ is the number of positives, and the method must survive a test set with no miss, which rules out Wald and the plain bootstrap. The exact interval, `binomtest(k, n).proportion_ci()`, passes too.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import bdtr, betaincinv, ndtri

from evaltutor.checks import COVERAGE, Array, Bound, Estimate, Mistake, Setting, Trial
from evaltutor.stats.intervals import wilson_ends
from evaltutor.worlds import UnevenPeople

from ._shared import (
    NINETY,
    NINETY_NINE,
    ONE_STANDARD_ERROR,
    against_needed_width,
    centre_and_width,
    covers,
    not_too_wide,
    wide_enough,
)


def _parts(
    positives: tuple[int, int], recalls: tuple[float, float], n_trials: int, *bounds: Bound
) -> Setting:
    def draw(rng: np.random.Generator) -> Trial:
        n_positive, recall = int(rng.integers(*positives, endpoint=True)), rng.uniform(*recalls)
        world, n_rows = UnevenPeople(recall, alike=0, rows_each=1), max(600, 5 * n_positive)
        y_true = rng.permutation((np.arange(n_rows) < n_positive).astype(int))
        y_pred = (rng.random(n_rows) < 0.04).astype(int)
        y_pred[y_true == 1], _ = world.outcomes(n_positive, rng)
        return Trial((y_true, y_pred), (recall, world.true_standard_error(n_positive)))

    description = "test sets with {} to {} positives and a recall of {:g} to {:g}"
    return Setting(description.format(*positives, *recalls), draw, n_trials, bounds, n_compared=12)


# Each method takes the share, n, and the chance to leave out on each side.
def _wilson(share: float, n: int, tail: float) -> Any:
    return wilson_ends(share, n, -ndtri(tail))


def _exact(share: float, n: int, tail: float, prior: float = 0) -> Any:
    hits, misses = share * n, (1 - share) * n
    low = betaincinv(hits + prior, misses + 1 - prior, tail) if hits else 0
    return low, betaincinv(hits + 1 - prior, misses + prior, 1 - tail) if misses else 1


def _wald(share: float, n: int, tail: float, limits: tuple[float, float] = (0, 1)) -> Any:
    return np.clip(share + ndtri([tail, 1 - tail]) * np.sqrt(share * (1 - share) / n), *limits)


def _bootstrap(share: float, n: int, tail: float) -> Any:
    return np.searchsorted(bdtr(np.arange(n + 1), n, share), [tail, 1 - tail]) / n


def _off_centre(share: float, n: int, tail: float) -> Any:
    low, high = _wilson(share, n, tail)
    return np.clip([share - (high - low) / 2, share + (high - low) / 2], 0, 1)


def _add_two_of_each(share: float, n: int, tail: float) -> Any:
    z = ndtri(tail)
    return _wald((share * n + z**2 / 2) / (n + z**2), n + z**2, tail)


_SOUND = (_wilson, _exact, partial(_exact, prior=0.5), _add_two_of_each)


def _interval(
    method: Callable[..., Any], share: str = "recall", n: str = "", tail: float = 0.025
) -> Callable[..., Any]:
    """`share` and `n` each name the list of outcomes that they are taken from."""

    def answer(y_true: Array, y_pred: Array) -> Any:
        caught = y_pred[y_true == 1]
        outcomes = {
            "recall": caught,
            "misses": 1 - caught,
            "catches": caught[caught == 1],
            "precision": y_true[y_pred == 1],
            "accuracy": y_true == y_pred,
            "specificity": 1 - y_pred[y_true == 0],
            "caught_of_all": y_true * y_pred,
        }
        return method(outcomes[share].mean(), max(len(outcomes[n or share]), 1), tail)

    return answer


def _slip(name: str, explanation: str, n_methods: int = 2, **options: Any) -> list[Mistake]:
    return [Mistake(_interval(each, **options), explanation, name) for each in _SOUND[:n_methods]]


def _other_share(share: str, meaning: str) -> list[Mistake]:
    explanation = (
        f"Your intervals are for {meaning}. Recall is the share of the cracked parts that were "
        "flagged, so count the 1s in `y_pred[y_true == 1]`, and take its length as n."
    )
    return _slip(f"interval_for_{share}", explanation, 1, share=share)


_WRONG_N = (
    "Your intervals are what one gets with n as the number of {}. Recall is measured on the cracked "
    "parts alone, caught or not, so n is `np.sum(y_true == 1)`."
)
_NO_WIDTH = (
    "Your intervals are what one gets from {}. With few positives that is too narrow, and when "
    "none was missed it has no width at all. Use the Wilson or the exact interval."
)
_WALD = _NO_WIDTH.format("the Wald formula, the recall plus or minus 1.96 standard errors")
_MISTAKES = [
    Mistake(_interval(_wald), _WALD, "no_width_without_a_miss"),
    Mistake(_interval(partial(_wald, limits=(-1, 2))), _WALD, "no_width_without_a_miss"),
    Mistake(
        _interval(_bootstrap),
        _NO_WIDTH.format(
            "the plain bootstrap, or another method that takes the measured recall as true"
        ),
        "no_width_without_a_miss",
    ),
    Mistake(
        _interval(_off_centre),
        "Your intervals have the width of Wilson's, but are centred on the measured recall. With "
        "few positives, Wilson's centre lies well towards 0.5, and the interval needs that shift.",
        "centred_on_the_estimate",
    ),
    *_slip("ninety_percent", NINETY, 4, tail=0.05),
    *_slip("ninety_nine_percent", NINETY_NINE, 4, tail=0.005),
    *_slip("one_standard_error", ONE_STANDARD_ERROR, tail=0.16),
    *_slip("n_counts_all_rows", _WRONG_N.format("all rows"), n="accuracy"),
    *_slip("n_counts_flagged_rows", _WRONG_N.format("flagged parts"), n="precision"),
    *_slip("n_counts_catches", _WRONG_N.format("cracks caught"), n="catches"),
    *_other_share("precision", "precision, the share of the flagged parts that are cracked"),
    *_other_share("accuracy", "accuracy, the share of all parts that were judged rightly"),
    *_other_share("specificity", "specificity, the share of the sound parts that were let through"),
    *_other_share("misses", "the share of the cracked parts that were missed"),
    *_other_share("caught_of_all", "the caught cracks as a share of all parts"),
]
_CAUSES = (
    "The usual causes are a share that is not recall, an n that is not the number of positives, "
    "and a method that has too little width when nearly all or nearly none were caught."
)

EXERCISE = Estimate(
    points=4,
    measure=against_needed_width,
    signature=centre_and_width,
    summary=COVERAGE,
    settings=[
        _parts((5, 12), (0.8, 0.97), 700, covers(0.89, _CAUSES), not_too_wide(1.8)),
        _parts((5, 12), (0.2, 0.4), 1000, covers(0.905, _CAUSES)),
        # With this many positives, all sound methods have nearly the same width.
        _parts(
            (300, 500),
            (0.3, 0.85),
            300,
            wide_enough(0.93),
            not_too_wide(1.12),
            covers(0.88, _CAUSES),
        ),
    ],
    mistakes=_MISTAKES,
    references=[_interval(each) for each in _SOUND],
    hints=[
        "Which rows does recall look at?",
        "Think of a test set with six positives, all caught. Which methods still give a width?",
        "Count the positives and the catches among them, and pass both to your `wilson_interval`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy import stats

from evaltutor.stats.intervals import exact_interval, wald_interval


def from_counts(method, *settings):
    def answer(y_true, y_pred):
        return method(y_pred[y_true == 1].sum(), y_true.sum(), *settings)

    answer.__name__ = f"{method.__name__}{settings}"
    return answer


def jeffreys(k, n):
    return stats.beta.ppf([0.025, 0.975], k + 0.5, n - k + 0.5)


def add_two_of_each(k, n):
    return wald_interval(k + 2, n + 4)


def padded_wald(k, n):
    return np.add(wald_interval(k, n), [-0.2, 0.2])


RIGHT = [from_counts(m) for m in (exact_interval, jeffreys, add_two_of_each)]
CAUGHT = {"needlessly_wide": [from_counts(padded_wald)]}
