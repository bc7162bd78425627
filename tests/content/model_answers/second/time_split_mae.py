"""Model-written answers to time_split_mae, from its statement alone."""

import numpy as np
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def _error(X, y, folds, scoring="neg_mean_absolute_error"):
    return -cross_val_score(KNeighborsRegressor(3), X, y, cv=folds, scoring=scoring).mean()


def right_time_series_split(X, y, horizon):
    """Uses five forward splits, each testing on one horizon."""
    return _error(X, y, TimeSeriesSplit(5, test_size=horizon))


def right_sliding_windows(X, y, horizon):
    """Forecasts the last three days' mean, as the model does, in every sliding window."""
    windows = np.lib.stride_tricks.sliding_window_view(y, horizon + 3)
    return float(np.abs(windows[:, 3:] - windows[:, :3].mean(axis=1, keepdims=True)).mean())


def wrong_ignores_horizon(X, y, horizon):
    """Leaves the test blocks at their default of 40 days, whatever the horizon."""
    return _error(X, y, TimeSeriesSplit(5))


def wrong_unshuffled_blocks(X, y, horizon):
    """Tests on horizon-long blocks but also trains on the days after them."""
    return _error(X, y, KFold(len(y) // horizon))


def wrong_one_day_too_many(X, y, horizon):
    """Tests on horizon + 1 days after each origin."""
    return _error(X, y, TimeSeriesSplit(5, test_size=horizon + 1))


def wrong_root_mean_square(X, y, horizon):
    """Reports the root mean squared error instead of the MAE."""
    return _error(X, y, TimeSeriesSplit(5, test_size=horizon), "neg_root_mean_squared_error")
