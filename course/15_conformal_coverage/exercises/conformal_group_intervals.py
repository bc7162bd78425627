# %% [markdown]
# ## A promise to every clinic
#
# A health service predicts waiting times at three clinics, and wants a 90% interval that is honest at each of them. Write `conformal_group_intervals(y_cal, pred_cal, group_cal, pred_new, group_new)`, which returns `(lower, upper)`: two arrays with one value for each new row.
#
# The first three arguments give the outcome, prediction and clinic of calibration rows that the model was not fitted on. The last two give the new rows' predictions and clinics. Clinics are named by whole numbers with gaps, and rows come in any order. Every clinic has at least 12 calibration rows, and its new rows are exchangeable with them. Assume nothing about the shape of the errors.
#
# The check runs many simulated data sets. On average you must cover about 90% or more at every clinic, even a small one, and be needlessly wide at none.
#
# For example, if nine errors in ten are within 2 minutes at clinic 4 and within 10 at clinic 7, a prediction of 30 should get about 28 to 32 at the first and 20 to 40 at the second.


# %%
def conformal_group_intervals(y_cal, pred_cal, group_cal, pred_new, group_new):
    ### BEGIN SOLUTION
    errors = np.abs(y_cal - pred_cal)
    own = {g: conformal_quantile(errors[group_cal == g], 0.1) for g in np.unique(group_cal)}
    half_width = np.array([own[g] for g in group_new])
    return pred_new - half_width, pred_new + half_width
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# This is also called Mondrian conformal prediction. The $n$ in the rank is the clinic's own count. With 12 rows it picks the largest error, which covers 12/13 on average, while a plain 0.9 quantile falls well short.

# %% tags=["check"]
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evaltutor.checks import Array, Bound, Estimate, Mistake, Setting, Trial
from evaltutor.stats.conformal import conformal_rank

from . import _shared as shared
from ._shared import LIKE, NORMAL, RARELY_HUGE, TWO_KINDS, Noise, at_rank, interval_ends

CLINICS = ("steadiest", "middle", "noisiest")
SKEWED = Noise((0.65, 0.35), (0.5, -1.4), (0.3, 1))
LARGE, SMALL = (80, 150), (12, 14)


class _Truth(NamedTuple):
    predictions: Array
    clinics: Array
    scales: Array
    noises: Sequence[Noise]
    luck: list[float]


def _luck(errors: Array, noise: Noise) -> float:
    """How much more than usual the conformal rank covers with these errors. It averages 0.

    Taking most of it from an answer's coverage keeps the average, and needs far fewer data sets
    to show it. This is called a control variate.
    """
    usual = conformal_rank(len(errors), 0.1) / (len(errors) + 1)
    return float(noise.coverage(at_rank(errors) * np.array([-1, 1]))) - usual


def _clinics(
    noises: Sequence[Noise], spans: Sequence[tuple[int, int]], rng: np.random.Generator
) -> Trial:
    """One new row a clinic would do for the measures. Several, shuffled, test the bookkeeping."""
    names, sizes = rng.choice(20, 3, replace=False), [int(rng.integers(*span)) for span in spans]
    scales = rng.uniform(1, 4) * np.array([1, rng.uniform(1.5, 2.5), rng.uniform(3, 5)])
    past, new = (rng.permutation(np.repeat(range(3), counts)) for counts in (sizes, 4))
    pred_cal, pred_new = rng.uniform(90, 150, len(past)), rng.uniform(90, 150, len(new))
    y_cal, luck = pred_cal.copy(), []
    for clinic, noise in enumerate(noises):
        errors = noise.draw(sizes[clinic], rng)
        y_cal[past == clinic] += scales[clinic] * errors
        luck.append(_luck(errors, noise))
    truth = _Truth(pred_new, new, scales, noises, luck)
    return Trial((y_cal, pred_cal, names[past], pred_new, names[new]), truth)


def _reach(returned: Any, truth: _Truth) -> Array:
    """The ends of each interval, from its prediction and in units of its clinic's noise."""
    ends = interval_ends(returned, len(truth.clinics))
    return (ends - truth.predictions) / truth.scales[truth.clinics]


def _by_clinic(returned: Any, truth: _Truth) -> dict[str, float]:
    ends, measures = _reach(returned, truth), {}
    for clinic, name in enumerate(CLINICS):
        own = ends[:, truth.clinics == clinic]
        measures[name] = truth.noises[clinic].coverage(own).mean() - 0.9 * truth.luck[clinic]
        measures[f"{name}_ratio"] = np.mean(own[1] - own[0]) / (2 * 1.645)  # for normal errors
    return measures


