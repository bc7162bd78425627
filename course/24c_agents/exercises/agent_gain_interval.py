# %% [markdown]
# ## Is the new version better?
#
# Your team compares each new version of its agent with the last. The comparison keeps announcing improvements that vanish on new tasks. Mend `agent_gain_interval(old, new)`, so that it returns a 95% confidence interval `(low, high)` for the true gain: the new version's pass rate minus the old one's, over all the tasks that users might bring.
#
# Each numpy array has a line for each of 50 independent tasks and a column for each of 8 tries, with 1 for a pass and 0 for a failure. Both versions ran the same tasks, in the same order. A change to the agent can help on some tasks and hurt on others.
#
# The check tries many simulated benchmarks. Your intervals must hold the truth about as often as they promise, and be on average at most 1.15 times as wide as that needs. If you resample, use 300 resamples.
#
# For example, suppose that the new version passes 4 more of its 8 tries on 10 of the tasks, and ties on the other 40. A good answer is about `(0.04, 0.16)`.


# %% tags=["starter"]
def agent_gain_interval(old, new):
    differences = (new - old).ravel()
    margin = 1.96 * sem(differences)
    return differences.mean() - margin, differences.mean() + margin


# %% tags=["solution"]
def agent_gain_interval(old, new):
    differences = new.mean(axis=1) - old.mean(axis=1)
    margin = 1.96 * sem(differences)
    return differences.mean() - margin, differences.mean() + margin


# %% [markdown] tags=["solution"]
# The starter treated 400 differences as independent, but a change that helps on one task moves up to eight of them together. One difference for each task mends that, and keeps the pairing, which cancels the difficulty that the two versions share. At work, `scipy.stats.ttest_rel(new.mean(axis=1), old.mean(axis=1)).confidence_interval()` gives nearly the same interval.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    WIDTHS,
    Array,
    Bound,
    Mistake,
    Repair,
    Setting,
    Trial,
    interval_measures,
)
from evaltutor.worlds import AgentTasks

N_TASKS, N_TRIES = 50, 8
Interval = tuple[float, float]


def _benchmark(rng: np.random.Generator, changed: float, consistency: float = 0.6) -> Trial:
    """The new version behaves like the old, except on a share `changed` of the tasks."""
    before, after = (AgentTasks(rate, consistency) for rate in rng.uniform(0.2, 0.8, 2))
    old = before.chances(N_TASKS, rng)
    new = np.where(rng.random(N_TASKS) < changed, after.chances(N_TASKS, rng), old)
    runs = [(rng.random((N_TASKS, N_TRIES)) < each[:, None]).astype(int) for each in (old, new)]
    spread = (runs[1] - runs[0]).mean(axis=1).std(ddof=1)
    gain = changed * (after.pass_rate - before.pass_rate)
    return Trial(tuple(runs), (gain, 2 * 1.96 * spread / N_TASKS**0.5))


def _measure(returned: Any, hidden: tuple[float, float]) -> dict[str, float]:
    gain, needed = hidden
    measures = interval_measures(returned, gain)
    return {**measures, "needed": needed, "ratio": measures["width"] / needed}


def _signature(returned: Any, hidden: tuple[float, float]) -> list[float]:
    """The centre, which counts for less since wrong ones lie far off, and the log of the width."""
    low, high = np.clip(np.asarray(returned, float), -100, 100)
    return [0.4 * np.arcsinh((low + high) / 2 / hidden[1]), np.log(0.01 + (high - low) / hidden[1])]


def _variance(values: Array) -> float:
    """The variance of the mean of independent values."""
    return float(values.var(ddof=1) / values.size)


def _gains(old: Array, new: Array) -> Array:
    return np.mean(new - old, axis=1)


def _paired(
    old: Array, new: Array, units: Callable[..., Array] = _gains, z: float = 1.96
) -> Interval:
    values = units(old, new)
    margin = z * np.sqrt(_variance(values))
    return values.mean() - margin, values.mean() + margin


def _with_variance(variance: Callable[[Array, Array], float]) -> Callable[..., Interval]:
    def interval(old: Array, new: Array) -> Interval:
        gain, margin = np.mean(new - old), 1.96 * np.sqrt(variance(old, new))
        return gain - margin, gain + margin

    return interval


def _of_tries(runs: Array) -> float:
    """The variance that resampling the tries within each task gives to the mean."""
    return float(runs.var(axis=1).mean() / runs.size)


