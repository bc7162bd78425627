# %% [markdown]
# ## An error bar for new patients
#
# A model reads heart traces, and a hospital asks how accurate it will be on new patients. Write `clustered_accuracy_interval(correct, patient)`, which returns a 95% interval for that accuracy. `patient` is an array of whole numbers that says whose each row is. A test set has 40 patients, all with the same number of rows. The rows come in any order, and the patients' numbers have gaps.
#
# The check tries many simulated test sets. In some the patients differ a great deal, and in others not at all. Your intervals must hold the truth about as often as they promise, without being needlessly wide: on average, no more than a fifth wider than 95% takes. If you resample, use 300 resamples, and work in numpy so that the check stays quick.
#
# For example, take 40 patients with 20 rows each and an accuracy of 0.75. If 30 patients are all right and 10 all wrong, a good answer is about `(0.61, 0.88)`. If the mistakes fall on rows at random, it is about `(0.72, 0.78)`.


# %%
def clustered_accuracy_interval(correct, patient):
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    accuracies = [correct[patient == each].mean() for each in np.unique(patient)]
    resamples = rng.choice(accuracies, size=(300, len(accuracies)))
    low, high = np.quantile(resamples.mean(axis=1), [0.025, 0.975])
    return low, high
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Resampling patients lets the data say how much they differ, so the interval widens only when it has to. A patient who is drawn twice must count twice, which selecting rows with `np.isin` would not do. Averaging the patients' accuracies is right because they all have the same number of rows; otherwise, add up the counts as the lesson did for days. At work, call `scipy.stats.bootstrap((accuracies,), np.mean)`.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import COVERAGE, Array, Bound, Estimate, Mistake, Setting, Trial
from evaltutor.stats.intervals import wilson_ends
from evaltutor.worlds import UnevenPeople

from ._shared import (
    NINETY,
    NINETY_NINE,
    ONE_STANDARD_ERROR,
    against_needed_width,
    centre_and_width,
    covers,
    not_too_wide,
    wide_enough,
)

N_PATIENTS = 40


def _patients(
    description: str,
    alike: tuple[float, float],
    n_trials: int,
    *bounds: Bound,
    shuffle: bool = True,
) -> Setting:
    def draw(rng: np.random.Generator) -> Trial:
        world = UnevenPeople(
            rng.uniform(0.55, 0.85), rng.uniform(*alike), int(rng.integers(15, 31))
        )
        correct, person = world.outcomes(N_PATIENTS * world.rows_each, rng)
        patient = rng.choice(1000, N_PATIENTS, replace=False)[person]
        order = rng.permutation(len(person)) if shuffle else np.argsort(patient, kind="stable")
        hidden = world.accuracy, world.true_standard_error(N_PATIENTS)
        return Trial((correct[order], patient[order]), hidden)

    return Setting(description, draw, n_trials, bounds, n_compared=40, compare_average=True)


def _by_patient(method: Callable[[Array], Any], sort: bool = True) -> Callable[..., Any]:
    """`method` is given a table of outcomes with one line for each patient."""
    return lambda correct, patient: method(
        (correct[np.argsort(patient)] if sort else correct).reshape(N_PATIENTS, -1)
    )


def _around(values: Array, z: float = 1.96, variance: float | None = None) -> Array:
    """The mean plus or minus z standard errors. `variance` is that of one value."""
    variance = values.var(ddof=1) if variance is None else variance
    return values.mean() + np.array([-z, z]) * np.sqrt(variance / values.size)


def _of_means(rows: Array, z: float = 1.96) -> Array:
    return _around(rows.mean(axis=1), z)


def _within(rows: Array) -> float:
    """What the luck of a patient's own rows adds to the variance of their accuracy."""
    return float(rows.var(axis=1).mean() / rows.shape[1])


def _with_absent_patients(correct: Array, patient: Array) -> Array:
    return _around(np.bincount(patient.astype(np.intp), correct) * N_PATIENTS / len(correct))


def _slip(name: str, explanation: str, *methods: Callable[[Array], Any]) -> list[Mistake]:
    return [Mistake(_by_patient(each), explanation, name) for each in methods]


def _reaching(*zs: float) -> list[Callable[[Array], Any]]:
    """The percentiles of 300 resamples reach a little less far than z, and a t interval further."""
    return [partial(_of_means, z=z) for z in zs]