def _each(
    rule: Callable[[Array], Any] = at_rank,
    rows: Callable[[Array, Array], Array] = lambda own, everyone: own,
) -> Callable[..., Any]:
    """Intervals whose half-width at a clinic is `rule` of the errors that `rows` selects."""

    def intervals(y: Array, pred: Array, group: Array, pred_new: Array, group_new: Array) -> Array:
        errors = y - pred
        own = {g: rule(rows(errors[group == g], errors)) for g in set(group_new)}
        return pred_new + np.outer([-1, 1], [own[g] for g in group_new])

    return intervals


def _widest(y: Array, pred: Array, group: Array, pred_new: Array, _: Array) -> Array:
    widest = max(at_rank((y - pred)[group == g]) for g in set(group))
    return pred_new + np.array([[-widest], [widest]])


def _shared_shape(y: Array, pred: Array, group: Array, pred_new: Array, new: Array) -> Array:
    scale = np.bincount(group, abs(y - pred)) / np.bincount(group).clip(1)
    return pred_new + np.outer([-1, 1], scale[new] * at_rank((y - pred) / scale[group]))


def _sorted_rows(y: Array, pred: Array, group: Array, pred_new: Array, new: Array) -> Array:
    return _each()(y, pred, group, pred_new, new)[:, np.argsort(new, kind="stable")]


def _central(y: Array, pred: Array, group: Array, pred_new: Array, new: Array) -> Array:
    own = {g: np.quantile((y - pred)[group == g], [0.05, 0.95]) for g in set(new)}
    return pred_new + np.array([own[g] for g in new]).T


def _normal(spread: Callable[[Array], float], z: float) -> Callable[..., Any]:
    return _each(lambda errors: z * spread(errors))


def _pooled_below(n_rows: int) -> Callable[..., Any]:
    return _each(rows=lambda own, everyone: own if len(own) >= n_rows else everyone)


_RANK = "Take rank ceil(0.9 (n + 1)) of the absolute errors, where n is the clinic's own count."
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "pools_clinics": (
        LIKE + "finding one half-width from all the clinics' errors together. That covers 90% "
        "overall, but too much at a steady clinic and too little at a noisy one. Rank each "
        "clinic's errors separately.",
        [_each(rows=lambda own, everyone: everyone)],
    ),
    "pools_small_clinics": (
        LIKE + "giving a small clinic the half-width of all the clinics together. Their errors "
        "say nothing about its own, and 12 rows are enough for the conformal rank.",
        [_pooled_below(15), _pooled_below(30)],
    ),
    "widest_for_all": (
        LIKE + "giving every clinic the widest of the half-widths. Look up each new row's "
        "half-width by its own clinic.",
        [_widest],
    ),
    "assumes_one_shape": (
        LIKE + "scaling each clinic's errors and then ranking them all together. That assumes "
        "that the errors have the same shape everywhere. Rank each clinic's errors separately.",
        [_shared_shape],
    ),
    "rows_out_of_order": (
        LIKE + "listing the results clinic by clinic. They must be in the order of `pred_new`.",
        [_sorted_rows],
    ),
    "plain_quantile": (
        LIKE + "taking a plain quantile of each clinic's errors. That makes no allowance for a new "
        "row being one more, so it falls short where rows are few. " + _RANK,
        [_each(lambda e: np.quantile(abs(e), 0.9)), _central],
    ),
    "rank_too_low": (
        LIKE + "taking a rank that is often one too low, by using n for n + 1 or by rounding down. "
        "At a small clinic one rank is worth several points of coverage. " + _RANK,
        [
            _each(lambda e: np.sort(abs(e))[int(np.ceil(0.9 * len(e))) - 1]),
            _each(lambda e: np.sort(abs(e))[int(0.9 * len(e))]),
            _each(lambda e: np.sort(abs(e))[int(0.9 * len(e)) - 1]),
            _each(lambda e: np.sort(abs(e))[int(0.9 * (len(e) + 1)) - 1]),
            _each(lambda e: np.quantile(abs(e), 0.9, method="higher")),
        ],
    ),
    "signed_errors": (shared.SIGNED, [_each(shared.signed), _each(lambda e: shared.signed(-e))]),
    "assumes_normal_errors": (
        shared.ASSUMES_NORMAL,
        [
            _normal(spread, z)
            for spread in (lambda e: np.sqrt(np.mean(e**2)), lambda e: e.std(ddof=1))
            for z in (1.645, 1.75, 1.96)
        ],
    ),
    "level_too_high": (
        shared.LEVEL_TOO_HIGH,
        [_each(partial(at_rank, level=level)) for level in (0.95, 1 - 0.1 / 3, 1)],
    ),
    "level_too_low": (
        shared.LEVEL_TOO_LOW,
        [_each(partial(at_rank, level=level)) for level in (0.1, 0.5, 0.8)],
    ),
    "padded": (
        shared.PADDED,
        [_each(lambda e: 1.2 * at_rank(e)), _each(lambda e: 1.5 * at_rank(e))],
    ),
    "halved": (shared.HALVED, [_each(lambda e: at_rank(e) / 2)]),
    "average_error": (shared.AVERAGE_ERROR, [_each(lambda e: abs(e).mean()), _each(np.std)]),
    "squared_errors": (shared.SQUARED, [_each(lambda e: at_rank(e) ** 2)]),
}
_TOO_WIDE = (
    "The usual causes are using other clinics' errors, a level above 90%, a safety margin added "
    "by hand, and a rule that needs more rows than the clinic has."
)