_LIKE = "Your results are what one gets by "
_REMEDY = "Take one difference in pass rate for each task, and the standard error of those 50."
_SLIPS: list[tuple[str, str, list[Callable[..., Interval]]]] = [
    (
        "runs_as_independent",
        _LIKE
        + "counting the 400 runs as independent. A change that helps on one task moves up to eight of them together. "
        + _REMEDY,
        [
            partial(_paired, units=lambda old, new: new - old),
            _with_variance(lambda old, new: _variance(old) + _variance(new)),
            partial(_paired, z=1.96 / N_TRIES**0.5),
        ],
    ),
    (
        "unpaired",
        _LIKE
        + "treating the two versions as if they had run different tasks. A hard task is hard for both, and pairing cancels that. "
        + _REMEDY,
        [
            _with_variance(lambda old, new: _variance(old.mean(1)) + _variance(new.mean(1))),
            _with_variance(lambda old, new: (old.var() + new.var()) / N_TASKS),
            _with_variance(
                lambda old, new: sum(_variance(each.mean(1)) ** 0.5 for each in (old, new)) ** 2
            ),
        ],
    ),
    (
        "tasks_taken_as_fixed",
        _LIKE
        + "measuring only how the tries vary, as when one averages along the wrong axis or resamples within tasks. That leaves out the luck in which tasks were drawn. "
        + _REMEDY,
        [
            *(
                partial(_paired, units=lambda old, new: np.mean(new - old, axis=0), z=z)
                for z in (1.8, 2.365)
            ),
            _with_variance(lambda old, new: _of_tries(old) + _of_tries(new)),
        ],
    ),
    (
        "tries_counted_twice",
        _LIKE
        + "adding the luck of the tries to the spread between tasks, as when both are resampled. Each task's difference already holds the luck of its tries, so that counts twice. Use the spread of the 50 differences alone, or resample whole tasks only.",
        [
            _with_variance(
                lambda old, new: _variance(_gains(old, new)) + _of_tries(old) + _of_tries(new)
            ),
            # A bootstrap's intervals run a little narrower than the formula's.
            _with_variance(
                lambda old, new: 0.93 * (_variance(_gains(old, new)) + _of_tries(new - old))
            ),
        ],
    ),
    (
        "level_too_low",
        "Your intervals are too narrow by the same factor on all kinds of benchmark, as when the level is below 95%. Leave 2.5% out at each end: reach 1.96 standard errors each way, or take the quantiles 0.025 and 0.975.",
        [partial(_paired, z=z) for z in (1.645, 1.28, 1)],
    ),
    (
        "level_too_high",
        "Your intervals are too wide by the same factor on all kinds of benchmark, as with a level of 99%, or a t distribution for 8 tries in place of 50 tasks. Reach about 1.96 standard errors each way, or take the quantiles 0.025 and 0.975.",
        [partial(_paired, z=z) for z in (2.4, 2.52, 2.63)],
    ),
    (
        "spread_for_standard_error",
        "Your intervals show how much single tasks differ, and the question is how uncertain their mean is. Divide the standard deviation of the differences by the square root of the number of tasks.",
        [
            partial(_paired, z=1.96 * N_TASKS**0.5),
            lambda old, new: tuple(np.quantile(_gains(old, new), [0.025, 0.975])),
        ],
    ),
    (
        "divides_by_tries",
        _LIKE
        + "dividing the spread of the tasks by the square root of 8, the number of tries. The mean is over 50 tasks, so divide by the square root of 50.",
        [partial(_paired, z=1.96 * (N_TASKS / N_TRIES) ** 0.5)],
    ),
    (
        "no_square_root",
        _LIKE
        + "dividing the standard deviation by the number of tasks. The standard error divides it by the square root of that number.",
        [partial(_paired, z=1.96 / N_TASKS**0.5)],
    ),
    (
        "tries_taken_as_copies",
        _LIKE
        + "taking the spread of single runs, with only 50 as their number. A task's average over eight tries varies less than one run does. "
        + _REMEDY,
        [partial(_paired, units=lambda old, new: new - old, z=1.96 * N_TRIES**0.5)],
    ),
    (
        "one_try",
        _LIKE + "using one try at each task, which wastes the other seven. " + _REMEDY,
        [partial(_paired, units=lambda old, new: (new - old)[:, 0])],
    ),
    (
        "task_as_pass_or_fail",
        _LIKE
        + "reducing each task's tries to one verdict, such as any pass, all passes, a majority or a win. That measures something other than the pass rate. "
        + _REMEDY,
        [
            *(
                partial(
                    _paired, units=lambda old, new, k=k: 1.0 * (new.sum(1) >= k) - (old.sum(1) >= k)
                )
                for k in (1, 4, 5, 8)
            ),
            partial(_paired, units=lambda old, new: np.sign(_gains(old, new))),
        ],
    ),
    (
        "drops_ties",
        _LIKE
        + "leaving out the tasks on which the versions tie. Users bring those tasks too, so keep them, with a difference of 0.",
        [partial(_paired, units=lambda old, new: _gains(old, new)[_gains(old, new) != 0])],
    ),
    (
        "old_minus_new",
        "Your intervals are for the old version's pass rate minus the new one's. Subtract the other way round.",
        [lambda old, new: _paired(new, old)],
    ),
    (
        "counts_for_rates",
        "Your intervals are for the gain in passes out of eight tries. Take each task's mean, not its sum, to get a pass rate.",
        [lambda old, new: _paired(N_TRIES * old, N_TRIES * new)],
    ),
    (
        "relative_gain",
        "Your intervals are for the gain as a share of the old pass rate. Give the plain difference between the two rates.",
        [lambda old, new: _paired(old / old.mean(), new / old.mean())],
    ),
    (
        "gain_never_negative",
        _LIKE
        + "dropping the sign of a loss, or cutting it off at 0. A change can hurt, so the differences and the ends of the interval may be negative.",
        [
            partial(_paired, units=lambda old, new: abs(_gains(old, new))),
            partial(_paired, units=lambda old, new: _gains(old, new).clip(0)),
            lambda old, new: tuple(np.clip(_paired(old, new), 0, 1)),
        ],
    ),
]

