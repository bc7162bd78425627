# %% [markdown]
# ## Recall from a selective log
#
# A factory takes parts apart to look for a hidden crack, and does so far more often when an old gauge finds them suspicious. It wants to know what share of *all* cracked parts a new camera flags, opened or not.
#
# Write `selective_recall(y_seen, y_pred, propensity)`, which returns your estimate of that recall, from 0 to 1. There is one row for every part made. `y_pred` holds the camera's flags. `propensity` is the recorded chance with which each part was picked for opening, independently of the others. It is always above 0, and takes a few different values.
#
# The check runs many simulated logs, with different cameras, and every log has some confirmed cracks. Your estimate must be close to the truth on average for each kind. No single log has to be.
#
# For example, suppose that the only cracks found are two flagged ones with a propensity of 1, and an unflagged one with a propensity of 0.125. A sound estimate is 0.2.


# %%
def selective_recall(y_seen, y_pred, propensity):
    ### BEGIN SOLUTION
    found = y_seen == 1
    return np.average(y_pred[found], weights=1 / propensity[found])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Each crack found stands for `1 / propensity` cracks, among the true positives and in the total alike. At work, keep the checked rows and call `recall_score(y_seen, y_pred, sample_weight=1 / propensity)` on them. No fixed correction could do this job, since the unweighted recall is too high for a camera that agrees with the gauge, and too low for one that sees what the gauge misses.

# %% tags=["check"]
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
    Probe,
    Setting,
    Trial,
    mistake,
    require_number,
    score_measures,
)
from evaltutor.worlds import InsuranceClaims


def _log(rng: np.random.Generator, gauge_weight: float, threshold: float) -> Trial:
    """The camera's score takes in the old gauge's reading with `gauge_weight`."""
    parts = InsuranceClaims(prevalence=0.35).sample(6000, rng)
    gauge, other = parts.X.T
    y_pred = (gauge_weight * gauge + other >= threshold + rng.uniform(-0.3, 0.3)).astype(int)
    chances = np.array([rng.uniform(0.025, 0.04), rng.uniform(0.15, 0.3), rng.choice([0.8, 1])])
    propensity = chances[np.digitize(gauge, [0.9, 1.7])]
    y_seen = np.where(rng.random(len(gauge)) < propensity, parts.y, np.nan)
    return Trial((y_seen, y_pred, propensity), float(y_pred[parts.y == 1].mean()))


