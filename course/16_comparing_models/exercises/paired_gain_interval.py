# %% [markdown]
# ## How much better?
#
# Your manager knows what a point of accuracy is worth, and needs to know how many points B brings. Write `paired_gain_interval(y_true, pred_a, pred_b)`. Return `(low, high)`, a 95% confidence interval for B's true gain, which may be negative. There are 600 rows. Use a formula, or a bootstrap with 300 to 1,000 resamples.
#
# The check runs your function on simulated test sets whose truths it knows. Your intervals must hold the truth about as often as they promise, and be no wider than that takes.
#
# For example, if you return `(0.01, 0.05)` and the true gain is 0.02, that interval holds the truth and has a width of 0.04.


# %%
def paired_gain_interval(y_true, pred_a, pred_b):
    ### BEGIN SOLUTION
    difference = (pred_b == y_true).astype(int) - (pred_a == y_true)
    margin = 1.96 * stats.sem(difference)
    return difference.mean() - margin, difference.mean() + margin
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Taking each row's difference first does the pairing, and leaves an ordinary average. For a metric that is not an average over rows, such as AUC, use the paired bootstrap. At work, `compare(accuracy_score, y_true, pred_a, pred_b)` from `evaltutor` runs it for any metric, as does `stats.bootstrap` with `paired=True`.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from evaltutor.checks import (
    COVERAGE,
    WIDTHS,
    Array,
    Bound,
    Estimate,
    Mistake,
    Setting,
    Trial,
    interval_measures,
)
from evaltutor.worlds import Rivals


def _pair(gains: tuple[float, float], disagreement: float, rng: np.random.Generator) -> Trial:
    world = Rivals(rng.uniform(*gains), disagreement, accuracy=0.7)
    rows = world.sample(600, rng)
    return Trial((rows.y, *rows.X.T), (world.gain, 2 * 1.96 * world.true_standard_error(600)))


def _interval_and_width(returned: Any, hidden: tuple[float, float]) -> dict[str, float]:
    measures, needed = interval_measures(returned, hidden[0]), hidden[1]
    return {**measures, "needed": needed, "ratio": measures["width"] / needed}


def _centre_and_width(returned: Any, hidden: tuple[float, float]) -> list[float]:
    """Both are squashed, so that gross mistakes do not hide the differences among fine ones."""
    (low, high), (gain, needed) = returned, hidden
    return [np.tanh(((low + high) / 2 - gain) / needed) / 4, needed / (needed + high - low)]


def _error(values: Array) -> float:
    return values.std() / np.sqrt(len(values))


def _wald(
    error: Callable[[Array, Array], float] = lambda a, b: _error(b - a),
    gain: Callable[[Array, Array], float] = lambda a, b: np.mean(b - a),
    z: float = 1.96,
    then: Callable[[Array], Array] = lambda ends: ends,
) -> Callable[[Array, Array, Array], Array]:
    """An interval from functions of `a` and `b`, which are 1 where that model is right."""

    def interval(y: Array, pred_a: Array, pred_b: Array) -> Array:
        a, b = 1.0 * (pred_a == y), 1.0 * (pred_b == y)
        return then(gain(a, b) + np.array([-z, z]) * error(a, b))

    return interval


def _folded(ends: Array) -> Array:
    """What a bootstrap gives when it drops the sign of each resample's gain."""
    gains = ends.mean() + np.ptp(ends) / 3.92 * ndtri(np.linspace(0.001, 0.999, 500))
    return np.quantile(abs(gains), [0.025, 0.975])


