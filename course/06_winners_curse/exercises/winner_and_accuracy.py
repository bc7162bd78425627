# %% [markdown]
# ## Buy a model, and say how good it is
#
# Fifty vendors have each run a finished model on your 200 labelled rows. You must buy one, and tell your manager what accuracy to expect from it. No more rows are coming.
#
# Write `winner_and_accuracy(predictions, y_true)`. `predictions` has shape `(200, 50)`, with one column of 0s and 1s for each vendor, and `y_true` holds the 200 labels. The rows are in random order, and no vendor trained on them. Return a pair `(column, accuracy)`: the column that you choose, counted from 0, and your estimate of its accuracy on future rows.
#
# The check runs your function on hundreds of simulated markets whose truths it knows. Where one vendor is far better, you must usually choose it. In every kind of market your estimate must be right on average, to within about 0.02, and typically within 0.15 of your chosen vendor's truth.
#
# For example, if you return `(7, 0.66)` and column 7 has a true accuracy of 0.70, your error in that market is -0.04.


# %%
def winner_and_accuracy(predictions, y_true):
    ### BEGIN SOLUTION
    is_right = predictions == y_true[:, None]
    half = len(y_true) // 2
    column = np.argmax(is_right[:half].mean(axis=0))
    return column, is_right[half:, column].mean()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The models are already fitted, so only two jobs remain, choosing and reporting, and each gets its own rows. More rows for choosing find a better vendor; more for reporting give a steadier estimate. Subtracting a fixed allowance does not work, because the curse is large when the vendors are level and absent when one is far ahead.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    Array,
    Bound,
    Estimate,
    Mistake,
    NotPassed,
    Setting,
    Trial,
    require_numbers,
)
from evaltutor.worlds import Candidates

N_VENDORS, N_ROWS = 50, 200
ALL = slice(None)


def _market(
    description: str, accuracy: float, lead: float, n_trials: int, n_compared: int, *bounds: Bound
) -> Setting:
    def draw(rng: np.random.Generator) -> Trial:
        world = Candidates(N_VENDORS, accuracy, lead, leader=int(rng.integers(N_VENDORS)))
        rows = world.sample(N_ROWS, rng)
        observed = np.mean(rows.y[:, None] == rows.X, axis=0)
        return Trial((rows.X, rows.y), (world.true_accuracies(), observed))

    return Setting(description, draw, n_trials, bounds, n_compared, compare_average=True)


def _purchase_measures(returned: Any, hidden: tuple[Array, Array]) -> dict[str, float]:
    truths, _ = hidden
    column, reported = require_numbers(returned, 2, "a pair of numbers (column, accuracy)")
    if column not in range(len(truths)) or not 0 <= reported <= 1:
        raise NotPassed(
            f"The column comes first, a whole number from 0 to {len(truths) - 1}, and then an "
            f"accuracy from 0 to 1. Your function returned ({column:g}, {reported:g})."
        )
    truth = truths[int(column)]
    return {
        "reported": reported,
        "truth": truth,
        "error": reported - truth,
        "distance": abs(reported - truth),
        "found": float(truth == truths.max()),
    }


def _against_all_rows(returned: Any, hidden: tuple[Array, Array]) -> list[float]:
    """How a purchase compares with the scores on all rows. That shows which rows did which job."""
    column, reported = returned
    own, best = hidden[1][int(column)], hidden[1].max()
    gap = reported - own
    return [
        own == best,
        abs(gap) < 1e-9,
        10 * (best - own),
        15 * np.clip(gap, -0.15, 0.15),
        8 * abs(gap),
    ]


def _buyer(
    choose: slice,
    report: slice,
    adjust: Callable[[Any], Any] = lambda accuracy: accuracy,
    shortlist: int = 1,
    sign: int = 1,
) -> Callable[..., Any]:
    """The reporting rows pick among the `shortlist` vendors who did best on the choosing rows."""

    def buy(predictions: Array, y_true: Array) -> tuple[int, float]:
        is_right = predictions == y_true[:, None]
        columns = np.argsort(-sign * is_right[choose].sum(axis=0), kind="stable")[:shortlist]
        accuracies = is_right[report, columns].mean(axis=0)
        return columns[accuracies.argmax()], min(max(adjust(accuracies.max()), 0), 1)

    return buy