_COVERAGE = "On {setting}, your 95% intervals held the true gain {coverage:.0%} of the time."
_BOUNDS = [
    Bound(
        "ratio",
        "too_narrow",
        WIDTHS,
        at_least=0.9,
        usual_causes="The usual causes are counting runs where n should count tasks, or a level below 95%.",
    ),
    Bound(
        "ratio",
        "needlessly_wide",
        WIDTHS,
        at_most=1.15,
        usual_causes="The usual causes are treating the two versions' results as unpaired, using only some of the tries, resampling tries as well as tasks, or a level above 95%.",
    ),
    Bound(
        "coverage",
        "covers_too_rarely",
        _COVERAGE,
        at_least=0.86,
        promised=0.95,
        usual_causes="The usual causes are a centre other than the new version's pass rate minus the old one's, such as 0 or a median.",
    ),
]

EXERCISE = Repair(
    points=4,
    measure=_measure,
    signature=_signature,
    summary=_COVERAGE,
    settings=[
        Setting(
            "benchmarks where the change affects a few tasks",
            lambda rng: _benchmark(rng, 0.25),
            400,
            _BOUNDS,
            n_compared=0,
        ),
        Setting(
            "benchmarks where the change affects most tasks",
            lambda rng: _benchmark(rng, 0.9),
            400,
            _BOUNDS,
            n_compared=0,
        ),
        Setting(
            "benchmarks where the versions differ mostly by luck",
            lambda rng: _benchmark(rng, 0.03, consistency=0.3),
            300,
            _BOUNDS,
            n_compared=20,
        ),
        Setting(
            "benchmarks where the tries at a task nearly always agree",
            lambda rng: _benchmark(rng, 0.6, consistency=0.92),
            20,
            [],
            n_compared=20,
        ),
    ],
    references=[_paired],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "If somebody built this benchmark again, what would be drawn afresh?",
        "The eight tries at a task are a group. Reduce each task to one number that compares the "
        "two versions.",
        "Take `new.mean(axis=1) - old.mean(axis=1)`, and reach 1.96 standard errors to each side "
        "of the mean of those 50 numbers.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy import stats


def around(values, z=1.96):
    margin = z * values.std() / np.sqrt(len(values))
    return values.mean() - margin, values.mean() + margin


def by_task(old, new):
    return (new - old).mean(axis=1)


def paired_t(old, new):
    return around(by_task(old, new), stats.t.ppf(0.975, 49) * (50 / 49) ** 0.5)


def two_standard_errors(old, new):
    return around(by_task(old, new), 2)


def resample_tasks(old, new, ends=(0.025, 0.975)):
    drawn = np.random.default_rng(old.sum(axis=1)).choice(by_task(old, new), (300, 50))
    return np.quantile(drawn.mean(axis=1), ends)


def resample_runs(old, new):
    drawn = np.random.default_rng(0).choice((new - old).ravel(), (300, 400))
    return np.quantile(drawn.mean(axis=1), [0.025, 0.975])


RIGHT = [paired_t, two_standard_errors, resample_tasks]
CAUGHT = {
    "runs_as_independent": [resample_runs],
    "level_too_low": [lambda old, new: resample_tasks(old, new, (0.05, 0.95))],
    "covers_too_rarely": [lambda old, new: around(by_task(old, new) - np.mean(new - old))],
}