def _log_without_luck(rng: np.random.Generator) -> Trial:
    """Of every kind of part exactly the expected number is opened, so all sound methods agree."""
    # For each propensity: the sound and unflagged, sound and flagged, missed, and caught parts.
    parts = {
        0.004: [15_000, 3000, 4000, 1000],
        0.25: [1200, 400, 600, 1400],
        1.0: [100, 200, 100, 2400],
    }
    rows = [
        (kind // 2 if number < round(count * chance) else np.nan, kind % 2, chance)
        for chance, counts in parts.items()
        for kind, count in enumerate(counts)
        for number in range(count)
    ]
    y_seen, y_pred, propensity = np.array(rows)[rng.permutation(len(rows))].T
    _, _, missed, caught = np.sum(list(parts.values()), axis=0)
    return Trial((y_seen, y_pred.astype(int), propensity), float(caught / (missed + caught)))


_CAUSES = (
    "The usual causes are capping the weights, leaving out some opened parts, and weighting a "
    "crack by something other than 1 / propensity."
)


def _rarely_opened(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    arguments, truth = _log_without_luck(rng)
    if abs((reported := require_number(call(*arguments))) - truth) <= 0.05:
        return None
    return Finding(
        "On a log where some parts had a propensity of 0.004, and the opened parts were exactly "
        f"typical of the rest, you reported {reported:.2f}. The truth is {truth:.2f}.",
        "wrong_weights",
        usual_causes=_CAUSES,
    )


def _recall(y_seen: Array, y_pred: Array, weights: Array) -> float:
    return float(np.average(y_pred[y_seen == 1], weights=weights[y_seen == 1]))


def _weighted(y_seen: Array, y_pred: Array, propensity: Array, floor: float = 0) -> float:
    return _recall(y_seen, y_pred, 1 / np.maximum(propensity, floor))


def _without_rare(y_seen: Array, y_pred: Array, propensity: Array, floor: float) -> float:
    return _recall(y_seen, y_pred, (propensity >= floor) / propensity)


def _mean_of_groups(y_seen: Array, y_pred: Array, propensity: Array, power: int) -> float:
    chances, sizes = np.unique(propensity, return_counts=True)
    recalls = [y_pred[(y_seen == 1) & (propensity == chance)].mean() for chance in chances]
    return float(np.average(recalls, weights=sizes**power))


_LIKE = "Your results are what one gets by "
_WEIGHT = " Give every crack found the weight `1 / propensity`, the number that it stands for."
_DIVIDE = " Divide the weight of the flagged cracks by the weight of all the cracks found."


@mistake(
    _LIKE + "counting each crack found once. Those are mostly the cracks that the old gauge "
    "notices, and are not typical of all cracks." + _WEIGHT
)
def unweighted(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _recall(y_seen, y_pred, np.ones_like(propensity))


@mistake(
    _LIKE + "weighting only the missed cracks, and counting each flagged crack once. That would do "
    "if every flagged part had been opened, but here the gauge chose, not the camera." + _WEIGHT
)
def weights_only_misses(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _recall(y_seen, y_pred, np.where(y_pred == 1, 1, 1 / propensity))


@mistake(
    _LIKE + "weighting only the flagged cracks, and counting each missed crack once. A missed "
    "crack stands for unopened ones too." + _WEIGHT
)
def weights_only_hits(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _recall(y_seen, y_pred, np.where(y_pred == 1, 1 / propensity, 1))


@mistake(_LIKE + "weighting the flagged cracks, but dividing by a plain count of cracks." + _DIVIDE)
def unweighted_total(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return float(np.mean((y_pred / propensity)[y_seen == 1]))


@mistake(_LIKE + "weighting all cracks, but not the flagged cracks above the line." + _DIVIDE)
def weights_only_total(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return float(y_pred[y_seen == 1].sum() / np.sum(1 / propensity[y_seen == 1]))


@mistake(_LIKE + "dividing by the number of all parts, cracked or not." + _DIVIDE)
def divides_by_all_parts(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return float(np.mean((y_seen == 1) * y_pred / propensity))


@mistake(
    _LIKE + "multiplying by the propensity, which favours the parts that were opened most often "
    "even more." + _WEIGHT
)
def times_propensity(*log: Array) -> float:
    return _recall(*log)


@mistake(
    _LIKE + "weighting by `(1 - propensity) / propensity`. That counts the unopened cracks, and "
    "leaves out the ones that were found." + _WEIGHT
)
def unopened_only(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _recall(y_seen, y_pred, 1 / propensity - 1)


@mistake(_LIKE + "applying the weight twice, so that rarely opened parts count too much." + _WEIGHT)
def weights_twice(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _recall(y_seen, y_pred, propensity**-2)


@mistake(_LIKE + "dividing by the flagged parts, which gives precision and not recall." + _DIVIDE)
def precision(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _weighted(y_pred * ~np.isnan(y_seen), y_seen, propensity)


@mistake(_LIKE + "counting the sound parts too, which gives accuracy and not recall." + _DIVIDE)
def accuracy(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _weighted(~np.isnan(y_seen), y_pred == y_seen, propensity)


@mistake(_LIKE + "returning the share of cracks that the camera misses." + _DIVIDE)
def miss_rate(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return 1 - _weighted(y_seen, y_pred, propensity)


@mistake(
    _LIKE
    + "counting the unopened parts as cracked. `np.nan` counts as true and differs from 0, so "
    "pick out the cracks with `y_seen == 1`."
)
def unopened_are_cracked(y_seen: Array, y_pred: Array, propensity: Array) -> float:
    return _weighted(y_seen != 0, y_pred, propensity)


@mistake(_LIKE + "returning the share of all parts that are flagged, cracked or not." + _DIVIDE)
def flag_rate(_: Array, y_pred: Array, __: Array) -> float:
    return float(y_pred.mean())


_CAPS = (
    _LIKE + "capping the weights, or raising the small propensities. That steadies the estimate, "
    "but the rarely opened parts then count too little, so it is wrong on average." + _WEIGHT
)
_DROPS = (
    _LIKE + "leaving out the parts with a small propensity. The recall is then that among the "
    "cracks which the gauge finds suspicious, and not among all cracks." + _WEIGHT
)
_GROUPS = (
    _LIKE + "taking a recall for each propensity, and averaging those equally or by the number of "
    "parts. Each group should count by its estimated number of cracks." + _WEIGHT
)
_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_BOUNDS = [
    Bound("error", "recall_too_high", _EVIDENCE, at_most=0.025, usual_causes=_CAUSES),
    Bound("error", "recall_too_low", _EVIDENCE, at_least=-0.025, usual_causes=_CAUSES),
]

EXERCISE = Estimate(
    points=5,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(
            "logs where the camera tends to agree with the gauge",
            lambda rng: _log(rng, 1, 2.1),
            250,
            _BOUNDS,
        ),
        Setting(
            "logs where the camera sees what the gauge misses",
            lambda rng: _log(rng, -1, 0.4),
            250,
            _BOUNDS,
        ),
        Setting("logs with very small propensities", _log_without_luck, 1, [], n_compared=1),
    ],
    probes=[Probe("a log with very small propensities", _rarely_opened)],
    references=[_weighted],
    mistakes=[
        *(
            Mistake(partial(_weighted, floor=floor), _CAPS, "caps_weights")
            for floor in (0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
        ),
        *(
            Mistake(partial(_without_rare, floor=floor), _DROPS, "drops_rarely_opened")
            for floor in (0.01, 0.1, 0.5)
        ),
        *(
            Mistake(partial(_mean_of_groups, power=power), _GROUPS, "averages_groups")
            for power in (0, 1)
        ),
    ],
    hints=[
        "How many cracked parts does one crack found with a propensity of 0.125 stand for?",
        "Estimate the number of flagged cracks and the number of all cracks, each by adding weights.",
        "On the rows with `y_seen == 1`, average `y_pred` with the weights `1 / propensity`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.metrics import recall_score


def recall_with_sklearn(y_seen, y_pred, propensity):
    seen = ~np.isnan(y_seen)
    return recall_score(y_seen[seen], y_pred[seen], sample_weight=1 / propensity[seen])


def fills_in_each_cell(y_seen, y_pred, propensity):
    """Begg and Greenes' way: each cell's size times the rate among its checked rows."""
    cracks = np.zeros(2)
    for flag in (0, 1):
        for chance in np.unique(propensity):
            cell = y_seen[(y_pred == flag) & (propensity == chance)]
            cracks[flag] += len(cell) * np.nansum(cell) / max(np.sum(~np.isnan(cell)), 1)
    return cracks[1] / cracks.sum()


def capped_at_a_percentile(y_seen, y_pred, propensity):
    weights = 1 / propensity[y_seen == 1]
    return np.average(y_pred[y_seen == 1], weights=np.minimum(weights, np.quantile(weights, 0.9)))


RIGHT = [recall_with_sklearn, fills_in_each_cell]
CAUGHT = {"caps_weights": [capped_at_a_percentile]}
