# %% [markdown]
# ## What will the customers get?
#
# Your benchmark was written to have plenty of requests that the agent should refuse. Real customers bring another mix. Write `agent_pass_rate_in_use(passed, needs_action, share_in_use)`, which estimates the share of real requests that the agent will handle correctly, with one try at each.
#
# `passed` is a numpy array with a line for each of 100 tasks and a column for each of 4 tries. It holds 1 for a pass, 0 for a failure, and `nan` where the run reached the limit on steps and was stopped before it could be marked. The same limit applies in use, where a stopped run leaves the customer unserved. `np.isnan` finds such entries.
#
# `needs_action` holds `True` for each task that needs action, and `False` for the others. Both kinds are always present. `share_in_use` is the share of real requests that need action. Within each kind, real requests are like the benchmark's tasks.
#
# The check runs many simulated benchmarks. Your estimates must be right on average, and follow the truth from one benchmark to the next.
#
# For example, `passed=[[1, nan], [0, 0], [1, 1]]`, `needs_action=[True, True, False]` and `share_in_use=0.8` give 0.4.


# %%
def agent_pass_rate_in_use(passed, needs_action, share_in_use):
    ### BEGIN SOLUTION
    succeeded = passed == 1  # False for nan, so a stopped run is a failure
    on_action = succeeded[needs_action].mean()
    on_no_action = succeeded[~needs_action].mean()
    return share_in_use * on_action + (1 - share_in_use) * on_no_action
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Each slice's pass rate carries over to use, and the benchmark's mix does not. Beware of `np.nanmean`, and of `mean` in pandas, which both skip the stopped runs without a word. Beside your estimate, report both slices, and the baseline: an agent that does nothing gets `1 - share_in_use`.

# %% tags=["check"]
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    Array,
    Bound,
    Estimate,
    Finding,
    Mistake,
    NotPassed,
    Probe,
    Setting,
    Trial,
    require_number,
    score_measures,
)
from evaltutor.worlds import AgentTasks

N_TASKS, N_TRIES = 100, 4


def _benchmark(
    rng: np.random.Generator, shares: tuple[float, float], stopped: float = 0, n_acting: int = 55
) -> Trial:
    """`shares` is the range of `share_in_use`, and `stopped` the share of failures left unmarked."""
    acting, refusing = AgentTasks(rng.uniform(0.05, 0.6)), AgentTasks(rng.uniform(0.65, 0.95))
    needs_action = rng.permutation(N_TASKS) < n_acting + rng.integers(-8, 9)
    each = [world.runs(N_TASKS, N_TRIES, rng).passed for world in (acting, refusing)]
    passed = np.where(needs_action[:, None], *each).astype(float)
    passed[(passed == 0) & (rng.random(passed.shape) < stopped)] = np.nan
    share = round(rng.uniform(*shares), 2)
    truth = share * acting.pass_rate + (1 - share) * refusing.pass_rate
    return Trial((passed, needs_action, share), truth)


def _measure(returned: object, truth: float) -> dict[str, float]:
    if isinstance(returned, float) and math.isnan(returned):
        raise NotPassed(
            "Your function returned nan. The mean of an array that holds a nan is nan, and so is "
            "the mean of no runs at all. Decide what a stopped run counts as before you average.",
            "keeps_nan",
        )
    return score_measures(returned, truth)


