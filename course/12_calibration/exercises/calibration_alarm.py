# %% [markdown]
# ## Repair the monitor
#
# A company checks each of its models every week with the function below. It keeps raising alarms about sound models with few rows, and it missed a fraud model that stated half the real risk. Mend `calibration_alarm(y_true, probs)`, so that it returns `True` when the ECE is larger than chance can explain, and `False` otherwise.
#
# Keep the ten-bin ECE. The inner function `ece` is correct, and is a quicker form of the lesson's: its `np.bincount` adds up `labels - probs` within each bin.
#
# A calibrated model should set off the alarm in about one week in twenty, whatever its rows and probabilities. The rows are independent. If you simulate, use 100 to 200 rounds.
#
# For example, an ECE of 0.08 on 100 rows with probabilities spread from 0 to 1 should give `False`, and the same ECE on 2,000 such rows should give `True`.


# %% tags=["starter"]
def calibration_alarm(y_true, probs):
    bins = np.minimum((10 * probs).astype(int), 9)

    def ece(labels):
        return np.abs(np.bincount(bins, weights=labels - probs)).sum() / len(probs)

    return ece(y_true) > 0.05


# %% tags=["solution"]
def calibration_alarm(y_true, probs):
    bins = np.minimum((10 * probs).astype(int), 9)

    def ece(labels):
        return np.abs(np.bincount(bins, weights=labels - probs)).sum() / len(probs)

    invented = np.random.default_rng(0).random((200, len(probs))) < probs
    return ece(y_true) > np.quantile([ece(labels) for labels in invented], 0.95)


# %% [markdown] tags=["solution"]
# The cut is the value that chance passes one time in twenty. The noise floor itself would be passed nearly every other week. An alarm says that a fault is likely, not that it matters: on a million rows a harmless gap sets it off, so look next at the diagram and the cost.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    Array,
    Bound,
    Finding,
    NotPassed,
    Probe,
    Repair,
    Setting,
    Trial,
    as_number,
    show,
)
from evaltutor.worlds import TwoBells

from ._shared import bins_of, true_chances

_RARE = TwoBells(0.04, 1)


def _is_alarm(returned: Any) -> bool:
    alarm = as_number(returned)
    if alarm is None or alarm not in (0, 1):
        raise NotPassed(f"Your function should return True or False, not {show(returned, 8)}.")
    return bool(alarm)


def _ece(labels: Array, probs: Array) -> Array:
    return np.abs((labels - probs) @ np.eye(10)[bins_of(probs, 10)]).sum(axis=-1) / len(probs)


def _varied_probs(n_rows: int, rng: np.random.Generator) -> Array:
    """Probabilities that give an answer with a fixed seed different luck from week to week."""
    # An answer that draws bin by bin reuses each bin's random numbers. So one or two bins decide
    # each week's ECE, and a row in every bin keeps them from always being the first ones drawn.
    n_rows = round(n_rows * rng.uniform(0.7, 1.3))
    bins = np.r_[np.arange(10), rng.choice(10, n_rows - 10, p=rng.dirichlet(np.full(10, 0.15)))]
    return (rng.permutation(bins) + rng.random(n_rows)) / 10


def _calibrated(rng: np.random.Generator) -> Trial:
    probs = _varied_probs(100, rng)
    return Trial(((rng.random(len(probs)) < probs).astype(int), probs), None)


def _half_the_risk(rng: np.random.Generator) -> Trial:
    y, probs = true_chances(_RARE, 1000, rng)
    return Trial((y, probs / 2), None)


def _passed_by_chance(share: float, n_rows: int, rng: np.random.Generator) -> Trial:
    """A week whose ECE a calibrated model passes in this share of weeks."""
    probs = _varied_probs(n_rows, rng)
    weeks = rng.random((1200, len(probs)), np.float32) < probs
    return Trial(
        (weeks[np.argsort(-_ece(weeks, probs))[int(share * 1199)]].astype(int), probs), None
    )


def _week(rng: np.random.Generator, *groups: tuple[int, float, float]) -> tuple[Array, Array]:
    """Rows from groups, each given as its size, its stated probability and its share of positives."""
    y = np.concatenate([np.arange(n) < round(n * share) for n, _, share in groups]).astype(int)
    probs = np.concatenate([p * rng.uniform(0.999, 1.001, n) for n, p, _ in groups])
    order = rng.permutation(len(y))
    return y[order], probs[order]


