"""What the other answers to several exercises here have in common."""

import numpy as np
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsRegressor


def errors(X, y, train, test):
    """Those of three nearest neighbours, in plain numpy for speed."""
    nearest = np.argpartition(np.abs(X[test] - X[train, 0]), 2, axis=1)[:, :3]
    return y[train][nearest].mean(axis=1) - y[test]


def mae(X, y, folds):
    return np.mean([np.abs(errors(X, y, *fold)).mean() for fold in folds.split(X)])


def by_day(X, y):
    order = np.argsort(X[:, 0])
    return X[order], y[order]


def one_last_block(X, y, gap, horizon):
    test, train = X[:, 0] > X.max() - horizon, X[:, 0] <= X.max() - horizon - gap
    forecasts = KNeighborsRegressor(3).fit(X[train], y[train]).predict(X[test])
    return mean_absolute_error(y[test], forecasts)


def every_origin(X, y, gap, horizon):
    _, y = by_day(X, y)
    return np.mean(
        [
            np.abs(y[end + gap : end + gap + horizon] - y[end - 3 : end].mean())
            for end in range(100, len(y) - gap - horizon + 1)
        ]
    )


def three_origins(X, y, gap, horizon):
    return mae(*by_day(X, y), TimeSeriesSplit(3, test_size=horizon, gap=gap))


def ten_sliding_origins(X, y, gap, horizon):
    return mae(*by_day(X, y), TimeSeriesSplit(10, test_size=horizon, gap=gap, max_train_size=30))


def shuffled(X, y, gap, horizon):
    return mae(X, y, KFold(5, shuffle=True, random_state=0))


def default_blocks(X, y, gap, horizon):
    return mae(*by_day(X, y), TimeSeriesSplit(5, gap=gap))


def keeps_the_minus_sign(X, y, gap, horizon):
    return -three_origins(X, y, gap, horizon)


def last_block_cut_short(X, y, gap, horizon):
    _, y = by_day(X, y)
    ends = range(121, len(y) - gap, horizon)
    return np.mean([np.abs(y[e + gap :][:horizon] - y[e - 3 : e].mean()).mean() for e in ends])


def slip(score=lambda e: np.abs(e).mean(), k=3, days=lambda gap, horizon: (gap, horizon)):
    """A backtest with another metric, number of neighbours, or gap and horizon."""

    def backtest(X, y, gap, horizon):
        (_, y), (gap, horizon) = by_day(X, y), days(gap, horizon)
        ends = range(100, 200, 20)
        return np.mean([score(y[e + gap :][:horizon] - y[e - k : e].mean()) for e in ends])

    return backtest


HONEST = [one_last_block, every_origin, three_origins, ten_sliding_origins, last_block_cut_short]
SLIPS = {
    "shuffled": [shuffled],
    "trains_on_later_rows": [lambda X, y, gap, horizon: mae(*by_day(X, y), KFold(5))],
    "training_score": [lambda X, y, *_: np.abs(errors(X, y, slice(None), slice(None))).mean()],
    "runs_backwards": [lambda X, *rest: three_origins(-X, *rest)],
    "ignores_horizon": [default_blocks],
    "skips_the_horizon": [slip(days=lambda gap, horizon: (horizon, horizon))],
    "one_day_ahead": [slip(days=lambda gap, horizon: (gap, 1))],
    "furthest_day_only": [slip(days=lambda gap, horizon: (gap + horizon - 1, 1))],
    "starts_a_day_early": [slip(days=lambda gap, horizon: (gap - 1, horizon))],
    "starts_a_day_late": [slip(days=lambda gap, horizon: (gap + 1, horizon))],
    "block_off_by_one": [slip(days=lambda gap, horizon: (gap, horizon + 1))],
    "other_model": [slip(k=1), slip(k=4), slip(k=5)],
    "other_metric": [slip(lambda e: np.mean(e**2) / (e.var() + 1e-9))],
    "root_mean_square": [slip(lambda e: np.sqrt(np.mean(e**2)))],
    "mean_square": [slip(lambda e: np.mean(e**2))],
    "adds_up_errors": [slip(lambda e: np.abs(e).sum())],
    "median_error": [slip(lambda e: np.median(np.abs(e)))],
    "sales_sorted_by_size": [lambda X, y, *days: slip()(np.sort(X, axis=0), np.sort(y), *days)],
    "errors_cancel": [slip(lambda e: abs(e.mean()))],
    "negative_error": [keeps_the_minus_sign],
}