_LIKE = "Your intervals are what one gets by "
_ROWS = "Give each row 1 if only B is right, -1 if only A is, and otherwise 0"
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "a_minus_b": (
        _LIKE + "taking A minus B. B's gain is B's accuracy minus A's.",
        [_wald(gain=lambda a, b: np.mean(a - b))],
    ),
    "absolute_gain": (
        _LIKE + "dropping the sign of the gain, so a B that is worse looks better. Keep the sign: "
        "the gain may be negative.",
        [
            _wald(gain=lambda a, b: abs(np.mean(b - a))),
            _wald(then=lambda e: np.sort(abs(e))),
            _wald(then=_folded),
        ],
    ),
    "clipped_at_zero": (
        _LIKE + "raising negative ends to 0. A gain is a difference of two accuracies, so it is "
        "negative whenever B is worse. Leave the ends as they are.",
        [_wald(then=lambda ends: ends.clip(0))],
    ),
    "counts_disagreements": (
        _LIKE + "counting every disagreement as a win for B, as happens when booleans are combined "
        f"or signs are dropped. {_ROWS}.",
        [_wald(lambda a, b: _error(abs(b - a)), lambda a, b: np.mean(abs(b - a)))],
    ),
    "ignores_labels": (
        _LIKE + "subtracting the predictions themselves, which compares how often the models say "
        "1. Compare each prediction with `y_true` first.",
        [lambda y, a, b: _wald()(np.ones(len(y)), a, b)],
    ),
    "points_not_share": (
        _LIKE + "giving percentage points or a count of rows. Return shares, such as 0.02 for two "
        "points.",
        [_wald(then=lambda ends: 100 * ends), _wald(then=lambda ends: 600 * ends)],
    ),
    "relative_gain": (
        _LIKE + "dividing the gain by A's accuracy. The gain is the plain difference between the "
        "two accuracies.",
        [_wald(lambda a, b: _error(b - a) / a.mean(), lambda a, b: b.mean() / a.mean() - 1)],
    ),
    "disputed_rows_only": (
        _LIKE + "leaving out the rows on which the models agree. They are part of both "
        f"accuracies. {_ROWS}, and keep all 600.",
        [
            _wald(lambda a, b: _error((b - a)[a != b]), lambda a, b: np.mean((b - a)[a != b])),
            _wald(lambda a, b: (b - a).std() / np.sqrt(np.sum(a != b))),
        ],
    ),
    "fixed_disagreements": (
        _LIKE + "treating the number of disagreements as fixed. It varies between test sets too, "
        "which matters when one model wins most of them. Use the differences of all 600 rows.",
        [_wald(lambda a, b: _error((b - a)[a != b]) * np.mean(a != b))],
    ),
    "error_under_no_gain": (
        _LIKE + "using the standard error of McNemar's test, which assumes that there is no gain. "
        "It is too large when the gain is. Use the standard deviation of the rows' differences.",
        [_wald(lambda a, b: np.sqrt(np.sum(a != b)) / len(a))],
    ),
    "unpaired": (
        _LIKE + "treating the models as if each had a test set of its own. They share their rows, "
        "so much of their luck cancels. Take each row's difference first, or resample the same "
        "rows for both.",
        [_wald(lambda a, b: np.hypot(_error(a), _error(b)))],
    ),
    "adds_two_margins": (
        _LIKE + "adding the margins of two separate intervals. The models share their rows, so "
        "much of their luck cancels. Take each row's difference first.",
        [_wald(lambda a, b: _error(a) + _error(b))],
    ),
    "one_accuracy_margin": (
        _LIKE + "using the margin of a single accuracy. The margin of a gain depends on how often "
        "the models disagree, so take it from the rows' differences.",
        [_wald(lambda a, b: _error(a)), _wald(lambda a, b: _error(b))],
    ),
    "too_narrow": (
        _LIKE + "using a level of about 90%, which leaves out 5% on each side. For 95%, leave out "
        "2.5% on each side, or reach 1.96 standard errors.",
        [_wald(z=1.645)],
    ),
    "one_standard_error": (
        _LIKE + "reaching one standard error to each side, which holds the truth about two times "
        "in three. For 95%, reach 1.96 standard errors.",
        [_wald(z=1)],
    ),
    "margin_too_large": (
        _LIKE + "reaching well over 1.96 standard errors to each side, as a 99% interval or a "
        "bootstrap of too few rows does. Use a level of 95%, and all 600 rows.",
        [_wald(z=z) for z in (2.576, 2.8, 3.92)],
    ),
    "spread_of_rows": (
        _LIKE + "using the spread of single rows. An average varies far less than a row does, so "
        "divide the standard deviation by the square root of the number of rows.",
        [_wald(lambda a, b: (b - a).std())],
    ),
    "divides_twice": (
        _LIKE + "dividing by the square root of a count once too often. The standard error is the "
        "rows' standard deviation over `np.sqrt(n)`, and the spread of bootstrap gains needs no "
        "dividing at all.",
        [_wald(lambda a, b: (b - a).std() / len(a))],
    ),
}
_BOUNDS = [
    Bound(
        "ratio",
        "too_narrow",
        WIDTHS,
        at_least=0.92,
        usual_causes="The usual causes are leaving out 5% on each side and not 2.5%, and a fixed "
        "width.",
    ),
    Bound(
        "ratio",
        "needlessly_wide",
        WIDTHS,
        at_most=1.15,
        usual_causes="The usual causes are resampling each model's rows separately, a level above "
        "95%, and a margin added by hand.",
    ),
    Bound(
        "coverage",
        "covers_too_rarely",
        COVERAGE,
        at_least=0.87,
        usual_causes="The usual causes are centring the interval on something other than B's "
        "accuracy minus A's, and losing the sign of the gain.",
        promised=0.95,
    ),
]

EXERCISE = Estimate(
    points=4,
    measure=_interval_and_width,
    summary=COVERAGE,
    settings=[
        Setting(description, partial(_pair, gains, disagreement), 250, _BOUNDS, n_compared=8)
        for description, gains, disagreement in [
            ("pairs that seldom disagree", (-0.06, 0.06), 0.1),
            ("pairs that often disagree", (-0.15, 0.15), 0.4),
            ("pairs in which B is far worse", (-0.5, -0.45), 0.55),
        ]
    ],
    signature=_centre_and_width,
    references=[_wald()],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    hints=[
        "The two models share much of their luck. How can you let it cancel?",
        "Give each row one number: 1 if only B is right, -1 if only A is, and otherwise 0.",
        "Take the mean of those numbers, plus and minus 1.96 times `std / np.sqrt(n)`.",
    ],
)

# %% tags=["answers"]
import numpy as np

from ._shared_answers import differences


def with_continuity_correction(y, a, b):
    d = differences(y, a, b)
    return d.mean() + np.array([-1, 1]) * (2 * d.std() / np.sqrt(len(d)) + 1 / len(d))


def bootstrap(tail, n_resamples):
    def interval(y, a, b):
        shares = np.bincount(differences(y, a, b) + 1, minlength=3) / len(y)
        counts = np.random.default_rng(a @ np.arange(600)).multinomial(600, shares, n_resamples)
        return np.quantile(counts @ [-1, 0, 1] / len(y), [tail, 1 - tail])

    return interval


def fixed_width(y, a, b):
    return differences(y, a, b).mean() + np.array([-0.026, 0.026])


RIGHT = [with_continuity_correction, bootstrap(0.025, 300)]
CAUGHT = {"too_narrow": [fixed_width, bootstrap(0.05, 500)]}
