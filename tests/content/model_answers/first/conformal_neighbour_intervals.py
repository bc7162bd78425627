"""Model-written answers to conformal_neighbour_intervals, from its statement alone."""

import numpy as np
from sklearn.neighbors import KNeighborsRegressor


def _conformal(scores, level=0.9):
    return np.sort(scores)[int(np.ceil((len(scores) + 1) * level)) - 1]


def _around(model, X_new, half):
    predictions = model.predict(X_new)
    return predictions - half, predictions + half


def right_split_conformal(X, y, X_new, n_neighbors):
    """Fits on 250 rows and takes the conformal rank of the errors on the rest."""
    model = KNeighborsRegressor(n_neighbors).fit(X[:250], y[:250])
    return _around(model, X_new, _conformal(np.abs(y[250:] - model.predict(X[250:]))))


def right_leave_one_out(X, y, X_new, n_neighbors):
    """Fits on all rows and calibrates on errors from neighbours other than the row itself."""
    model = KNeighborsRegressor(n_neighbors).fit(X, y)
    others = model.kneighbors(return_distance=False)
    return _around(model, X_new, _conformal(np.abs(y - y[others].mean(axis=1))))


def wrong_calibrates_on_all_rows(X, y, X_new, n_neighbors):
    """Fits on half the rows but takes errors from all, the training half included."""
    model = KNeighborsRegressor(n_neighbors).fit(X[:200], y[:200])
    return _around(model, X_new, _conformal(np.abs(y - model.predict(X))))


def wrong_ignores_n_neighbors(X, y, X_new, n_neighbors):
    """Ignores n_neighbors and uses the default five."""
    model = KNeighborsRegressor().fit(X[:250], y[:250])
    return _around(model, X_new, _conformal(np.abs(y[250:] - model.predict(X[250:]))))


def wrong_level_95(X, y, X_new, n_neighbors):
    """Takes the 95% rank of absolute errors, as if two tails had to be allowed for."""
    model = KNeighborsRegressor(n_neighbors).fit(X[:250], y[:250])
    return _around(model, X_new, _conformal(np.abs(y[250:] - model.predict(X[250:])), 0.95))


def wrong_signed_errors(X, y, X_new, n_neighbors):
    """Forgets the absolute value, so the intervals cover about 80%."""
    model = KNeighborsRegressor(n_neighbors).fit(X[:250], y[:250])
    return _around(model, X_new, _conformal(y[250:] - model.predict(X[250:])))
