# %% [markdown]
# ## Before the labels arrive
#
# A hospital has a model's probabilities for its patients, and will learn the outcomes in a year. Its contract demands a small ECE, and you are asked what a faultless model could achieve. Write `ece_noise_floor(probs, n_bins)`, which returns the ECE that these probabilities would have on average if they were exactly right. Use the bins of the last exercise. If you simulate, use 200 to 500 rounds; you need to come within about 10%, however few rows a bin holds.
#
# For example, with `probs = [0.5, 0.5]` the ECE is 0 when one label is positive, and 0.5 when both or neither are. Those cases are equally likely, so the answer is about 0.25.


# %%
def ece_noise_floor(probs, n_bins):
    ### BEGIN SOLUTION
    invented = np.random.default_rng(0).random((300, len(probs))) < probs
    return np.mean([expected_calibration_error(y, probs, n_bins) for y in invented])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The floor needs no real labels, so you can work it out while planning a study. If it is near the ECE that you hope to detect, you need more rows or fewer bins.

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
)

from ._shared import bins_of, invented_labels


def _exact(probs: Array, n_bins: int) -> float:
    """The floor, from the distribution of each bin's count of positives."""
    bins, total = bins_of(probs, n_bins), 0.0
    for inside in (probs[bins == each] for each in np.unique(bins)):
        chances = np.ones(1)
        for p in inside:
            chances = np.convolve(chances, [1 - p, p])
        total += chances @ np.abs(np.arange(len(chances)) - inside.sum())
    return total / len(probs)


def _gaps(probs: Array, bins: Array, risk: Any = None) -> tuple[Array, Array]:
    """Each filled bin's gap in each of many rounds, and its share of the rows."""
    members = (bins[:, None] == np.unique(bins)).astype(float)
    labels = invented_labels(probs if risk is None else np.broadcast_to(risk, probs.shape), 300)
    return (labels - probs) @ members / members.sum(axis=0), members.mean(axis=0)


def _eces(probs: Array, bins: Array, risk: Any = None) -> Array:
    gaps, shares = _gaps(probs, bins, risk)
    return np.abs(gaps) @ shares


def _wrong(name: str, explanation: str, *versions: Callable[..., Any]) -> list[Mistake]:
    """Each version takes the probabilities, their right bins and the number of bins."""

    def run(version: Callable[..., Any], probs: Array, n_bins: int) -> Any:
        return version(probs, bins_of(probs, n_bins), n_bins)

    words = f"Your results are what one gets {explanation}"
    return [Mistake(partial(run, version), words, name) for version in versions]


def _with_gaps(combine: Callable[[Array, Array], Any]) -> Callable[..., Any]:
    return lambda p, bins, n: combine(*_gaps(p, bins))


