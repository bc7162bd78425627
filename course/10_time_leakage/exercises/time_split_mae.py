# %% [markdown]
# ## Repair a shuffled test
#
# A chain of shops fits `KNeighborsRegressor(3)` on all of a shop's days so far, and forecasts each of the next `horizon` days with no refitting. The function below is meant to estimate the MAE of those forecasts, but the shops keep finding larger errors than it reports. Repair it, and keep the model.
#
# `X` has one column, the day's number, and `y` holds the sales. There are 240 consecutive days, in time order, and `horizon` is at most 20. The check runs your function on many simulated shops, some growing and some steady, and compares your average with the true error on the days after the data ends.
#
# For example, if sales rise by exactly 1 a day, the model forecasts 1 below the last day's sales. With a horizon of 3 its errors are 2, 3 and 4, so an honest estimate is 3.


# %% tags=["starter"]
def time_split_mae(X, y, horizon):
    folds = KFold(5, shuffle=True, random_state=0)
    model = KNeighborsRegressor(3)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error").mean()


# %% tags=["solution"]
def time_split_mae(X, y, horizon):
    folds = TimeSeriesSplit(5, test_size=horizon)
    model = KNeighborsRegressor(3)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error").mean()


# %% [markdown] tags=["solution"]
# Two things have to match the real job: the training days come first, and each test block is `horizon` days long. Left to itself, `TimeSeriesSplit(5)` would test on blocks of 40 days here, and report too large an error for the growing shops.

# %% tags=["check"]
from evaltutor.checks import Repair, Setting

from ._shared import EVIDENCE, GROWING_BOUNDS, STEADY_BOUNDS, against_truth, growing, shops, steady
from ._shared_probes import probes

EXERCISE = Repair(
    points=3,
    settings=[
        Setting("growing shops forecast for 20 days", shops(growing, 20), 12, GROWING_BOUNDS),
        Setting("growing shops forecast for 5 days", shops(growing, 5), 20, GROWING_BOUNDS),
        Setting("steady shops", shops(steady, 20), 160, STEADY_BOUNDS),
    ],
    measure=against_truth,
    probes=probes(has_gap=False),
    summary=EVIDENCE,
    hints=[
        "In use, where do the training days lie compared with the days being forecast?",
        "Turning off the shuffle is not enough, because `KFold` still trains on later days. "
        "The length of each test block matters too.",
        "Replace the folds with `TimeSeriesSplit(5, test_size=horizon)`.",
    ],
)

# %% tags=["answers"]
from ._shared_answers import HONEST, SLIPS


def without_gap(*answers):
    """The same answers, for the exercise that has no gap."""

    def adapt(answer):
        def adapted(X, y, horizon):
            return answer(X, y, 0, horizon)

        adapted.__name__ = answer.__name__
        return adapted

    return [adapt(answer) for answer in answers]


RIGHT = without_gap(*HONEST)
CAUGHT = {name: without_gap(*answers) for name, answers in SLIPS.items()}