def _isolates_the_cause(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    """Weeks so far from the cut that the luck of the simulation cannot matter."""

    def alarm(*groups: tuple[int, float, float]) -> bool:
        return _is_alarm(call(*_week(rng, *groups)))

    def usually(share: float, n_rows: int) -> bool:
        return all(
            _is_alarm(call(*_passed_by_chance(share, n_rows, rng).arguments)) for _ in range(4)
        )

    def found(evidence: str, name: str) -> Finding:
        return Finding(evidence, name, _CAUSES[name])

    levels = np.arange(0.05, 1, 0.1)
    sees_a_gross_fault = alarm((200, 0.45, 0.95), (200, 0.55, 0.95))
    if alarm(*((100, p, p) for p in levels)):
        name = "two_sided" if sees_a_gross_fault else "reversed"
        return found("You raised the alarm on a week whose ECE was almost exactly 0.", name)
    many_rows = "You raised no alarm on 1,000 rows whose ECE of {} is far more than chance gives."
    if not alarm((1000, 0.45, 0.95)):
        return found(many_rows.format(0.5), "chance_from_the_real_labels")
    if usually(0.7, 40):
        evidence = "You raised the alarm on weeks of 40 rows whose ECE was smaller than usual."
        if alarm((5000, 0.45, 0.454)):
            return found(evidence, "lower_tail")
        return found(evidence, "fixed_cut")
    if not alarm((500, 0.15, 0.35), (500, 0.85, 0.95)):
        return found(many_rows.format(0.15), "labels_ignore_probs")
    if not alarm((1000, 0.002, 0.018)):
        return found(many_rows.format(0.016) + " The event was rare.", "least_cut")
    if not alarm((500, 0.45, 0.33), (500, 0.55, 0.67)):
        return found(many_rows.format(0.12) + " Its two bins err in opposite ways.", "bins_cancel")
    if alarm((500, 0.41, 0.29), (500, 0.49, 0.61)):
        return found("You raised the alarm on a week whose ten-bin ECE was 0.", "other_statistic")
    if alarm((1000, 0.45, 0.45), (3, 0.95, 0)):
        evidence = "You raised the alarm over three rows in 1,003, though the ECE was only 0.003."
        return found(evidence, "other_statistic")
    if usually(0.3, 200):
        evidence = "You raised the alarm at an ECE that chance passes three weeks in ten."
        return found(evidence, "cut_at_the_floor")
    return None


_USE_THE_CUT = "Compare with the 95th percentile of the ECEs of labels drawn from `probs`."
_CAUSES = {
    "two_sided": "An unusually small ECE is no fault, so test on one side only. Raise the alarm "
    "when the ECE is above the 95th percentile of what chance gives.",
    "reversed": "You also stayed silent about a gross fault, so your comparison is the wrong way "
    "round. Return `True` when the real ECE is larger than nearly all the simulated ones.",
    "chance_from_the_real_labels": "Your results are what one gets by simulating from the real "
    f"labels, as by shuffling them, which carries the fault into the simulation. {_USE_THE_CUT}",
    "lower_tail": "Your cut lies below what a calibrated model usually gets, as the 5th "
    f"percentile does. {_USE_THE_CUT}",
    "fixed_cut": "Your results are what one gets from a fixed cut, but chance gives a larger ECE "
    f"when there are fewer rows. {_USE_THE_CUT}",
    "labels_ignore_probs": "Your results are what one gets when the invented labels do not follow "
    "each row's probability, as with one rate for all rows. Their ECEs are then too large. Draw "
    "them with `rng.random(len(probs)) < probs`.",
    "least_cut": "Your cut stays high where chance gives a tiny ECE, as when it includes a fixed "
    "amount such as 0.05, depends only on the number of rows, or is simulated from other "
    f"probabilities than the model's own. {_USE_THE_CUT}",
    "bins_cancel": "Your results are what one gets with fewer bins, or when gaps cancel between "
    "bins. Keep the ten-bin `ece`, for the real labels and the invented ones.",
    "other_statistic": "Your results are what one gets by testing something else, such as other "
    "bins or the worst bin. Keep the ten-bin `ece`, for the real labels and the invented ones.",
    "cut_at_the_floor": "Your results are what one gets with a cut at about the mean or median "
    f"of the chance ECEs, which a sound model passes nearly every other week. {_USE_THE_CUT}",
}
_ALARMS = "On {setting} you raised the alarm {alarms:.0%} of the time."
_NEVER = Finding(
    "Your function never raised the alarm, even for models that state half the real risk.",
    "never_alarms",
    "Your cut is too high for a real fault to pass. That happens when the simulated labels do not "
    "follow each row's probability, as when the real ones are shuffled or resampled. "
    f"{_USE_THE_CUT}",
)

EXERCISE = Repair(
    points=4,
    # Weeks just either side of the right cut show a wrong level far sooner than random weeks do.
    # The cuts are wide, because 100 rounds with one fixed seed can set the level well off 5%.
    settings=[
        Setting(
            "weeks with an ECE that chance passes one time in 11",
            partial(_passed_by_chance, 0.09, 120),
            600,
            [
                Bound(
                    "alarms",
                    "cries_wolf",
                    f"{_ALARMS} Those should seldom set it off.",
                    at_most=0.64,
                    cause="Your results are what one gets with a cut that is too low, such as the "
                    "90th percentile, which a sound model passes in more than one week in twenty. "
                    + _USE_THE_CUT,
                )
            ],
        ),
        Setting(
            "weeks with an ECE that chance passes only one time in 50",
            partial(_passed_by_chance, 0.02, 120),
            150,
            [
                Bound(
                    "alarms",
                    "cut_too_high",
                    f"{_ALARMS} Those should nearly always set it off.",
                    at_least=0.55,
                    cause="Your results are what one gets with a cut that is too high, such as the "
                    "99th percentile, or twice the noise floor. False alarms are then "
                    f"rarer than asked for, and real faults are missed. {_USE_THE_CUT}",
                )
            ],
        ),
        Setting(
            "calibrated models with about 100 rows",
            _calibrated,
            300,
            [
                Bound(
                    "alarms",
                    "cries_wolf",
                    f"{_ALARMS} It should be about 5%.",
                    at_most=0.15,
                    promised=0.05,
                    usual_causes="The usual causes are a fixed cut and too few rounds.",
                )
            ],
        ),
        Setting(
            "models that state half the risk of a rare event",
            _half_the_risk,
            40,
            [
                Bound(
                    "alarms",
                    "misses_a_fault",
                    f"{_ALARMS} These rows are enough to catch that fault nine times in ten.",
                    at_least=0.69,
                    usual_causes="The usual causes are a cut that does not depend on the "
                    "probabilities, and one with a margin added.",
                )
            ],
        ),
    ],
    measure=lambda returned, _: {"alarms": _is_alarm(returned)},
    probes=[Probe("a week whose ECE is plainly large or plainly small", _isolates_the_cause)],
    constants=[(False, _NEVER)],
    summary=_ALARMS,
    hints=[
        "The right cut differs from one call to the next. What does it depend on?",
        "Invent labels for which `probs` is right, many times, and collect their ECEs.",
        "With `chance` holding the ECEs of 200 sets of `rng.random(len(probs)) < probs`, compare "
        "`ece(y_true)` with `np.quantile(chance, 0.95)`.",
    ],
)

# %% tags=["answers"]
import numpy as np

from ._shared_answers import chance, eces


def alarm_by_share_of_100(y, probs):
    return np.mean(chance(probs, rounds=100) >= eces(y, probs)) <= 0.05


def alarm_by_strict_p_value(y, probs):
    return int((1 + np.sum(chance(probs, rounds=100) >= eces(y, probs))) / 101 < 0.05)


def alarm_by_spread(y, probs):
    values = chance(probs)
    return eces(y, probs) > values.mean() + 1.645 * values.std()


def alarm_bin_by_bin(y, probs):
    rng, bins = np.random.default_rng(0), (10 * probs).astype(int)
    groups = [probs[bins == each] for each in np.unique(bins)]
    gaps = sum(abs(rng.binomial(len(p), p.mean(), 100) - p.sum()) for p in groups)
    return eces(y, probs) > np.quantile(gaps / len(probs), 0.95)


def alarm_at(level, n_bins=10):
    return lambda y, p: eces(y, p, n_bins) > np.quantile(chance(p, n_bins), level)


RIGHT = [alarm_by_share_of_100, alarm_by_strict_p_value, alarm_by_spread, alarm_bin_by_bin]
CAUGHT = {
    "cries_wolf": [alarm_at(0.9)],
    "cut_too_high": [alarm_at(0.99)],
    "cut_at_the_floor": [lambda y, p: eces(y, p) > chance(p).mean()],
    "lower_tail": [alarm_at(0.05)],
    "two_sided": [lambda y, p: alarm_at(0.975)(y, p) or not alarm_at(0.025)(y, p)],
    "reversed": [lambda y, p: not alarm_at(0.95)(y, p)],
    "fixed_cut": [lambda y, p: eces(y, p) > 0.08],
    "least_cut": [
        lambda y, p: eces(y, p) > 0.05 and alarm_at(0.95)(y, p),
        lambda y, p: eces(y, p) > 1.4 / np.sqrt(len(y)),
    ],
    "bins_cancel": [alarm_at(0.95, n_bins=1), alarm_at(0.95, n_bins=5)],
    "other_statistic": [alarm_at(0.95, n_bins=20)],
    "never_alarms": [lambda *_: False],
}
