# %% [markdown]
# ## Repair a choice of supplier
#
# A leasing company charges each customer the forecast repair bill of that customer's van. The charge should be as close as possible to the mean bill of vans like it: lower loses money, and higher loses the customer. The function below chooses among several suppliers' forecasts, and the company keeps running out of money. Repair it.
#
# `y_true` holds the bills of 4,000 held-out vans. `forecasts` has a row for each van and a column for each supplier. All the numbers are positive. Return the position of the column to use, counting from 0. The check tries many simulated fleets, where it knows each van's true mean bill, and you must find the closest supplier on at least three quarters of them.
#
# For example, if five vans of one kind have bills of 10, 10, 10, 10 and 110, a supplier who forecasts 30 for each is better than one who forecasts 10.


# %% tags=["starter"]
def regression_budget_pick(y_true, forecasts):
    residuals = y_true[:, None] - forecasts
    return np.argmin(np.mean(np.abs(residuals), axis=0))


# %% tags=["solution"]
def regression_budget_pick(y_true, forecasts):
    residuals = y_true[:, None] - forecasts
    return np.argmin(np.mean(residuals**2, axis=0))


# %% [markdown] tags=["solution"]
# On average, a forecast's squared error is its squared distance from the van's true mean, plus luck that is the same for every supplier. So MSE, RMSE and R² all rank suppliers by what you want, without your knowing the true means. Comparing totals is not enough: one flat charge can match the total while overcharging every new van and undercharging every old one.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import huber

from evaltutor.checks import (
    Array,
    Bound,
    Mistake,
    NotPassed,
    Repair,
    Setting,
    Trial,
    as_number,
    show,
)
from evaltutor.worlds import RepairBills

N_VANS = 4_000
# A bill is its van's mean times luck, which averages 1.
Luck = Callable[[np.random.Generator], Array]


def _skewed(rng: np.random.Generator) -> Array:
    return rng.lognormal(-(0.9**2) / 2, 0.9, N_VANS)


def _two_sizes(share: float, times: float) -> Luck:
    """Luck by which a share of the bills are so many times the size of the others."""

    def draw(rng: np.random.Generator) -> Array:
        sizes = np.where(rng.random(N_VANS) < share, times, 1) / (1 + share * (times - 1))
        return sizes * rng.uniform(0.8, 1.2, N_VANS)

    return draw


def _fleet(luck: Luck, rng: np.random.Generator, is_crowded: bool = False) -> Trial:
    """A crowded fleet has so many suppliers that the choice shows which metric made it."""
    world = RepairBills()
    means = world.mean_bill(world.sample(N_VANS, rng).X)
    bills, error = means * luck(rng), rng.uniform(-0.25, 0.25, N_VANS)
    # The best supplier's rank varies, so rank gives no clue. It is a little off in total, so that
    # matching totals leads to the flat charge.
    steps = np.arange(4) - rng.integers(1, 4)
    factors = np.where(steps == 0, rng.choice([0.94, 1.06]), 1.5**steps)
    # Not quite flat, so that it has a correlation with the bills.
    flat = bills.mean() + error - error.mean()
    # The second has the steadiest residuals, and the third the highest correlation.
    decoys = [flat, means * (1 + error / 3) + 500, 2.5 * means]
    if is_crowded:
        factors = 1.15 ** np.arange(-15, 9)
        decoys.append(means * np.where(rng.random(N_VANS) < 0.1, 20, 0.01))
    forecasts = np.column_stack([np.outer(means * (1 + error), factors), *decoys])
    # Choices are compared by these traits: the logarithm of the factor, or which decoy it is.
    traits = np.eye(len(decoys) + 1)[np.r_[[0] * len(factors), 1 : len(decoys) + 1]]
    traits[: len(factors), 0] = np.log(factors)
    distances = np.mean((forecasts - means[:, None]) ** 2, axis=0)
    order = rng.permutation(len(traits))
    hidden = distances[order], (forecasts.sum(axis=0) / means.sum())[order], traits[order]
    return Trial((bills, forecasts[:, order]), hidden)


def _judge_pick(returned: Any, hidden: tuple[Array, Array, Array]) -> dict[str, float]:
    distances, covered, _ = hidden
    number = as_number(returned)
    if number is None or number not in range(len(distances)):
        raise NotPassed(
            f"Your function should return a column's position, from 0 to {len(distances) - 1}, "
            f"but returned {show(returned, 8)}."
        )
    return {"best": float(number == distances.argmin()), "covered": covered[int(number)]}


def _least(loss: Callable[[Array, Array], Array]) -> Callable[[Array, Array], Any]:
    """The choice by the least average `loss(bills, forecasts)`."""
    return lambda y, forecasts: loss(y[:, None], forecasts).mean(axis=0).argmin()


def _trimmed(share: float) -> list[Callable[[Array, Array], Any]]:
    """Squared error with the largest bills dropped, with them capped, and with errors dropped."""

    def small(values: Array) -> Array:
        return values <= np.quantile(values, share, axis=0)

    return [
        _least(lambda y, p: (y - p) ** 2 * small(y)),
        _least(lambda y, p: (y.clip(max=np.quantile(y, share)) - p) ** 2),
        _least(lambda y, p: (y - p) ** 2 * small(abs(y - p))),
    ]


def _within_fence(y: Array, p: Array) -> Array:
    low, high = np.quantile(y, [0.25, 0.75])
    return (y - p) ** 2 * (y <= high + 1.5 * (high - low))


