"""Model-written answers to clustered_accuracy_interval, from its statement alone."""

import numpy as np
import pandas as pd
from scipy import stats


def _patient_means(correct, patient):
    _, index = np.unique(patient, return_inverse=True)
    return np.bincount(index, weights=correct) / np.bincount(index)


def right_pandas_t_interval(correct, patient):
    """Student's t interval on the patients' own accuracies, grouped with pandas."""
    means = pd.Series(correct, dtype=float).groupby(np.asarray(patient)).mean()
    half = stats.t.ppf(0.975, len(means) - 1) * means.sem()
    return float(max(0, means.mean() - half)), float(min(1, means.mean() + half))


def right_bayesian_bootstrap(correct, patient):
    """Dirichlet weights on whole patients, with percentiles expanded for the small sample."""
    means = _patient_means(correct, patient)
    n = len(means)
    draws = np.random.default_rng(11).dirichlet(np.ones(n), size=300) @ means
    tail = stats.norm.sf(stats.t.ppf(0.975, n - 1) * np.sqrt((n + 1) / (n - 1)))
    return np.quantile(draws, [tail, 1 - tail])


def wrong_assumes_rows_are_sorted(correct, patient):
    """Reshapes the rows into patients without sorting, as if each patient's were adjacent."""
    means = np.reshape(correct, (len(np.unique(patient)), -1)).mean(axis=1)
    half = stats.t.ppf(0.975, len(means) - 1) * stats.sem(means)
    return means.mean() - half, means.mean() + half


def wrong_resamples_rows_within_patients_too(correct, patient):
    """Resamples rows inside each resampled patient, which counts the row noise twice."""
    rng = np.random.default_rng(0)
    n = len(np.unique(patient))
    table = correct[np.argsort(patient)].reshape(n, -1)
    who = rng.integers(n, size=(300, n, 1))
    rows = rng.integers(table.shape[1], size=(300, *table.shape))
    return tuple(np.percentile(table[who, rows].mean(axis=(1, 2)), [2.5, 97.5]))


def wrong_fifth_and_95th_percentiles(correct, patient):
    """Cuts 5% from each tail of the patient bootstrap, which gives a 90% interval."""
    means = _patient_means(correct, patient)
    draws = np.random.default_rng(0).choice(means, size=(300, len(means))).mean(axis=1)
    return tuple(np.percentile(draws, [5, 95]))


def wrong_largest_id_as_patient_count(correct, patient):
    """Takes the largest patient number plus one as the standard error's n, despite the gaps."""
    means = _patient_means(correct, patient)
    half = 1.96 * means.std(ddof=1) / np.sqrt(patient.max() + 1)
    return means.mean() - half, means.mean() + half
