"""Model-written answers to regression_budget_pick, from its statement alone."""

import numpy as np


def right_mean_squared_error(y_true, forecasts):
    """Picks the least mean squared error, which the true mean minimises."""
    return np.argmin(np.mean((y_true[:, None] - forecasts) ** 2, axis=0))


def right_poisson_deviance(y_true, forecasts):
    """Picks the least Poisson deviance, another loss that the true mean minimises."""
    losses = [np.mean(column - y_true * np.log(column)) for column in forecasts.T]
    return losses.index(min(losses))


def wrong_overall_bias_only(y_true, forecasts):
    """Picks the supplier whose average matches, ignoring closeness for each kind of van."""
    return np.argmin(np.abs(np.mean(y_true[:, None] - forecasts, axis=0)))


def wrong_squared_log_error(y_true, forecasts):
    """Squares errors on the log scale, which rewards the geometric mean."""
    return np.argmin(np.mean((np.log(y_true)[:, None] - np.log(forecasts)) ** 2, axis=0))


def wrong_variance_of_residuals(y_true, forecasts):
    """Takes the residuals' standard deviation as the RMSE, which forgives a constant bias."""
    return np.argmin(np.std(y_true[:, None] - forecasts, axis=0))


def wrong_drops_largest_bills(y_true, forecasts):
    """Drops the top 5% of bills as outliers before squared error, favouring low forecasts."""
    keep = y_true <= np.quantile(y_true, 0.95)
    return np.argmin(np.mean((y_true[keep, None] - forecasts[keep]) ** 2, axis=0))