_LIKE = "Your choices are what one gets by "
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "picks_low_forecast": (
        _LIKE + "a metric that rewards the median bill, as MAE does. A few large bills pull the "
        "mean far above the median, so the charges do not cover them. Use a metric that is best "
        "at the mean.",
        [
            _least(lambda y, p: abs(y - p)),
            lambda y, p: np.median(abs(y[:, None] - p), axis=0).argmin(),
        ],
    ),
    "divides_by_bill": (
        _LIKE + "dividing each error by its bill, as MAPE does. Small bills then count most, so "
        "a forecast far below the mean wins. Measure the errors in money.",
        [_least(lambda y, p: abs(y - p) / y), _least(lambda y, p: ((y - p) / y) ** 2)],
    ),
    "divides_by_forecast": (
        _LIKE + "dividing each error by its forecast. A supplier can shrink such errors just by "
        "forecasting more. Measure the errors in money.",
        [_least(lambda y, p: ((y - p) / p) ** 2), _least(lambda y, p: (y - p) ** 2 / p)],
    ),
    "errors_of_logarithms": (
        _LIKE + "squaring the errors of logarithms. Logarithms shrink the large bills, which the "
        "company still has to pay, so a forecast below the mean wins. Keep the bills in money.",
        [_least(lambda y, p: np.log(y / p) ** 2)],
    ),
    "drops_large_bills": (
        _LIKE + "leaving out or capping the largest bills or errors. Those bills are real and are "
        "part of the mean, so without them a low forecast wins. Count every van in full.",
        [
            *_trimmed(0.9),
            *_trimmed(0.95),
            *_trimmed(0.99),
            _least(_within_fence),
            _least(lambda y, p: huber(y.std() / 2, y - p)),
        ],
    ),
    "picks_flat_forecast": (
        _LIKE + "comparing totals or mean residuals, in which errors of opposite sign cancel. One "
        "charge for all vans then wins, though it is too high for new ones and too low for old "
        "ones. Use a metric in which every van's error counts.",
        [lambda y, p: abs(y.mean() - p.mean(axis=0)).argmin()],
    ),
    "picks_by_correlation": (
        _LIKE + "taking the highest correlation, or its square. Doubling every forecast leaves the "
        "correlation as it was, so it cannot tell whether the charges are the right size. Measure "
        "how far each forecast is from its bill.",
        [lambda y, p: np.argmax(np.corrcoef(y, p.T)[0, 1:])],
    ),
    "forgives_constant_error": (
        _LIKE + "taking the variance or standard deviation of the residuals, as explained variance "
        "does. That subtracts their mean first, so overcharging every van by the same amount costs "
        "nothing. Square the residuals as they are.",
        [lambda y, p: (y[:, None] - p).var(axis=0).argmin()],
    ),
    "picks_highest_forecast": (
        _LIKE + "always taking the highest forecasts, as the least signed residual does. Charging "
        "too much loses customers, so errors in both directions must count against a supplier.",
        [_least(lambda y, p: y - p)],
    ),
    "favours_overcharging": (
        _LIKE + "counting a charge that is too low as worse than one that is too high. That "
        "rewards forecasts above the mean, which lose customers. Count both directions alike.",
        [
            _least(lambda y, p: (y - p) ** 2 * np.where(y > p, 3, 1)),
            _least(lambda y, p: abs(y - p) * np.where(y > p, 9, 1)),
        ],
    ),
    "picks_worst_score": (
        _LIKE + "taking the supplier with the worst score. An error is best when it is lowest, and "
        "R² when it is highest, so check `argmin` against `argmax`.",
        [_least(lambda y, p: -((y - p) ** 2))],
    ),
}
_FOUND = "On {setting} you found the closest supplier {best:.0%} of the time."
_CLOSEST = Bound(
    "best",
    "misses_closest_forecast",
    _FOUND + " On average your charges came to {covered:.0%} of the bills.",
    at_least=0.75,
    usual_causes="The usual causes are a metric that is not best at the mean bill, leaving out "
    "some of the vans, and returning a position other than the best column's.",
)

EXERCISE = Repair(
    points=4,
    settings=[
        Setting("fleets with skewed bills", partial(_fleet, _skewed), 80, [_CLOSEST], 0),
        Setting(
            "fleets with a few huge bills",
            partial(_fleet, _two_sizes(0.008, 55)),
            120,
            [_CLOSEST],
            0,
        ),
        *(
            Setting("fleets with many suppliers", partial(_fleet, luck, is_crowded=True), 1, [], 1)
            for luck in (_skewed, _two_sizes(0.3, 5), _two_sizes(0.3, 0.1), _two_sizes(0.008, 55))
        ),
    ],
    measure=_judge_pick,
    signature=lambda returned, hidden: hidden[2][int(returned)],
    references=[_least(lambda y, p: (y - p) ** 2)],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    summary=_FOUND,
    hints=[
        "Which forecast does MAE reward, and which one does the company need?",
        "You need a metric that is best at each van's mean, and in which errors cannot cancel.",
        "Square the residuals in place of taking their sizes.",
    ],
)

# %% tags=["answers"]
import numpy as np

from ._shared_answers import r2_by_variance


def picker(name, error):
    def pick(y, forecasts):
        return np.argmin([error(y, column) for column in forecasts.T])

    pick.__name__ = name
    return pick


RIGHT = [
    picker("r_squared", lambda y, p: -r2_by_variance(y, p)),
    picker("poisson_deviance", lambda y, p: np.mean(p - y * np.log(p))),
    picker("gamma_deviance", lambda y, p: np.mean(y / p + np.log(p))),
]
CAUGHT = {
    "drops_large_bills": [
        picker("three_sigma", lambda y, p: np.mean((y - p)[y < y.mean() + 3 * y.std()] ** 2))
    ],
    "misses_closest_forecast": [lambda y, forecasts: int(y[0]) % 5],
}
