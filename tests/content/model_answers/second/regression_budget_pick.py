"""Model-written answers to regression_budget_pick, from its statement alone."""

import numpy as np


def right_squared_error(y_true, forecasts):
    """Pick the lowest mean squared error, which the true mean minimises."""
    return np.argmin(np.mean((y_true[:, None] - forecasts) ** 2, axis=0))


def right_poisson_deviance(y_true, forecasts):
    """Pick the lowest Poisson deviance (up to a constant), which the true mean also minimises."""
    losses = [np.mean(column - y_true * np.log(column)) for column in forecasts.T]
    return losses.index(min(losses))


def wrong_total_only(y_true, forecasts):
    """Compares only the fleet's average charge with its average bill, so errors cancel."""
    return np.argmin(np.abs(np.mean(y_true[:, None] - forecasts, axis=0)))


def wrong_squared_log_error(y_true, forecasts):
    """Squares errors on the log scale, which rewards the geometric mean and not the mean."""
    residuals = np.log(y_true)[:, None] - np.log(forecasts)
    return np.argmin(np.mean(residuals**2, axis=0))


def wrong_residual_spread(y_true, forecasts):
    """Takes the residuals' standard deviation for the RMSE, so a steady undercharge is free."""
    return np.argmin(np.std(y_true[:, None] - forecasts, axis=0))


def wrong_drops_large_bills(y_true, forecasts):
    """Drops the largest 5% of bills as outliers, which favours forecasts below the mean."""
    keep = y_true <= np.quantile(y_true, 0.95)
    return np.argmin(np.mean((y_true[keep, None] - forecasts[keep]) ** 2, axis=0))