def _split(n_choosing: int, **options: Any) -> Callable[..., Any]:
    return _buyer(slice(n_choosing), slice(n_choosing, None), **options)


def _less(z: float, n_rows: int = N_ROWS) -> Callable[[Any], Any]:
    return lambda accuracy: accuracy - z * np.sqrt(accuracy * (1 - accuracy) / n_rows)


def _shrinks(weight: float) -> Callable[..., Any]:
    def buy(predictions: Array, y_true: Array) -> tuple[int, float]:
        accuracies = np.mean(predictions == y_true[:, None], axis=0)
        return accuracies.argmax(), weight * accuracies.mean() + (1 - weight) * accuracies.max()

    return buy


def _slip(name: str, explanation: str, *buyers: Callable[..., Any]) -> list[Mistake]:
    return [Mistake(each, explanation, name) for each in buyers]


_SPLIT = "Choose the vendor on one part of the rows, and measure it on the other part alone."
_SIZES = (100, 140, 160)
_MISTAKES = [
    *_slip(
        "reports_the_best_score",
        "You report the best score on all the rows. The winner won partly by luck on those very "
        f"rows, and the luck will not come again. {_SPLIT}",
        _buyer(ALL, ALL),
    ),
    *_slip(
        "chooses_on_all_rows",
        "Your results are what one gets by choosing on all the rows, and then measuring on some of "
        f"them again. Those rows helped the vendor to win, so they flatter it. {_SPLIT}",
        *(_buyer(ALL, slice(n, None)) for n in _SIZES),
        _buyer(ALL, ALL, lambda accuracy: accuracy + 1e-6),  # as by averaging resamples
    ),
    *_slip(
        "reports_on_all_rows",
        "You choose on some of the rows, but report the vendor's accuracy on all of them. That "
        f"includes the rows on which it was lucky. {_SPLIT}",
        *(_buyer(slice(n), ALL) for n in (60, *_SIZES)),
    ),
    *_slip(
        "reports_the_choosing_rows",
        "Your results are what one gets by reporting the best score on a part of the rows. The "
        f"winner won partly by luck on that part, and the luck will not come again. {_SPLIT}",
        *(_buyer(slice(n), slice(n)) for n in (60, *_SIZES)),
    ),
    *_slip(
        "held_out_rows_help_to_choose",
        "Your results are what one gets when the measuring rows have a say in the choice, as when "
        "they pick from a shortlist or overlap the choosing rows. Settle on one vendor before you "
        "look at any of them.",
        *(_split(n, shortlist=k) for n in (100, 140) for k in (2, 4, 10)),
        *(_buyer(slice(n), slice(start, None)) for n, start in [(120, 80), (140, 100)]),
    ),
    *_slip(
        "subtracts_an_allowance",
        "Your results are what one gets by taking an allowance for luck off the best score. The "
        "luck is large when the vendors are level and absent when one is far ahead, so no one "
        f"allowance fits. {_SPLIT}",
        *(_buyer(ALL, ALL, _less(z)) for z in (1, 1.6, 2.2, 3)),
        *(_buyer(ALL, ALL, partial(np.add, -cut)) for cut in (0.03, 0.05, 0.08, 0.11)),
    ),
    *_slip(
        "reports_a_lower_bound",
        "Your results are what one gets by measuring on held-out rows and then taking something "
        "off, as for the low end of an interval. Held-out rows need no allowance for luck. Report "
        "their accuracy as it is.",
        *(_split(n, adjust=_less(z, N_ROWS - n)) for n in (100, 140) for z in (1, 2)),
    ),
    *_slip(
        "mixes_in_other_vendors",
        "Your results are what one gets by using the average of all the vendors, or by pulling the "
        f"winner's score towards it. That sells a vendor short when it really is better. {_SPLIT}",
        *map(_shrinks, (1, 0.7, 0.5)),
    ),
    *_slip(
        "measures_on_few_rows",
        "Your estimates scatter like those from a handful of rows. They may be right on average, "
        "but your manager gets only one. Keep a quarter to a half of the rows for measuring.",
        *(_split(N_ROWS - n) for n in (1, 2, 3, 5)),
    ),
    *_slip(
        "chooses_the_worst",
        "You choose the vendor with the most mistakes. Take the `argmax` of the accuracies, or the "
        "`argmin` of the error rates.",
        _split(100, sign=-1),
    ),
    *_slip(
        "reports_the_error_rate",
        "You report the share of rows that your vendor gets wrong. Accuracy is the share that it "
        "gets right.",
        _split(100, adjust=lambda accuracy: 1 - accuracy),
    ),
]
_EVIDENCE = (
    "On {setting} you reported {reported:.3f} on average. "
    "The truth for the vendors you chose is {truth:.3f}."
)