def _covers(clinic: str, name: str, usual_causes: str) -> Bound:
    evidence = f"On {{setting}}, you covered {{{clinic}:.0%}} at the {clinic} clinic on average."
    return Bound(clinic, name, evidence, at_least=0.877, usual_causes=usual_causes, promised=0.9)


def _narrow(clinic: str, at_most: float) -> Bound:
    evidence = (
        f"On {{setting}}, your intervals at the {clinic} clinic were {{{clinic}_ratio:.2f}} times "
        "as wide as its errors call for."
    )
    return Bound(
        f"{clinic}_ratio", "needlessly_wide", evidence, at_most=at_most, usual_causes=_TOO_WIDE
    )


_MIXED_UP = "The usual causes are giving a clinic another's width, and a level below 90%."
_SHAPE = (
    "The usual causes are a rule that assumes normal errors, and one that assumes that they "
    "average zero."
)
_FEW_ROWS = "The usual causes are a plain quantile, and a rank from another n than the clinic's."

EXERCISE = Estimate(
    points=5,
    measure=_by_clinic,
    summary="On {setting}, you covered {steadiest:.0%}, {middle:.0%} and {noisiest:.0%} on "
    "average, from the steadiest clinic to the noisiest.",
    settings=[
        Setting(
            "data sets with three large clinics",
            partial(_clinics, [NORMAL] * 3, [LARGE] * 3),
            100,
            [
                *(_covers(clinic, "group_left_short", _MIXED_UP) for clinic in CLINICS[::-1]),
                *(_narrow(clinic, 1.15) for clinic in CLINICS),
            ],
        ),
        Setting(
            "data sets whose errors follow no bell curve",
            partial(_clinics, [TWO_KINDS, RARELY_HUGE, SKEWED], [LARGE] * 3),
            100,
            [_covers(clinic, "group_left_short", _SHAPE) for clinic in CLINICS],
        ),
        Setting(
            "data sets where two clinics have only 12 or 13 calibration rows",
            partial(_clinics, [NORMAL] * 3, [SMALL, LARGE, SMALL]),
            350,
            [
                _covers("noisiest", "small_group_left_short", _FEW_ROWS),
                _narrow("noisiest", 1.6),
                _narrow("steadiest", 1.6),
            ],
            n_compared=6,
        ),
    ],
    signature=lambda returned, truth: np.arcsinh(_reach(returned, truth)),
    references=[_each()],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    hints=[
        "Which calibration rows are exchangeable with a new row from clinic 7?",
        "Find one half-width for each clinic, then look up each new row's by its clinic.",
        "For each `g`, call `conformal_quantile(errors[group_cal == g], 0.1)` on absolute errors.",
    ],
)

# %% tags=["answers"]
import numpy as np

from evaltutor.stats.conformal import conformal_quantile

from ._shared_answers import around


def by_clinic(half_width_of):
    def answer(y_cal, pred_cal, group_cal, pred_new, group_new):
        errors = np.abs(y_cal - pred_cal)
        own = {g: half_width_of(errors[group_cal == g]) for g in set(group_cal)}
        return around(pred_new, np.array([own[g] for g in group_new]))

    answer.__name__ = half_width_of.__name__
    return answer


def widespread_recipe(own):
    return np.quantile(own, np.ceil((len(own) + 1) * 0.9) / len(own), method="higher")


def between_two_ranks(own):
    return np.quantile(own, 0.9, method="weibull")


def randomised_rank(own):
    luck = np.random.default_rng(int(1e6 * own[0])).random()
    return np.sort(own)[int(0.9 * (len(own) + 1) + luck) - 1]


def infinite_when_small(own):
    return conformal_quantile(own, 0.1) if len(own) > 20 else np.inf


RIGHT = [by_clinic(f) for f in (widespread_recipe, between_two_ranks, randomised_rank)]
CAUGHT = {"needlessly_wide": [by_clinic(infinite_when_small)]}
