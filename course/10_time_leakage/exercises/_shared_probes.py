"""Probes of a backtest, on sales with no noise, where the choice of folds makes no difference.

If sales rise by 1 a day, the error `d` days after the last training day is `d + 1`. So the number
that an answer returns says which days it tested on.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaltutor.checks import Array, Finding, Probe, require_number

from ._shared import N_DAYS

DAYS = np.arange(1, N_DAYS + 1)
CAUSES = {
    "ignores_gap": "Your test days begin right after the training days, but nothing arrives for "
    "`gap` days, and errors grow with distance. Leave `gap` days out between the two.",
    "scores_the_gap": "You count the errors on the days of the gap too. Those are the nearest and "
    "easiest days, and no order covers them. Score only the `horizon` days after the gap.",
    "swaps_gap_and_horizon": "You skip `horizon` days and test on `gap` days. It should be the "
    "other way round.",
    "gap_twice": "You leave out twice `gap` days, so the test is harder than the job. Leave the "
    "gap out once, between the training days and the test days.",
    "skips_the_horizon": "You leave out `horizon` days before each test block, so the test is "
    "harder than the job. `horizon` is the length of the block, and not a wait before it.",
    "one_day_ahead": "Each of your forecasts is for the first day that matters, as when the model "
    "is refitted every day. Later days are harder. Test each fit on all `horizon` days.",
    "furthest_day_only": "Your results are what one gets from the last day of the horizon alone, "
    "which has the largest error. Average the errors of all `horizon` days.",
    "starts_a_day_early": "Your test days lie one day too near the training days. If the last "
    "training day is `t`, the first test day should be {first}.",
    "starts_a_day_late": "Your test days lie one day too far from the training days. If the last "
    "training day is `t`, the first test day should be {first}.",
    "block_off_by_one": "Your test blocks are one day too long or too short. Each should hold "
    "exactly `horizon` days, so check where your slices end.",
    "root_mean_square": "That is the root mean squared error, which gives large errors more "
    "weight. Take the mean of the absolute errors.",
    "mean_square": "That is the mean squared error. Take the mean of the absolute errors.",
    "adds_up_errors": "Your results are what one gets by adding up the errors of the days or of "
    "the folds. The MAE is their mean.",
    "other_model": "Your results are what one gets from another model, such as one with the "
    "default of five neighbours. Keep `KNeighborsRegressor(3)`, which is what the shops use.",
    "other_metric": "Your result does not grow when the sales are multiplied by 100, so it is a "
    'relative score, such as R² or a percentage. Use `scoring="neg_mean_absolute_error"`.',
    "unsorted_rows": "Your result depends on the order of the rows. `TimeSeriesSplit` and slices "
    "go by position and never read the day, so on these rows they mix past and future. Sort "
    "`X` and `y` by day first.",
    "rows_out_of_step": "Your results are what one gets by sorting only one of `X` and `y`, which "
    "gives each day another day's sales. Reorder both by `np.argsort(X[:, 0])`.",
    "sales_sorted_by_size": "Your results are what one gets by sorting the sales by their own "
    "size, as `np.sort(y)` does. That makes a smooth rise out of any shop. Keep each day's sales "
    "with that day, in the order of the days.",
    "training_score": "Your results are what one gets when the model has been fitted on the days "
    "that it is tested on. Fit it afresh for each test block, on earlier days only.",
    "shuffled": "Your test days lie among the training days, as in a shuffled split, so the model "
    "only fills in between days that it knows. Train on earlier days and test on later ones.",
    "trains_on_later_rows": "Your results are what one gets by training on days later than the "
    "test days, as `KFold` does even without shuffling. The shops will have only the past, so "
    "train on earlier days alone.",
    "ignores_horizon": "Your result is the same whatever `horizon` is, but errors grow with the "
    "distance forecast. Make each test block `horizon` days long. `TimeSeriesSplit` does that "
    "only when given `test_size=horizon`.",
    "median_error": "Your results are what one gets from the median of the absolute errors, which "
    "overlooks the large ones. Take their mean.",
    "errors_cancel": "Your results are what one gets when errors in opposite directions cancel. "
    "Take each error's absolute value before you average.",
}


@dataclass
class Backtest:
    """An answer, called in the same way whether or not its exercise has a gap."""

    call: Callable[..., Any]
    rng: np.random.Generator
    has_gap: bool

    def __call__(self, sales: Array, gap: int, horizon: int, in_order: bool = False) -> float:
        rows = self.rng.permutation(N_DAYS) if self.has_gap and not in_order else DAYS - 1
        lengths = (gap, horizon) if self.has_gap else (horizon,)
        return require_number(self.call(DAYS[rows, None], 2000.0 + sales[rows], *lengths))

    def finding(self, evidence: str, name: str) -> Finding:
        first = "`t + gap + 1`" if self.has_gap else "`t + 1`"
        return Finding(evidence, name, CAUSES[name].format(first=first))

    def averages_three_days(self, horizon: int) -> bool:
        """On sales that repeat 0, 3, 6, only a forecast of 3 is off by 2 over any three days."""
        return all(abs(self(3 * ((DAYS + k) % 3), 3, horizon) - 2) < 1e-6 for k in range(3))


def _on_a_line(gap: int, horizon: int) -> Iterator[tuple[str, float]]:
    """What each slip returns where sales rise by 1 a day."""
    errors = gap + np.arange(horizon) + 2.0
    right = errors.mean()
    yield "", right
    yield "ignores_gap", right - gap
    yield "scores_the_gap", right - gap / 2
    yield "swaps_gap_and_horizon", horizon + (gap + 3) / 2
    yield "gap_twice", right + gap
    yield from [("skips_the_horizon", right + horizon - skipped) for skipped in (0, gap)]
    yield from [("one_day_ahead", errors[0]), ("furthest_day_only", errors[-1])]
    yield from [("starts_a_day_early", right - 1), ("starts_a_day_late", right + 1)]
    yield from [("block_off_by_one", right - 0.5), ("block_off_by_one", right + 0.5)]
    yield "root_mean_square", np.sqrt(np.mean(errors**2))
    yield "mean_square", float(np.mean(errors**2))
    yield from (("adds_up_errors", n * right) for n in (horizon, *range(2, 11)))
    yield from (("other_model", right + (k - 3) / 2) for k in range(6, 21))
    distances = errors[:, None] + [-1, 0, 1]
    yield "other_model", np.mean(3 / (1 / distances).sum(axis=1))  # weighted by distance


def _tests_the_right_days(backtest: Backtest) -> Finding | None:
    cases = [(gap * backtest.has_gap, horizon) for gap, horizon in [(1, 2), (9, 5), (4, 20)]]
    given = np.array([backtest(DAYS, *case) for case in cases])
    known = [list(_on_a_line(*case)) for case in cases]
    values = np.array([[value for _, value in each] for each in known]).T
    gap, horizon = cases[shown := int(np.abs(given - values[0]).argmax())]
    evidence = (
        f"Where sales rise by exactly 1 a day, with {f'a gap of {gap} and ' if gap else ''}a "
        f"horizon of {horizon}, an honest estimate is {values[0, shown]:g}, but you reported "
        f"{given[shown]:.2f}."
    )
    matches = np.flatnonzero(np.abs(values - given).max(axis=1) < 0.02)
    if matches.size and matches[0] > 0:
        name, shift = known[0][matches[0]][0], given[0] - values[0, 0]
        # On a line, two neighbours more look just like one day further ahead.
        three_days = 3 - round(2 * shift) if name == "block_off_by_one" else 3
        is_a_shift = name.startswith(("starts", "block"))
        if is_a_shift and not backtest.averages_three_days(three_days):
            name = "other_model"
        return backtest.finding(evidence, name)
    # A last block that is cut short matters little at the shortest horizon.
    if abs(given[0] - values[0, 0]) < 0.15:
        return None
    if name := _wider_fault(backtest, given):
        return backtest.finding(evidence, name)
    usual = (
        "The usual causes are test blocks that begin or end on the wrong day, and using one fit "
        "for several blocks."
    )
    return Finding(evidence, "wrong_days", usual_causes=usual)


def _wider_fault(backtest: Backtest, given: Array) -> str:
    """The name of a fault whose result on a line depends on the folds, if one shows."""
    if np.abs(given).max() < 1e-6:
        return "other_model"
    short, long = backtest(DAYS, 9, 2), backtest(DAYS, 9, 20)
    if abs(backtest(100 * DAYS, 9, 20)) < 10 * abs(long):
        return "other_metric"
    in_order = backtest(DAYS, 9, 20, in_order=True)
    if in_order > 5 and not 0.5 < long / in_order < 2:
        return "unsorted_rows" if long < in_order else "rows_out_of_step"
    if max(long, given.max()) < 1.6:
        return "training_score" if backtest.averages_three_days(3) else "shuffled"
    # Only a split that tests on the very first day can notice its sales.
    if backtest(1e4 * (DAYS == 1), 9, 20) > 1:
        return "trains_on_later_rows"
    return "ignores_horizon" if abs(short - long) < 1e-6 else ""


def _keeps_sales_with_days(backtest: Backtest) -> Finding | None:
    sales = DAYS + backtest.rng.random(N_DAYS)
    rising, jumbled = backtest(sales, 3, 6), backtest(backtest.rng.permutation(sales), 3, 6)
    if rising < 1 or abs(rising - jumbled) > 1e-9:
        return None
    evidence = (
        f"You reported {rising:.2f} both for sales that rise steadily and for the same sales "
        "dealt out to the days at random, which are far harder to forecast."
    )
    return backtest.finding(evidence, "sales_sorted_by_size")


def _runs_forwards(backtest: Backtest) -> Finding | None:
    if backtest(np.maximum(DAYS, 25), 1, 2) > 1e-6:
        return None
    evidence = "Where sales rise on all but the first 25 days, you reported no error at all."
    cause = (
        "You test only on the earliest days, as happens when the rows are sorted newest first. "
        "Put the oldest day first, and test on the days after the training days."
    )
    return Finding(evidence, "runs_backwards", cause)


def _mean_absolute(backtest: Backtest) -> Finding | None:
    given = backtest(9 * (DAYS % 3 == 0), 3, 6)
    evidence = (
        f"Where the errors are -3, -3 and 6 in turn, the MAE is 4, but you reported {given:.2f}."
    )
    if abs(given - 3) < 1e-6:
        return backtest.finding(evidence, "median_error")
    if abs(given) >= 1e-6:
        return None
    # Errors that cancel also leave the result on a rising line as it was.
    if abs(backtest(DAYS + 90 * (DAYS % 3 == 0), 3, 6) - backtest(DAYS, 3, 6)) < 1e-6:
        return backtest.finding(evidence, "errors_cancel")
    usual = "The usual causes are reordering or smoothing the sales, and scoring only some days."
    return Finding(evidence, "misses_errors", usual_causes=usual)


def probes(has_gap: bool) -> list[Probe]:
    def probe(description: str, test: Callable[[Backtest], Finding | None]) -> Probe:
        return Probe(description, lambda call, rng: test(Backtest(call, rng, has_gap)))

    return [
        probe("a shop whose sales are dealt out at random", _keeps_sales_with_days),
        probe("a shop whose sales have no noise", _tests_the_right_days),
        probe("a shop whose sales start level and then rise", _runs_forwards),
        probe("a shop whose sales repeat every three days", _mean_absolute),
    ]