def _unbiased(cut: float) -> list[Bound]:
    high = (
        "The usual causes are that rows which helped to choose the vendor also measure it, and "
        "that the column returned is not the one measured."
    )
    low = (
        "The usual causes are subtracting an allowance for luck, and mixing in the scores of other "
        "vendors. Too low is a bias too."
    )
    return [
        Bound("error", "optimistic", _EVIDENCE, at_most=cut, usual_causes=high),
        Bound("error", "pessimistic", _EVIDENCE, at_least=-0.03, usual_causes=low),
    ]


_NOISY = Bound(
    "distance",
    "noisy",
    "On {setting} your estimate was typically {distance:.2f} from the truth.",
    at_most=0.15,
    usual_causes="The usual causes are measuring on too few rows, and a share that is not accuracy.",
)
_POOR_CHOICE = Bound(
    "found",
    "poor_choice",
    "On {setting} you chose that vendor only {found:.0%} of the time.",
    at_least=0.55,
    usual_causes="The usual causes are comparing the vendors on too few rows or by something other "
    "than accuracy, and returning a number that is not the winner's column, counted from 0.",
)

EXERCISE = Estimate(
    points=4,
    settings=[
        _market("markets where every vendor guesses", 0.5, 0, 900, 160, _NOISY, *_unbiased(0.017)),
        _market(
            "markets with one far better vendor", 0.55, 0.3, 250, 40, _POOR_CHOICE, *_unbiased(0.03)
        ),
        _market("markets of equally good vendors", 0.8, 0, 250, 0, *_unbiased(0.03)),
    ],
    mistakes=_MISTAKES,
    references=[_split(n) for n in (60, 100, 160)],
    signature=_against_all_rows,
    measure=_purchase_measures,
    summary=_EVIDENCE,
    hints=[
        "The rows have two jobs to do here. Can the same rows do both?",
        "Divide the rows. Choose the vendor on one part, and measure that vendor on the other.",
        "With `is_right = predictions == y_true[:, None]`, choose "
        "`np.argmax(is_right[:100].mean(axis=0))`, and report that column's mean in `is_right[100:]`.",
    ],
)

# %% tags=["answers"]
import numpy as np


def buyer(name, choose, report):
    def buy(predictions, y_true):
        is_right = predictions == y_true[:, None]
        column = is_right[choose].mean(axis=0).argmax()
        return column, is_right[report, column].mean()

    buy.__name__ = name
    return buy


def chooses_on_all_and_rotates_the_estimate(predictions, y_true):
    is_right, fold = predictions == y_true[:, None], np.arange(len(y_true)) % 5
    held_out = [is_right[fold == i, is_right[fold != i].sum(axis=0).argmax()] for i in range(5)]
    return [int(is_right.sum(axis=0).argmax()), float(np.mean(held_out))]


def buys_the_first(predictions, y_true):
    return 0, np.mean(predictions[:, 0] == y_true)


ALL = np.s_[:]
SHUFFLED = np.random.default_rng(0).permutation(200)

RIGHT = [
    buyer("shuffles_70_30", SHUFFLED[:140], SHUFFLED[140:]),
    buyer("splits_90_10", np.s_[:180], np.s_[180:]),
    buyer("splits_20_80", np.s_[:40], np.s_[40:]),
    chooses_on_all_and_rotates_the_estimate,
]
CAUGHT = {
    "chooses_on_all_rows": [buyer("chooses_on_all", ALL, SHUFFLED[120:])],
    "reports_on_all_rows": [buyer("reports_on_all", SHUFFLED[:120], ALL)],
    "reports_the_choosing_rows": [buyer("uses_one_part", SHUFFLED[:100], SHUFFLED[:100])],
    "measures_on_few_rows": [buyer("reports_on_two_rows", np.s_[2:], np.s_[:2])],
    "poor_choice": [buys_the_first],
}
