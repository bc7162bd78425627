"""Model-written answers to time_gap_mae, from its statement alone."""

import numpy as np
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def _in_order(X, y):
    order = np.argsort(X[:, 0])
    return X[order], y[order]


def _mae(X, y, folds):
    model = KNeighborsRegressor(3)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error").mean()


def right_sorted_gap_split(X, y, gap, horizon):
    """Sorts by day, and uses five forward folds with the gap and the horizon."""
    return _mae(*_in_order(X, y), TimeSeriesSplit(5, test_size=horizon, gap=gap))


def right_every_origin_by_hand(X, y, gap, horizon):
    """Forecasts the mean of the last three days, as the model does, from every late origin."""
    _, y = _in_order(X, y)
    ends = np.arange(len(y) // 2, len(y) - gap - horizon + 1)
    forecasts = (y[ends - 1] + y[ends - 2] + y[ends - 3]) / 3
    actual = y[ends[:, None] + gap + np.arange(horizon)]
    return float(np.abs(actual - forecasts[:, None]).mean())


def wrong_does_not_sort(X, y, gap, horizon):
    """Splits the rows in the order in which they came."""
    return _mae(X, y, TimeSeriesSplit(5, test_size=horizon, gap=gap))


def wrong_scores_the_gap_too(X, y, gap, horizon):
    """Scores the days of the gap as well as those of the horizon."""
    return _mae(*_in_order(X, y), TimeSeriesSplit(5, test_size=gap + horizon))


def wrong_gap_one_short(X, y, gap, horizon):
    """Starts the test gap days after the last training day, and so skips one day too few."""
    return _mae(*_in_order(X, y), TimeSeriesSplit(5, test_size=horizon, gap=max(gap - 1, 0)))


def wrong_ignores_horizon(X, y, gap, horizon):
    """Leaves the test blocks at their default length of 40 days."""
    return _mae(*_in_order(X, y), TimeSeriesSplit(5, gap=gap))
