"""Model-written answers to time_gap_mae, from its statement alone."""

import numpy as np
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor


def _in_order(X, y):
    order = np.argsort(X[:, 0])
    return X[order], y[order]


def _backtest(X, y, gap, size):
    folds = TimeSeriesSplit(5, test_size=size, gap=gap)
    model = KNeighborsRegressor(3)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_absolute_error").mean()


def right_time_series_split(X, y, gap, horizon):
    """Sorts by day and uses TimeSeriesSplit with the gap and the horizon."""
    return _backtest(*_in_order(X, y), gap, horizon)


def right_every_origin_by_hand(X, y, gap, horizon):
    """Forecasts the last three days' mean, as the model does, from every origin after day 60."""
    sales = _in_order(X, y)[1]
    errors = [
        np.abs(sales[end + gap : end + gap + horizon] - sales[end - 3 : end].mean())
        for end in range(60, len(sales) - gap - horizon + 1)
    ]
    return float(np.mean(errors))


def wrong_unsorted(X, y, gap, horizon):
    """Splits the rows as they come, without sorting them by day."""
    return _backtest(X, y, gap, horizon)


def wrong_scores_the_gap_days(X, y, gap, horizon):
    """Scores the gap's days as well as the horizon's."""
    return _backtest(*_in_order(X, y), 0, gap + horizon)


def wrong_gap_one_short(X, y, gap, horizon):
    """Starts scoring on the gap's last day, one day too early."""
    return _backtest(*_in_order(X, y), max(gap - 1, 0), horizon)


def wrong_sorts_sales_separately(X, y, gap, horizon):
    """Sorts the sales by their own size instead of by day."""
    return _backtest(np.sort(X, axis=0), np.sort(y), gap, horizon)
