"""Model-written answers to clustered_accuracy_interval, from its statement alone."""

import numpy as np
import pandas as pd
from scipy import stats


def _patient_means(correct, patient):
    return np.array([correct[patient == p].mean() for p in np.unique(patient)])


def right_jackknife_over_patients(correct, patient):
    """Leaves out one patient at a time, and builds a t interval on the jackknife error."""
    left_out = np.array([correct[patient != p].mean() for p in np.unique(patient)])
    n = len(left_out)
    half = stats.t.ppf(0.975, n - 1) * np.sqrt((n - 1) * left_out.var())
    return float(max(0, correct.mean() - half)), float(min(1, correct.mean() + half))


def right_bayesian_bootstrap(correct, patient):
    """Reweights the patients' accuracies with 300 Dirichlet draws, and takes percentiles."""
    means = pd.Series(correct).groupby(patient).mean().to_numpy()
    weights = np.random.default_rng(0).dirichlet(np.ones(len(means)), 300)
    return tuple(np.quantile(weights @ means, [0.025, 0.975], method="weibull"))


def wrong_assumes_rows_sorted(correct, patient):
    """Reshapes the rows into patients without sorting them by patient first."""
    means = correct.reshape(len(np.unique(patient)), -1).mean(axis=1)
    half = stats.t.ppf(0.975, len(means) - 1) * stats.sem(means)
    return means.mean() - half, means.mean() + half


def wrong_ninety_percent(correct, patient):
    """Takes the 5th and 95th percentiles of the patient bootstrap, which gives a 90% interval."""
    means = _patient_means(correct, patient)
    draws = np.random.default_rng(0).choice(means, (300, len(means))).mean(axis=1)
    return tuple(np.percentile(draws, [5, 95]))


def wrong_resamples_rows_too(correct, patient):
    """Resamples rows within each resampled patient too, which counts the row noise twice."""
    rng = np.random.default_rng(0)
    means = _patient_means(correct, patient)
    rows = len(correct) // len(means)
    draws = rng.binomial(rows, rng.choice(means, (300, len(means)))).mean(axis=1) / rows
    return tuple(np.percentile(draws, [2.5, 97.5]))


def wrong_each_patient_is_one_row(correct, patient):
    """Uses the binomial error with n the number of patients, too wide where they are alike."""
    p = correct.mean()
    half = 1.96 * np.sqrt(p * (1 - p) / len(np.unique(patient)))
    return p - half, p + half