_MISTAKES = [
    *_wrong(
        "ignores_n_bins",
        "with ten bins, whatever `n_bins` is. More bins hold fewer rows each, which raises the "
        "floor, so use `n_bins`.",
        lambda p, bins, n: _exact(p, 10),
    ),
    *_wrong(
        "one_bin_too_few",
        "with one bin too few. `n_bins` bins need `n_bins + 1` edges.",
        lambda p, bins, n: _exact(p, n - 1),
    ),
    *_wrong(
        "one_bin_too_many",
        "with one bin too many, as when `n_bins * probs` is rounded to the nearest whole number. "
        "Use `n_bins` bins of equal width, by rounding down.",
        lambda p, bins, n: _exact(p, n + 1),
        lambda p, bins, n: _eces(p, np.round(n * p)).mean(),
    ),
    *_wrong(
        "bins_follow_the_data",
        "when the bins' edges come from the data, such as its quantiles or its range. Use "
        "`n_bins` bins of equal width from 0 to 1.",
        lambda p, bins, n: _eces(p, p.argsort().argsort() * n // len(p)).mean(),
        lambda p, bins, n: _eces(p, bins_of((p - p.min()) / np.ptp(p), n)).mean(),
    ),
    *_wrong(
        "no_bins",
        "by comparing each label with its own probability. The ECE first averages within a bin, "
        "where most of that noise cancels, and then takes the size of the gap.",
        lambda p, bins, n: np.mean(2 * p * (1 - p)),
    ),
    *_wrong(
        "unweighted_bins",
        "by giving every bin the same weight, however few rows it holds. Weight each bin's gap "
        "by its share of the rows.",
        _with_gaps(lambda gaps, shares: np.abs(gaps).mean()),
        lambda p, bins, n: np.abs(_gaps(p, bins)[0]).sum(axis=1).mean() / n,
    ),
    *_wrong(
        "worst_bin",
        "from the largest gap of any bin. The ECE is the mean of the gaps, weighted by rows.",
        _with_gaps(lambda gaps, shares: np.abs(gaps).max(axis=1).mean()),
    ),
    *_wrong(
        "rounds_cancel",
        "by averaging over the rounds before taking the size of the gaps, so that the noise "
        "cancels. Work out a whole ECE in each round, and then average those.",
        _with_gaps(lambda gaps, shares: np.abs(gaps.mean(axis=0)) @ shares),
    ),
    *_wrong(
        "bins_cancel",
        "when gaps in opposite directions cancel between bins. Take the absolute value of each "
        "bin's gap before you add them up.",
        lambda p, bins, n: _exact(p, 1),
    ),
    *_wrong(
        "standard_deviation",
        "from the standard deviation of the gaps, or their root mean square. That gives large "
        "gaps more weight than the ECE does. Average their absolute values.",
        _with_gaps(lambda gaps, shares: gaps.std(axis=0) @ shares),
        _with_gaps(lambda gaps, shares: np.sqrt(gaps**2 @ shares).mean()),
    ),
    *_wrong(
        "upper_percentile",
        "from a high percentile of the rounds' ECEs, or their largest. That says what chance "
        "seldom passes, but the floor is what it gives on average. Return the mean.",
        lambda p, bins, n: np.quantile(_eces(p, bins), 0.95),
        lambda p, bins, n: _eces(p, bins).max(),
    ),
    *_wrong(
        "labels_ignore_probs",
        "when every invented label has the same chance of being positive. The probabilities are "
        "not right for such labels. Draw each with its own row's probability.",
        lambda p, bins, n: _eces(p, bins, p.mean()).mean(),
        lambda p, bins, n: _eces(p, bins, 0.5).mean(),
    ),
    *_wrong(
        "labels_reversed",
        "when a label is positive with probability `1 - probs`. Use "
        "`rng.random(len(probs)) < probs`, and mind the direction of the comparison.",
        lambda p, bins, n: _eces(p, bins, 1 - p).mean(),
    ),
    *_wrong(
        "labels_by_threshold",
        "by calling every row above 0.5 positive. If 0.7 is right, three such rows in ten are "
        "negative, so draw each label at random with its row's probability.",
        lambda p, bins, n: _eces(p, bins, p > 0.5).mean(),
    ),
]


@mistake(
    "Your results are what one gets by taking each bin's gap to be bell-shaped. That is close "
    "for full bins, but not for bins of a row or two. Draw labels from `probs` and measure "
    "their ECE instead."
)
def normal_approximation(probs: Array, n_bins: int) -> float:
    variances = np.bincount(bins_of(probs, n_bins), probs * (1 - probs))
    return float(np.sqrt(2 * variances / np.pi).sum() / len(probs))


def _floor_measures(returned: Any, truth: float) -> dict[str, float]:
    reported = require_number(returned)
    ratio = reported / truth
    return {"reported": reported, "truth": truth, "ratio": ratio, "miss": abs(ratio - 1)}


_FLOOR = "On {setting} you reported {reported:.4f} on average. The truth is {truth:.4f}."
_BOUNDS = [
    Bound(
        "miss",
        "misses_the_floor",
        _FLOOR + " A typical answer was off by {miss:.0%}.",
        at_most=0.12,
        usual_causes="The usual causes are labels that are not drawn with each row's own "
        "probability, other bins than those of the last exercise, and too few rounds.",
    )
]


def _floor_setting(kind: str, n_rows: int, n_bins: int, a: float, b: float) -> Setting:
    def draw(rng: np.random.Generator) -> Trial:
        # With a fixed number of rows, a seeded answer would have the same luck every time.
        probs = rng.beta(a, b, round(n_rows * rng.uniform(0.7, 1.3)))
        return Trial((probs, n_bins), _exact(probs, n_bins))

    description = f"sets of about {n_rows} {kind} in {n_bins} bins"
    return Setting(description, draw, 60, _BOUNDS, n_compared=8, compare_average=True)


def _mean_of_many_rounds(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    # One row's ECE is p or 1 - p, and the mean of many rounds lies well between them.
    p = rng.uniform(0.25, 0.3)
    given = require_number(call(np.array([p]), 10))
    evidence = (
        f"For one row with a probability of {p:.2f}, the ECE is {p:.2f} or {1 - p:.2f}, and "
        f"{2 * p * (1 - p):.2f} on average. You reported {given:.2f}."
    )
    sets = [rng.random(n) for n in range(100, 110)]
    misses = (abs(require_number(call(each, 20)) / _exact(each, 20) - 1) for each in sets)
    if np.isclose(given, [p, 1 - p]).any():
        if all(miss < 0.08 for miss in misses):
            cause = (
                "Your results are what one gets from the median of the rounds, which overlooks "
                "the occasional large ECE. Return their mean."
            )
            return Finding(evidence, "median_of_rounds", cause)
        cause = (
            "Your results are what one gets from a single set of labels, whose ECE is a matter "
            "of luck. Average 200 rounds or more, and make the random generator before the "
            "loop, so that each round has new labels."
        )
        return Finding(evidence, "one_round", cause)
    sets = [rng.uniform(0.4, 0.5, n) for n in range(20, 80)]
    errors = []
    for each in sets:
        errors.append(require_number(call(each, 10)) / _exact(each, 10) - 1)
        if len(errors) >= 10 and np.std(errors) < 0.09:
            return None
    if abs(np.mean(errors)) > 0.1:
        return None
    return Finding(
        f"Where all the rows share one bin, your answers scattered by {np.std(errors):.0%} "
        "around the truth.",
        "too_few_rounds",
        "They are about right on average, as happens with too few rounds. Use 200 to 500.",
    )


EXERCISE = Estimate(
    points=3,
    settings=[
        _floor_setting("widely spread probabilities", 200, 10, 1, 1),
        _floor_setting("mostly small probabilities", 200, 10, 0.5, 10),
        _floor_setting("widely spread probabilities", 300, 30, 1, 1),
        _floor_setting("widely spread probabilities", 200, 2, 1, 1),
        _floor_setting("middling probabilities", 4, 100, 12, 12),
    ],
    measure=_floor_measures,
    probes=[Probe("a few probabilities that share one bin", _mean_of_many_rounds)],
    mistakes=[*_MISTAKES, normal_approximation],
    references=[_exact],
    signature=lambda returned, truth: np.log(max(require_number(returned) / truth, 0.05)),
    summary=_FLOOR,
    hints=[
        "You have no labels, but you can invent some for which the probabilities are right.",
        "`rng.random(len(probs)) < probs` makes each row positive with its own probability.",
        "Draw such labels 300 times, pass each set to your `expected_calibration_error`, and "
        "return the mean.",
    ],
)

# %% tags=["answers"]
import numpy as np

from ._shared_answers import chance, eces


def floor_from_200_rounds(probs, n_bins):
    return chance(probs, n_bins).mean()


def floor_with_one_seed(probs, n_bins):
    return eces(np.random.default_rng(0).random((200, len(probs))) < probs, probs, n_bins).mean()


RIGHT = [floor_from_200_rounds, floor_with_one_seed]
CAUGHT = {
    "median_of_rounds": [lambda p, n: np.median(chance(p, n))],
    "one_round": [lambda p, n: chance(p, n, rounds=1).mean()],
    "too_few_rounds": [lambda p, n: chance(p, n, rounds=10).mean()],
    "constant": [lambda *_: 0.0],
}
