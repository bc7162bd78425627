"""When a check by simulation may stop: stochastic curtailment, as in the monitoring of clinical trials.

The verdict is defined by the average over all of a setting's data sets. The check stops early only
when the data sets that remain have almost no chance of changing it.
"""

import math
from collections.abc import Iterator

import numpy as np

from evaltutor.checks.settings import Bound, Measures, Setting

DOUBT = 5e-4  # the greatest chance of another verdict at which a look may stop the check
GROWTH = 1.2  # few looks, since each is a chance to stop wrongly
LUCK = 2.5  # in standard errors


def looks(setting: Setting) -> Iterator[int]:
    """The numbers of data sets after which the check asks whether it can stop."""
    n = max(setting.min_trials, min(setting.n_trials // 10, 40), 2)
    while n < setting.n_trials:
        yield n
        n = math.ceil(n * GROWTH)
    yield setting.n_trials


def chance_of_holding(bound: Bound, values: np.ndarray, n_trials: int) -> float:
    """The predictive probability that the average of all `n_trials` values will satisfy the bound."""
    from scipy import special, stats

    n, left = len(values), n_trials - len(values)
    if left == 0 or not np.isfinite(values).all():
        return float(bound.room(average(values)) >= 0)
    # The sum of the values still to come has to fall between these.
    low, high = np.array([bound.at_least, bound.at_most]) * n_trials - values.sum()
    # A run of equal values hides their spread, so take the widest that a share can have.
    if 2 * np.unique(values, return_counts=True)[1].max() >= n:
        if values.min() < 0 or values.max() > 1:
            return 0.5
        sums, successes = np.arange(left + 1), values.sum()
        chances = stats.betabinom.pmf(sums, left, successes + 1, n - successes + 1)
        return float(chances[(low - 1e-9 <= sums) & (sums <= high + 1e-9)].sum())
    # A few values of a skewed measure tend to understate its spread.
    spread = values.std(ddof=1) * (1 + 8 / n) * math.sqrt(left * n_trials / n)
    below = special.stdtr(n - 1, (np.array([low, high]) - left * values.mean()) / spread)
    return float(below[1] - below[0])


def is_clear(setting: Setting, measures: Measures) -> bool:
    """Whether it is all but certain which bound is the first to break, or that none is."""
    for bound in setting.bounds:
        values = measures[bound.measure]
        chance = chance_of_holding(bound, values, setting.n_trials)
        if bound.room(average(values)) < 0:
            return chance <= DOUBT
        if chance < 1 - DOUBT:
            return False
    return True


def average(values: np.ndarray) -> float:
    with np.errstate(all="ignore"):
        return float(values.mean())


def note_on_promise(bound: Bound, values: np.ndarray) -> str:
    """What to add where an answer has passed with a figure on the wrong side of the promise."""
    if (shortfall := bound.shortfall(average(values))) < 0.005:
        return ""
    assert bound.promised is not None
    is_binary = np.isin(values, (0, 1)).all()
    spread = math.sqrt(bound.promised * (1 - bound.promised)) if is_binary else values.std()
    if shortfall <= LUCK * spread / math.sqrt(len(values)):
        return f" In so few tries, that is within luck of the {bound.promised:.0%} asked for."
    return (
        f" That is not quite the {bound.promised:.0%} asked for. The check allows a little room, "
        "because sound methods are often approximate."
    )