def _worked_example(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    """The statement's example, repeated to fill a benchmark of the promised size."""
    kinds = rng.permutation(np.repeat([0, 1, 2], [30, 30, 40]))
    passed = np.tile([[1, np.nan], [0, 0], [1, 1]], 2)[kinds]
    reported = require_number(call(passed, kinds < 2, 0.8))
    if abs(reported - 0.4) > 0.03:
        return Finding(
            "The check repeated the tasks and tries of the statement's example to fill a benchmark. "
            f"That should still give 0.4, but you reported {reported:.3f}.",
            "misses_the_example",
            usual_causes="The usual causes are using only some of the tries, or not counting a stopped run as one failure.",
        )
    stopped = require_number(call(np.where(passed == 0, np.nan, passed), kinds < 2, 0.8))
    if abs(stopped - 0.4) > 0.03:
        return Finding(
            f"On one benchmark you reported {reported:.3f}. When the tasks that failed every try "
            f"were stopped on every try instead, you reported {stopped:.3f}.",
            "forgives_stopped_runs",
            cause=_STOPPED,
        )
    return None


def _mixed(
    passed: Array,
    needs_action: Array,
    share: float,
    score: Callable[[Array], Array] = lambda passed: passed == 1,
    mix: Callable[[float, float, float, float], float] = lambda a, b, s, own: s * a + (1 - s) * b,
) -> float:
    """`score` marks runs or tasks, with nan for those that it leaves out.

    `mix` takes the two kinds' pass rates, the share in use and the benchmark's own share.
    """
    scores = score(passed)
    kinds = scores[needs_action], scores[~needs_action]
    acting, refusing = (np.nansum(each) / max(np.sum(each >= 0), 1) for each in kinds)
    return mix(acting, refusing, share, needs_action.mean())


def _among_finished(passed: Array, if_none: float) -> Array:
    finished = np.sum(passed >= 0, axis=1)
    return np.where(finished, np.nansum(passed, axis=1) / np.maximum(finished, 1), if_none)


def _leaving_out(which: Callable[..., Any]) -> Callable[..., float]:
    return partial(
        _mixed,
        score=lambda p: np.where(which(np.isnan(p), axis=1), np.nan, np.mean(p == 1, axis=1)),
    )


_LIKE = "Your results are what one gets by "
_WEIGHTS = "Weight the two kinds' pass rates by `share_in_use` and `1 - share_in_use`."
_ONE_TRY = "A customer gets one try, whose chance of passing is the average over all the tries."
_STOPPED = (
    "A run that was stopped did not serve its customer. Keep it in the count, as one failure."
)
_SLIPS: list[tuple[str, str, list[Callable[..., float]]]] = [
    (
        "benchmark_mix",
        _LIKE
        + "keeping the benchmark's mix of tasks, which is not the customers' mix. "
        + _WEIGHTS,
        [partial(_mixed, mix=lambda a, b, s, own: own * a + (1 - own) * b)],
    ),
    (
        "equal_slices",
        _LIKE + "giving the two kinds of task equal weight. " + _WEIGHTS,
        [partial(_mixed, mix=lambda a, b, s, own: (a + b) / 2)],
    ),
    (
        "weights_swapped",
        _LIKE
        + "giving each kind of task the other's weight. `share_in_use` belongs to the tasks that need action.",
        [partial(_mixed, mix=lambda a, b, s, own: (1 - s) * a + s * b)],
    ),
    (
        "weights_keep_benchmark_mix",
        _LIKE
        + "weighting each task by its kind's share in use. A kind with more tasks in the benchmark then still counts for more. Average within each kind first, or divide each weight by the kind's share of the benchmark.",
        [
            partial(
                _mixed,
                mix=lambda a, b, s, own: np.average([a, b], weights=[s * own, (1 - s) * (1 - own)]),
            ),
            partial(_mixed, mix=lambda a, b, s, own: s * own * a + (1 - s) * (1 - own) * b),
        ],
    ),
    (
        "action_only",
        _LIKE
        + "leaving out the requests that need no action. Handling those correctly counts too. "
        + _WEIGHTS,
        [
            partial(_mixed, mix=lambda a, b, s, own: a),
            partial(_mixed, mix=lambda a, b, s, own: s * a),
        ],
    ),
    (
        "refusals_always_pass",
        _LIKE
        + "counting every request that needs no action as handled. The agent sometimes acts when it should not, so use its measured pass rate on those tasks.",
        [partial(_mixed, mix=lambda a, b, s, own: s * a + 1 - s)],
    ),
    (
        "refusals_inverted",
        _LIKE
        + "counting a 0 as a success on the tasks that need no action. A 1 means that the task was handled correctly, for both kinds.",
        [partial(_mixed, mix=lambda a, b, s, own: s * a + (1 - s) * (1 - b))],
    ),
    (
        "any_try",
        _LIKE + "counting a task as passed when any try passed, which is pass@4. " + _ONE_TRY,
        [partial(_mixed, score=lambda p: np.any(p == 1, axis=1))],
    ),
    (
        "every_try",
        _LIKE
        + "counting a task as passed only when every try passed, which is pass^4. "
        + _ONE_TRY,
        [partial(_mixed, score=lambda p: np.all(p == 1, axis=1))],
    ),
    (
        "majority_of_tries",
        _LIKE + "letting a task's tries vote on whether it passed. " + _ONE_TRY,
        [
            partial(_mixed, score=lambda p: np.sum(p == 1, axis=1) >= 2),
            partial(_mixed, score=lambda p: np.sum(p == 1, axis=1) >= 3),
        ],
    ),
    (
        "one_try",
        _LIKE
        + "using only one of the four tries, which makes the estimate needlessly noisy. "
        + _ONE_TRY,
        [
            partial(_mixed, score=lambda p: p[:, 0] == 1),
            partial(_mixed, score=lambda p: p[:, -1] == 1),
        ],
    ),
    (
        "divides_by_tasks",
        _LIKE
        + "dividing the passes by the number of tasks. Each task has four runs, so divide by the number of runs.",
        [partial(_mixed, score=lambda p: np.sum(p == 1, axis=1))],
    ),
    (
        "forgives_stopped_runs",
        _LIKE
        + "leaving out stopped runs, as `np.nanmean` does, or the tasks that have them. "
        + _STOPPED,
        [
            partial(_mixed, score=lambda p: p),
            *(
                partial(_mixed, score=partial(_among_finished, if_none=each))
                for each in (0, np.nan)
            ),
            _leaving_out(np.any),
            _leaving_out(np.all),
        ],
    ),
    (
        "credits_stopped_runs",
        _LIKE
        + "counting a stopped run as a pass, or as half of one. Beware that nan is `True` as a boolean, and is not equal to 0. "
        + _STOPPED,
        [partial(_mixed, score=partial(np.nan_to_num, nan=each)) for each in (0.5, 1)],
    ),
    (
        "stopped_run_as_refusal",
        _LIKE
        + "forgiving a stopped run on the tasks that need no action. Being cut off is not a correct refusal. "
        + _STOPPED,
        [
            lambda p, acts, s: _mixed(np.where(np.isnan(p), ~acts[:, None], p), acts, s),
            lambda p, acts, s: _mixed(
                np.where(acts[:, None], p == 1, p), acts, s, score=lambda p: p
            ),
        ],
    ),
    (
        "stopped_run_fails_task",
        _LIKE
        + "failing all of a task's tries when one of them was stopped. Only the stopped run failed, so keep the others' marks.",
        [partial(_mixed, score=lambda p: np.nan_to_num(p.mean(axis=1)))],
    ),
]

_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are weighting the two kinds of task by something other than their shares in "
    "use, merging a task's tries into one verdict, or not counting a stopped run as one failure."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.015, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.015, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were about right on average, but typically {distance:.3f} from the truth.",
        at_most=0.06,
        usual_causes="The usual causes are using few of the tasks, or an answer that hardly depends on the runs.",
    ),
]