_MISTAKES = [
    *_slip(
        "treats_rows_as_independent",
        "Your intervals are what one gets by treating the rows as independent. Much of the luck "
        "lies in which patients were drawn, so work out one accuracy for each patient, and "
        "resample those.",
        _around,
        lambda rows: _around(rows, 1.9),
    ),
    Mistake(
        _by_patient(_of_means, sort=False),
        "Your intervals are right only when each patient's rows lie together. The rows come in any "
        "order, so find a patient's rows with `patient == p`, and not by their position.",
        "assumes_sorted_rows",
    ),
    Mistake(
        _with_absent_patients,
        "Your intervals are what one gets by counting every unused patient number as a patient "
        "with no right rows. The numbers have gaps, so take the patients from `np.unique(patient)`.",
        "counts_absent_patients",
    ),
    *_slip("ninety_percent", NINETY, *_reaching(1.6, 1.645, 1.685)),
    *_slip("ninety_nine_percent", NINETY_NINE, *_reaching(2.42, 2.576, 2.71)),
    *_slip("one_standard_error", ONE_STANDARD_ERROR, *_reaching(1)),
    *_slip(
        "drops_repeated_patients",
        "Your intervals are as narrow as one gets when a patient who is drawn twice counts only "
        "once, as with `np.isin`. The resamples then vary too little. Resample the patients' "
        "accuracies themselves, so that repeats count.",
        *_reaching(1.42, 1.48),
    ),
    *_slip(
        "divides_by_the_rows",
        "Your intervals are what one gets by dividing the spread of the patients by the root of "
        "a number in the hundreds, such as the number of rows or the largest patient number, or by "
        "drawing that many patients. The average is over 40 patients, so n is 40.",
        lambda rows: _of_means(rows, 1.96 / np.sqrt(rows.shape[1])),
    ),
    *_slip(
        "resamples_within_patients",
        "Your intervals are what one gets by keeping the same patients and resampling each one's "
        "rows. That leaves out the luck of which patients were drawn. Resample whole patients.",
        lambda rows: _around(rows.mean(axis=1), variance=_within(rows)),
    ),
    *_slip(
        "resamples_rows_too",
        "Your intervals are what one gets by resampling patients and then their rows as well. The "
        "patients' accuracies already hold the luck of their rows, so this counts it twice. Keep "
        "each drawn patient's rows as they are.",
        lambda rows: _around(rows.mean(axis=1), 1.93, rows.mean(axis=1).var() + _within(rows)),
    ),
    *_slip(
        "one_row_a_patient",
        "Your intervals are what one gets by counting each patient as a single row, right or "
        "wrong. A patient's many rows say more than one would. Use the spread of the 40 patients' "
        "accuracies, in place of p(1 - p).",
        lambda rows: _around(rows.mean(axis=1), variance=rows.var()),
        lambda rows: wilson_ends(rows.mean(), N_PATIENTS, 1.96),
        lambda rows: _around(rows[:, 0]),
    ),
    *_slip(
        "spread_of_patients",
        "Your intervals show how much single patients vary. The hospital asks about their average, "
        "which varies far less. Take quantiles of resampled averages, or divide the standard "
        "deviation by the root of 40.",
        lambda rows: np.quantile(rows.mean(axis=1), [0.025, 0.975]),
        lambda rows: np.clip(_of_means(rows, 1.96 * np.sqrt(N_PATIENTS)), 0, 1),
        *_reaching(1.96 * np.sqrt(N_PATIENTS)),
    ),
    *_slip(
        "fixed_widening",
        "Your intervals are what one gets by widening the interval for independent rows by a fixed "
        "factor. The right factor depends on how much the patients differ. Let the data say, by "
        "resampling the patients' accuracies.",
        *(partial(_around, z=1.96 * factor) for factor in (1.5, 2, 3)),
    ),
]
_COVERS = covers(
    0.86,
    "The usual causes are treating the rows as independent, and an interval that does not lie "
    "around the measured accuracy.",
)
_BOUNDS = _COVERS, wide_enough(0.9), not_too_wide(1.19)

EXERCISE = Estimate(
    points=5,
    measure=against_needed_width,
    signature=centre_and_width,
    summary=COVERAGE,
    settings=[
        _patients("test sets whose patients differ a great deal", (0.25, 0.5), 450, *_BOUNDS),
        _patients("test sets whose patients do not differ", (0, 0), 450, *_BOUNDS),
        _patients("test sets sorted by patient", (0.25, 0.5), 40, shuffle=False),
    ],
    mistakes=_MISTAKES,
    references=[_by_patient(each) for each in _reaching(1.88, 2.02)],
    hints=[
        "If the study were run again, what would be drawn afresh: rows, or patients?",
        "Reduce the rows to one accuracy for each patient, then bootstrap those 40 numbers.",
        "Use `own = np.array([correct[patient == p].mean() for p in np.unique(patient)])`. Draw "
        "`rng.choice(own, size=(300, 40))`, average each line, and take two quantiles.",
    ],
)

# %% tags=["answers"]
import numpy as np
import pandas as pd
from scipy import stats


def own_accuracies(correct, patient):
    return np.array([correct[patient == p].mean() for p in np.unique(patient)])


def rng_for(patient):
    return np.random.default_rng(patient[:5])


def resample_patients(correct, patient, tail=0.025):
    means = rng_for(patient).choice(own_accuracies(correct, patient), (300, 40)).mean(axis=1)
    return np.quantile(means, [tail, 1 - tail])


def t_interval(correct, patient):
    own = own_accuracies(correct, patient)
    return stats.t.interval(0.95, len(own) - 1, own.mean(), stats.sem(own))


def two_standard_errors(correct, patient):
    own = pd.Series(correct).groupby(patient).mean()
    return [own.mean() - 2 * own.sem(), own.mean() + 2 * own.sem()]


def cautious_design_effect(correct, patient):
    variance = max(own_accuracies(correct, patient).var(ddof=1) / 40, correct.var() / len(correct))
    return stats.t.interval(0.95, 39, correct.mean(), np.sqrt(variance))


def optimistic(correct, patient):
    return resample_patients(correct, patient) + 0.08


def ninety_percent(correct, patient):
    return resample_patients(correct, patient, 0.05)


def selects_with_isin(correct, patient):
    own, drawn = own_accuracies(correct, patient), rng_for(patient).integers(40, size=(300, 40, 1))
    is_in = (drawn == np.arange(40)).any(axis=1)
    return np.quantile(is_in @ own / is_in.sum(axis=1), [0.025, 0.975])


RIGHT = [resample_patients, t_interval, two_standard_errors, cautious_design_effect]
CAUGHT = {
    "covers_too_rarely": [optimistic],
    "ninety_percent": [ninety_percent],
    "drops_repeated_patients": [selects_with_isin],
}
