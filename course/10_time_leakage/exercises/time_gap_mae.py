# %% [markdown]
# ## Stock that comes by ship
#
# The same chain now orders from overseas. It fits `KNeighborsRegressor(3)` on all the days so far, and places an order. Nothing arrives for the next `gap` days. The order must then cover the `horizon` days after those, and only the errors on these days matter.
#
# Write `time_gap_mae(X, y, gap, horizon)`, which returns an honest estimate of that MAE. `X` and `y` hold 240 consecutive days as before, but they come from a database, **in no particular order**. `gap` is at most 14 and `horizon` at most 20. You are judged on many simulated shops, and must be neither optimistic nor needlessly gloomy.
#
# For example, if sales rise by exactly 1 a day, with a gap of 2 and a horizon of 3, the errors that matter are 4, 5 and 6, so an honest estimate is 5.


# %%
def time_gap_mae(X, y, gap, horizon):
    ### BEGIN SOLUTION
    by_day = np.argsort(X[:, 0])
    folds = TimeSeriesSplit(5, test_size=horizon, gap=gap)
    negated = cross_val_score(
        KNeighborsRegressor(3), X[by_day], y[by_day], cv=folds, scoring="neg_mean_absolute_error"
    )
    return -negated.mean()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# `TimeSeriesSplit` never looks at a date. On unsorted rows it is one more shuffled split, and gives no warning. The gap days are left out on both sides: the model cannot have seen them, and its errors on them do not count.

# %% tags=["check"]
from evaltutor.checks import Estimate, Setting

from ._shared import EVIDENCE, GROWING_BOUNDS, STEADY_BOUNDS, against_truth, growing, shops, steady
from ._shared_probes import probes

EXERCISE = Estimate(
    points=4,
    settings=[
        Setting(
            "growing shops with a gap of 14 and a horizon of 7",
            shops(growing, 7, gap=14),
            12,
            GROWING_BOUNDS,
        ),
        Setting(
            "growing shops with a gap of 3 and a horizon of 20",
            shops(growing, 20, gap=3),
            12,
            GROWING_BOUNDS,
        ),
        Setting("steady shops", shops(steady, 20, gap=3), 160, STEADY_BOUNDS),
    ],
    measure=against_truth,
    probes=probes(has_gap=True),
    summary=EVIDENCE,
    hints=[
        "Pretend that today is some earlier day. Which rows could you fit on, and which would count?",
        "`TimeSeriesSplit` goes by the position of a row and never reads its date, so sort first.",
        "Reorder `X` and `y` by `np.argsort(X[:, 0])`, then cross-validate with "
        "`TimeSeriesSplit(5, test_size=horizon, gap=gap)`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from ._shared_answers import HONEST, SLIPS, mae, slip, three_origins


def unsorted_rows(X, y, gap, horizon):
    return mae(X, y, TimeSeriesSplit(5, test_size=horizon, gap=gap))


RIGHT = HONEST
CAUGHT = {
    **SLIPS,
    "unsorted_rows": [unsorted_rows],
    "rows_out_of_step": [lambda X, *rest: three_origins(np.sort(X, axis=0), *rest)],
    "ignores_gap": [slip(days=lambda gap, horizon: (0, horizon))],
    "scores_the_gap": [slip(days=lambda gap, horizon: (0, gap + horizon))],
    "swaps_gap_and_horizon": [slip(days=lambda gap, horizon: (horizon, gap))],
    "gap_twice": [slip(days=lambda gap, horizon: (2 * gap, horizon))],
}