EXERCISE = Estimate(
    points=5,
    measure=_measure,
    summary=_EVIDENCE,
    settings=[
        Setting(
            "benchmarks for a product where most requests need action",
            lambda rng: _benchmark(rng, (0.8, 0.95)),
            300,
            _BOUNDS,
            n_compared=6,
        ),
        Setting(
            "benchmarks for a product where few requests need action",
            lambda rng: _benchmark(rng, (0.15, 0.35), n_acting=65),
            300,
            _BOUNDS,
            n_compared=6,
        ),
        Setting(
            "benchmarks in which many runs were stopped",
            lambda rng: _benchmark(rng, (0.3, 0.7), stopped=0.45, n_acting=45),
            300,
            _BOUNDS,
            n_compared=6,
        ),
    ],
    probes=[Probe("the statement's example, repeated to fill a benchmark", _worked_example)],
    references=[_mixed],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "Two things stand between the plain mean of `passed` and what customers will get.",
        "Count a stopped run as a failure. Then find the pass rate on each kind of task.",
        "`passed == 1` is False for a nan. Take its mean over the lines where `needs_action` is "
        "True, and over the others. Weight the two by `share_in_use` and `1 - share_in_use`.",
    ],
)

# %% tags=["answers"]
from itertools import cycle

import numpy as np


def mixed(values, needs_action, share):
    return share * values[needs_action].mean() + (1 - share) * values[~needs_action].mean()


def fills_with_zero(passed, needs_action, share):
    return mixed(np.nan_to_num(passed), needs_action, share)


def weights_each_task(passed, needs_action, share):
    own = needs_action.mean()
    weights = np.where(needs_action, share / own, (1 - share) / (1 - own))
    return np.average(np.nansum(passed, axis=1) / 4, weights=weights)


ERRORS = cycle([-0.09, 0.09])


def noisy(*data):
    return fills_with_zero(*data) + next(ERRORS)


RIGHT = [fills_with_zero, weights_each_task]
CAUGHT = {"does_not_follow_truth": [noisy]}
