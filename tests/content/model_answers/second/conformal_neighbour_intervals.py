"""Model-written answers to conformal_neighbour_intervals, from its statement alone."""

import numpy as np
from sklearn.neighbors import KNeighborsRegressor


def _conformal_width(errors, level=0.9):
    rank = int(np.ceil((len(errors) + 1) * level))
    return np.sort(errors)[rank - 1]


def _split_fit(X, y, n_neighbors):
    half = len(y) // 2
    model = KNeighborsRegressor(n_neighbors).fit(X[:half], y[:half])
    return model, y[half:] - model.predict(X[half:])


def right_split_conformal(X, y, X_new, n_neighbors):
    """Fit on one half and take the conformal rank of the absolute errors on the other."""
    model, residuals = _split_fit(X, y, n_neighbors)
    width = _conformal_width(np.abs(residuals))
    predictions = model.predict(X_new)
    return predictions - width, predictions + width


def right_leave_self_out(X, y, X_new, n_neighbors):
    """Fit on all rows and calibrate on jackknife errors, no row being its own neighbour."""
    model = KNeighborsRegressor(n_neighbors).fit(X, y)
    others = model.kneighbors(return_distance=False)
    width = _conformal_width(np.abs(y - y[others].mean(axis=1)))
    predictions = model.predict(X_new)
    return predictions - width, predictions + width


def wrong_fitted_before_split(X, y, X_new, n_neighbors):
    """Sets calibration rows aside but fits the model on all rows, those included."""
    half = len(y) // 2
    model = KNeighborsRegressor(n_neighbors).fit(X, y)
    width = _conformal_width(np.abs(y[half:] - model.predict(X[half:])))
    predictions = model.predict(X_new)
    return predictions - width, predictions + width


def wrong_bell_curve(X, y, X_new, n_neighbors):
    """Assumes bell-shaped errors and uses 1.645 standard deviations of the held-out errors."""
    model, residuals = _split_fit(X, y, n_neighbors)
    width = 1.645 * residuals.std(ddof=1)
    predictions = model.predict(X_new)
    return predictions - width, predictions + width


def wrong_ignores_n_neighbors(X, y, X_new, n_neighbors):
    """Ignores n_neighbors and always uses the default of five neighbours."""
    model, residuals = _split_fit(X, y, 5)
    width = _conformal_width(np.abs(residuals))
    predictions = model.predict(X_new)
    return predictions - width, predictions + width


def wrong_two_tailed_level(X, y, X_new, n_neighbors):
    """Takes the 95% rank of the absolute errors, as if they had two tails, so is too wide."""
    model, residuals = _split_fit(X, y, n_neighbors)
    width = _conformal_width(np.abs(residuals), 0.95)
    predictions = model.predict(X_new)
    return predictions - width, predictions + width
