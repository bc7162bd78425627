"""Model-written answers to time_split_mae, from its statement alone."""

import numpy as np
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def _error(X, y, folds, scoring="neg_mean_absolute_error"):
    return -cross_val_score(KNeighborsRegressor(3), X, y, cv=folds, scoring=scoring).mean()


def right_forward_folds(X, y, horizon):
    """Uses eight forward folds, each as long as the horizon."""
    return _error(X, y, TimeSeriesSplit(8, test_size=horizon))


def right_every_origin_by_hand(X, y, horizon):
    """Forecasts the mean of the last three days, as the model does, from every late origin."""
    windows = np.lib.stride_tricks.sliding_window_view(y[len(y) // 2 :], 3 + horizon)
    return float(np.abs(windows[:, 3:] - windows[:, :3].mean(axis=1, keepdims=True)).mean())


def wrong_ignores_horizon(X, y, horizon):
    """Leaves the test blocks at their default length of 40 days."""
    return _error(X, y, TimeSeriesSplit(5))


def wrong_refits_every_day(X, y, horizon):
    """Refits before each of the last horizon days, so that every forecast is one day ahead."""
    return _error(X, y, [(np.arange(day), [day]) for day in range(len(y) - horizon, len(y))])


def wrong_trains_on_first_test_day(X, y, horizon):
    """Ends the training rows one day late, so that they include the first test day."""
    folds = TimeSeriesSplit(5, test_size=horizon).split(X)
    return _error(X, y, [(np.arange(test[0] + 1), test) for _, test in folds])


def wrong_root_mean_square(X, y, horizon):
    """Reports the root mean squared error in place of the MAE."""
    return _error(X, y, TimeSeriesSplit(5, test_size=horizon), "neg_root_mean_squared_error")
