# %% [markdown]
# ## Windows that are too good
#
# A colleague's 90% windows are pleasingly narrow, and customers keep complaining. Mend `conformal_neighbour_intervals(X, y, X_new, n_neighbors)`, which returns `(lower, upper)`: two arrays with one value for each row of `X_new`. Keep the model, `KNeighborsRegressor(n_neighbors)`, which predicts the average outcome of that many nearest training rows.
#
# `X` and `y` hold 400 independent rows in random order, and the new rows come from the same population. The errors need not follow a bell curve. The check runs many simulated data sets. On average your intervals must cover about 90% of new outcomes, without being needlessly wide. No single run has to reach 90%.
#
# For example, if the model's errors on new rows are within 6 minutes nine times in ten, a prediction of 50 should get about 44 to 56.


# %% tags=["starter"]
def conformal_neighbour_intervals(X, y, X_new, n_neighbors):
    model = KNeighborsRegressor(n_neighbors).fit(X, y)
    errors = np.sort(np.abs(y - model.predict(X)))
    half_width = errors[int(np.ceil((len(errors) + 1) * 0.9)) - 1]
    predictions = model.predict(X_new)
    return predictions - half_width, predictions + half_width


# %% tags=["solution"]
def conformal_neighbour_intervals(X, y, X_new, n_neighbors):
    middle = len(y) // 2
    model = KNeighborsRegressor(n_neighbors).fit(X[:middle], y[:middle])
    errors = np.sort(np.abs(y[middle:] - model.predict(X[middle:])))
    half_width = errors[int(np.ceil((len(errors) + 1) * 0.9)) - 1]
    predictions = model.predict(X_new)
    return predictions - half_width, predictions + half_width


# %% [markdown] tags=["solution"]
# A training row is its own nearest neighbour, so its outcome is part of its own prediction. Errors from `cross_val_predict` avoid that too, and pass. They usually work well, but the exact guarantee belongs to the very model whose errors you measured.

# %% tags=["check"]
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import Array, Bound, Finding, Mistake, Probe, Repair, Setting, Trial
from evaltutor.worlds import Deliveries

from . import _shared as shared
from ._shared import NORMAL, RARELY_HUGE, TWO_KINDS, Noise, at_rank, interval_ends

_LOPSIDED = [Noise((0.7, 0.3), (0.6 * sign, -1.4 * sign), (0.05, 0.3)) for sign in (1, -1)]
Truth = tuple[Array, Noise, float, int]


def _deliveries(noise: Noise, k: int, rng: np.random.Generator, n_rows: int = 400) -> Trial:
    world, scale = Deliveries(), rng.uniform(6, 14)
    X, X_new = world.sample(n_rows, rng).X, world.future(n_rows // 7, rng).X
    y = world.usual_time(X) + scale * noise.draw(n_rows, rng)
    return Trial((X, y, X_new, k), (world.usual_time(X_new), noise, scale, k))


def _overall(returned: Any, truth: Truth) -> dict[str, float]:
    usual, noise, scale, k = truth
    ends = (interval_ends(returned, len(usual)) - usual) / scale
    # For normal errors. A prediction carries its neighbours' averaged noise, on top of the row's.
    needed = 2 * 1.645 * math.sqrt(1 + 1 / k)
    return {"coverage": noise.coverage(ends).mean(), "ratio": np.mean(ends[1] - ends[0]) / needed}


def _signature(returned: Any, truth: Truth) -> list[float]:
    """Coverage, on a scale where its luck is the same size at every level, and a little of width."""
    coverage, ratio = _overall(returned, truth).values()
    return [math.asin(math.sqrt(np.clip(coverage, 0, 1))), math.log1p(ratio) / 10]


def _predict(X: Array, y: Array, X_new: Array, k: int) -> Array:
    """With one feature, a row's nearest neighbours are a run of the sorted rows."""
    order = np.argsort(X[:, 0])
    x, sums = X[order, 0], np.r_[0, np.cumsum(y[order])]
    first = np.searchsorted((x[:-k] + x[k:]) / 2, X_new[:, 0])
    return (sums[first + k] - sums[first]) / k


def _split(
    rule: Callable[[Array], float] = at_rank,
    fit_until: float = 0.5,
    calibrate_from: float = 0.5,
    calibration_k: int = 0,
) -> Callable[..., Any]:
    def intervals(X: Array, y: Array, X_new: Array, k: int) -> tuple[Array, Array]:
        fit, rest = slice(int(fit_until * len(y))), slice(int(calibrate_from * len(y)), None)
        half_width = rule(y[rest] - _predict(X[fit], y[fit], X[rest], calibration_k or k))
        predictions = _predict(X[fit], y[fit], X_new, k)
        return predictions - half_width, predictions + half_width

    return intervals


def _keeps_the_model(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    """On pure noise, predictions from 1 neighbour vary five times as much as those from 25."""
    X, y, X_new = rng.uniform(1, 15, (400, 1)), rng.normal(50, 5, 400), rng.uniform(1, 15, (200, 1))
    few, many = (interval_ends(call(X, y, X_new, k), 200).mean(axis=0).std() for k in (1, 25))
    if few < 1e-9:
        return Finding(
            "Your function gave every new row an interval with the same centre.",
            "ignores_model",
            "Put each interval around the model's prediction for its own row.",
        )
    if few < 1.5 * many:
        return Finding(
            "On noisy data, your predictions were about as smooth with 1 neighbour as with 25.",
            "ignores_n_neighbors",
            "So they do not come from the model that was asked for. Pass the argument on, as in "
            "`KNeighborsRegressor(n_neighbors)`.",
        )
    return None


_LEAK = (
    "A row that the model was fitted on is its own nearest neighbour, so its error is too small. "
    "Take the errors only from rows that their model has not seen."
)
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "calibrates_on_training_rows": (
        shared.LIKE + "measuring some or all of the errors on training rows. " + _LEAK,
        [_split(fit_until=1, calibrate_from=0), _split(calibrate_from=0), _split(fit_until=0.9)],
    ),
    "calibrates_another_model": (
        shared.LIKE + "measuring the errors of a model with another number of neighbours. The "
        "errors must be those of the model that predicts, so give `n_neighbors` to both.",
        [_split(calibration_k=5)],
    ),
    "signed_errors": (shared.SIGNED, [_split(shared.signed), _split(lambda e: shared.signed(-e))]),
    "assumes_normal_errors": (
        shared.ASSUMES_NORMAL,
        [_split(lambda e: 1.645 * e.std()), _split(lambda e: 1.96 * e.std())],
    ),
    "level_too_high": (
        shared.LEVEL_TOO_HIGH,
        [_split(partial(at_rank, level=level)) for level in (0.95, 0.99, 1)],
    ),
    "level_too_low": (
        shared.LEVEL_TOO_LOW,
        [_split(partial(at_rank, level=level)) for level in (0.1, 0.5, 0.8)],
    ),
    "padded": (
        shared.PADDED,
        [_split(lambda e: 1.25 * at_rank(e)), _split(lambda e: 1.5 * at_rank(e))],
    ),
    "halved": (shared.HALVED, [_split(lambda e: at_rank(e) / 2)]),
    "average_error": (shared.AVERAGE_ERROR, [_split(lambda e: abs(e).mean()), _split(np.std)]),
    "squared_errors": (shared.SQUARED, [_split(lambda e: at_rank(e) ** 2)]),
}
_COVERED = "On {setting}, your intervals covered {coverage:.0%} of new outcomes on average."
_ENOUGH = partial(Bound, "coverage", message=_COVERED, at_least=0.87, promised=0.9)
_TOO_WIDE = (
    "The usual causes are widening by hand, a level above 90%, squared errors, and ignoring the "
    "model's predictions."
)
_RATIO = "On {setting}, your intervals were {ratio:.2f} times as wide as 90% needs."

EXERCISE = Repair(
    points=4,
    measure=_overall,
    summary=_COVERED,
    settings=[
        # With many neighbours a leak does little, so this setting tests the level alone.
        Setting(
            "data sets with 20 neighbours",
            partial(_deliveries, NORMAL, 20),
            100,
            [
                _ENOUGH(
                    "covers_too_little",
                    usual_causes="The usual causes are measuring errors on rows that the model was "
                    "fitted on, keeping the errors' signs, and a level below 90%.",
                ),
                Bound(
                    "coverage", "needlessly_wide", _COVERED, at_most=0.935, usual_causes=_TOO_WIDE
                ),
                Bound("ratio", "needlessly_wide", _RATIO, at_most=1.25, usual_causes=_TOO_WIDE),
            ],
            0,
        ),
        Setting(
            "data sets with 1 neighbour",
            partial(_deliveries, NORMAL, 1),
            120,
            [
                _ENOUGH(
                    "calibrates_on_training_rows",
                    cause="With 20 neighbours they covered enough, which is the sign of a leak. "
                    + _LEAK,
                ),
                Bound("ratio", "needlessly_wide", _RATIO, at_most=1.2, usual_causes=_TOO_WIDE),
            ],
            0,
        ),
        Setting(
            "data sets where most errors are small and a fifth are large",
            partial(_deliveries, TWO_KINDS, 20),
            100,
            [
                _ENOUGH(
                    "covers_too_little",
                    usual_causes="The usual causes are a rule that assumes normal errors, such as "
                    "1.645 standard deviations, and a factor chosen by hand.",
                )
            ],
            0,
        ),
        # With this many rows, it matters little how an answer divides them.
        *(
            Setting("large data sets", partial(_deliveries, noise, k, n_rows=4000), 1, [], 1)
            for noise, k in [
                (NORMAL, 1),
                *((each, 40) for each in (TWO_KINDS, RARELY_HUGE, *_LOPSIDED)),
            ]
        ),
    ],
    probes=[Probe("a data set whose outcomes are pure noise", _keeps_the_model)],
    signature=_signature,
    references=[_split()],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    hints=[
        "Which rows do the errors come from, and has the model seen them?",
        "Divide the rows in two. One part fits the model, and the other sets the half-width.",
        "Fit on `X[:200]` and `y[:200]`, and take the errors on `X[200:]` and `y[200:]`.",
    ],
)

# %% tags=["answers"]
import numpy as np

from evaltutor.stats.conformal import conformal_quantile

from ._shared_answers import around


def predict(X, y, X_new, k):
    nearest = np.argpartition(np.abs(X_new - X.T), k, axis=1)[:, :k]
    return y[nearest].mean(axis=1)


def split(fit, calibrate, final=None):
    final = final or fit

    def answer(X, y, X_new, k):
        errors = np.abs(y[calibrate] - predict(X[fit], y[fit], X[calibrate], k))
        return around(predict(X[final], y[final], X_new, k), conformal_quantile(errors, 0.1))

    answer.__name__ = f"fit {fit}, calibrate {calibrate}"
    return answer


def cross_validated(X, y, X_new, k):
    folds = [np.arange(len(y)) % 5 == fold for fold in range(5)]
    errors = np.concatenate([y[f] - predict(X[~f], y[~f], X[f], k) for f in folds])
    return predict(X, y, X_new, k) + np.quantile(errors, [[0.05], [0.95]])


def without_the_model(X, y, X_new, k):
    return np.quantile(y, [[0.05], [0.95]]) + np.zeros(len(X_new))


ALL, FIRST, SECOND = slice(400), slice(200), slice(200, 400)

RIGHT = [
    split(slice(320), slice(320, 400)),
    split(slice(100), slice(100, 400)),
    split(FIRST, SECOND, final=ALL),
    cross_validated,
]
CAUGHT = {
    "calibrates_on_training_rows": [split(ALL, SECOND), split(slice(300), SECOND)],
    "ignores_n_neighbors": [lambda X, y, X_new, k: split(FIRST, SECOND)(X, y, X_new, 5)],
    "ignores_model": [without_the_model],
}
