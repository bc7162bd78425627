# %% [markdown]
# ## A search that people can believe
#
# A weekly report lists the slices whose accuracy is below an agreed floor. It names so many that the team has stopped reading it. Repair `slices_below_floor(is_right, slices, floor)`. `is_right` is 1 where the model was right and 0 where it was wrong, and the rows are independent. There are 30 slices, from a few dozen rows to about 600.
#
# Return a list of the numbers of the slices that you are convinced are weak, in any order. It may be empty. A slice is weak if its *true* accuracy is below `floor`, and otherwise sound. The check runs your function on simulated data sets whose truths it knows, and asks two things:
#
# - Few searches may name any sound slice at all. Aim for at most 5% of them; the check leaves room for chance and for approximate methods.
# - With a floor of 0.8, you must find a slice of about 600 rows that is 10 points below it, and one of about 40 rows that is 45 points below, even when both are there at once. Find each in at least 70% of the searches.
#
# For example, with a floor of 0.8, a slice with 29 right out of 40 should not be named, and one with 420 out of 600 should.


# %% tags=["starter"]
def slices_below_floor(is_right, slices, floor):
    return [i for i in np.unique(slices) if is_right[slices == i].mean() < floor]


# %% tags=["solution"]
def slices_below_floor(is_right, slices, floor):
    n_rows, n_right = np.bincount(slices), np.bincount(slices, weights=is_right)
    p_values = binom.cdf(n_right, n_rows, floor)
    return np.flatnonzero(p_values < 0.05 / len(p_values)).tolist()


# %% [markdown] tags=["solution"]
# The p-value allows for each slice's size, and the Bonferroni correction for the number of slices. A fixed allowance cannot do the first job: one wide enough to excuse the luck of 40 rows also excuses a real fault in 600. At work, `multipletests(p_values, method="holm")` from statsmodels gives the same guarantee, and finds every slice that this does and sometimes more.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import bdtr, ndtr

from evaltutor.checks import (
    Array,
    Bound,
    Finding,
    Mistake,
    NotPassed,
    Probe,
    Repair,
    Setting,
    Trial,
    as_number,
    show,
)

# The rows expected in each slice. No one allowance for luck suits all three sizes.
SIZES = np.repeat([600, 120, 40], [2, 8, 20])
N_SLICES = len(SIZES)


def _audit(floor: float, above: Array, rng: np.random.Generator, sizes: Any = None) -> Trial:
    """`above` is how far each slice's true accuracy lies above the floor."""
    order = rng.permutation(N_SLICES)
    counts = rng.poisson(SIZES) if sizes is None else sizes
    slices = rng.permutation(np.repeat(np.arange(N_SLICES), counts[order].astype(np.intp)))
    is_right = (rng.random(len(slices)) < floor + above[order][slices]).astype(int)
    return Trial((is_right, slices, floor), (above[order] < 0, SIZES[order]))


def _named_slices(returned: Any, _hidden: Any = None) -> Array:
    items = returned if isinstance(returned, list) else [None]
    numbers = [None if isinstance(item, bool) else as_number(item) for item in items]
    # One 0 or 1 for each slice is a mask, and must not be read as slices 0 and 1.
    is_mask = len(numbers) == N_SLICES and set(numbers) <= {0, 1}
    if is_mask or any(number not in range(N_SLICES) for number in numbers):
        raise NotPassed(
            f"Your function should return a list of slice numbers from 0 to {N_SLICES - 1}, such "
            f"as [3, 17] or [], but returned {show(returned, 8)}."
        )
    return np.bincount(np.array(numbers, dtype=np.intp), minlength=N_SLICES) > 0


def _search_measures(returned: Any, hidden: tuple[Array, Array]) -> dict[str, float]:
    named, (is_weak, sizes) = _named_slices(returned), hidden
    missed = is_weak & ~named
    return {
        "false_alarm": float(np.any(named & ~is_weak)),
        "found_large": float(not missed[sizes == SIZES[0]].any()),
        "found_small": float(not missed[sizes == SIZES[-1]].any()),
    }


def _ordinary_luck_is_no_evidence(
    call: Callable[..., Any], rng: np.random.Generator
) -> Finding | None:
    """No exact or approximate test names such a slice. One that divides the rows may, at times."""
    sizes, n_named = np.array([600] + [56] * (N_SLICES - 1)), 0
    while n_named < 24:
        is_right, slices, floor = _audit(0.6, np.zeros(N_SLICES), rng, sizes).arguments
        k, n = np.bincount(slices, is_right), np.bincount(slices)
        if k.min() == 23 and np.sum(k / n < floor) <= 15:
            if not _named_slices(call(is_right, slices, floor)).any():
                return None
            n_named += 1
    return Finding(
        "You named a sound slice in all of 24 searches where every slice just met a floor of 0.6, "
        "and the unluckiest had 23 right out of 56. Among 30 slices, luck does that badly in about "
        "9% of searches, and the aim is 5% or less.",
        "correction_too_small",
        "Your significance level is too loose for 30 slices. Divide the 5% by all 30, counting "
        "those that measure above the floor too.",
    )


# Gives a number for each slice from its right rows, its rows and the floor.
Rule = Callable[[Array, Array, float], Array]


def _normal(k: Array, n: Array, floor: float) -> Array:
    return ndtr((k - n * floor) / np.sqrt(n * floor * (1 - floor)))


def _wald(k: Array, n: Array, floor: float) -> Array:
    return ndtr((k - n * floor) / np.sqrt(k * (n - k) / n))


def _search(rule: Rule, level: float = 0.05 / N_SLICES) -> Callable[..., Array]:
    def search(is_right: Array, slices: Array, floor: float) -> Array:
        k, n = np.bincount(slices, is_right).astype(int), np.bincount(slices)
        return np.flatnonzero(rule(k, n, floor) < level)

    return search


def _benjamini_hochberg(test: Rule) -> Callable[..., Array]:
    def adjusted(k: Array, n: Array, floor: float) -> Array:
        p_values = test(k, n, floor)
        ordered = np.sort(p_values)
        passing = ordered[ordered <= 0.05 * np.arange(1, N_SLICES + 1) / N_SLICES]
        return p_values - passing.max(initial=-1)

    return _search(adjusted, 1e-15)


def _either_side(test: Rule) -> Callable[..., Array]:
    return _search(lambda k, n, f: 2 * np.minimum(test(k, n, f), test(n - k, n, 1 - f)))


def _only(among: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    return _search(lambda k, n, floor: np.where(among(k, n), bdtr(k, n, floor), 1))


_LIKE = "Your lists are what one gets by "
_DIVIDE = "Divide the 5% by the number of slices."
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "no_allowance_for_luck": (
        _LIKE + "naming every slice whose measured accuracy is below the floor. A slice that just "
        "meets the floor measures below it about half the time. Ask how likely so few right rows "
        "would be if its true accuracy were `floor`.",
        [_search(lambda k, n, floor: k / n - floor, 0)],
    ),
    "fixed_shortfall": (
        _LIKE + "naming the slices that miss the floor by a fixed amount. Luck moves 40 rows far "
        "more than 600, so no one amount suits both. Use a p-value from each slice's own size.",
        [_search(lambda k, n, f: k / n - f, -gap) for gap in (0.05, 0.08, 0.1, 0.15, 0.2, 0.25)],
    ),
    "one_size_for_all": (
        _LIKE + "using one number of rows, such as the average or the total, for every slice. "
        "Small slices are then blamed for ordinary luck. Use each slice's own size.",
        [
            _search(lambda k, n, floor: _normal(k / n * n.mean(), n.mean(), floor)),
            _search(lambda k, n, floor: _normal(k / n * n.sum(), n.sum(), floor)),
        ],
    ),
    "no_correction": (
        _LIKE + "testing each slice at 5%, or with its own 95% interval. Thirty slices have thirty "
        "chances to be unlucky. " + _DIVIDE,
        [_search(test, level) for test in (bdtr, _normal, _wald) for level in (0.05, 0.025)],
    ),
    "correction_too_small": (
        _LIKE + "testing each slice at a level of about 1%. Thirty chances of 1% still add up to "
        "far more than 5%. " + _DIVIDE,
        [_search(bdtr, 0.01), _search(_normal, 0.01)],
    ),
    "counts_only_suspects": (
        _LIKE + "correcting only for the slices that measure below the floor. The others had their "
        "chance to be unlucky too. Divide the 5% by the number of all the slices.",
        [_search(lambda k, n, floor: bdtr(k, n, floor) * max(np.sum(k / n < floor), 1), 0.05)],
    ),
    "false_discovery_rate": (
        _LIKE + "the Benjamini-Hochberg correction. It limits the share of named slices that are "
        "sound, so with many weak slices it often lets a sound one in. To limit the chance of "
        "naming any sound slice, use the Bonferroni or Holm correction.",
        [_benjamini_hochberg(bdtr), _benjamini_hochberg(_normal)],
    ),
    "two_sided": (
        _LIKE + "a two-sided test, whose p-value is also small for a slice far above the floor. "
        "Count only the chance of so few right rows, as `binom.cdf` does.",
        [_either_side(bdtr), _either_side(_normal)],
    ),
    "wrong_direction": (
        _LIKE + "testing whether a slice is above the floor. Count the chance of so few right rows "
        "or fewer, as `binom.cdf` does.",
        [_search(lambda k, n, floor: bdtr(n - k, n, 1 - floor))],
    ),
    "excludes_observed_count": (
        _LIKE + "leaving the observed count out of the p-value, which makes it too small. With k "
        "right rows, you need the chance of k or fewer: `binom.cdf(k, n, floor)`.",
        [_search(lambda k, n, floor: bdtr(k - 1, n, floor))],
    ),
    "against_the_average": (
        _LIKE + "comparing each slice with the overall accuracy. A slice can be below the others "
        "and still meet the floor, so test against `floor`.",
        [_search(lambda k, n, floor: bdtr(k, n, k.sum() / n.sum()))],
    ),
    "fixed_floor": (
        _LIKE
        + "always testing against 0.8. That was only an example, so use the argument `floor`.",
        [_search(lambda k, n, floor: bdtr(k, n, 0.8))],
    ),
    "names_one_slice": (
        _LIKE + "looking only at the worst slice. Several can be weak at once, so test every one.",
        [
            _only(lambda k, n: np.arange(N_SLICES) == np.argmin(k / n)),
            _search(lambda k, n, f: np.maximum(p := bdtr(k, n, f), p > p.min())),
        ],
    ),
    "skips_small_slices": (
        _LIKE + "skipping small slices. A few dozen rows are enough to show a large fault, and "
        "the p-value already allows for their luck.",
        [_only(lambda k, n: n >= 50), _only(lambda k, n: n >= 100)],
    ),
}
_ALARMS = "On {setting} you named a sound slice in {false_alarm:.0%} of the searches."
_CRIES_WOLF = partial(
    Bound,
    "false_alarm",
    "cries_wolf",
    _ALARMS + " The aim is 5% or less.",
    usual_causes="The usual causes are making no allowance for a slice's size, making too little "
    "for the number of slices, and comparing with something other than `floor`.",
    promised=0.05,
)
_MISSES_LARGE = Bound(
    "found_large",
    "misses_large_slice",
    "On {setting} you found the large one, 10 points below the floor, only {found_large:.0%} of "
    "the time.",
    at_least=0.7,
    usual_causes="The usual causes are demanding a fixed shortfall, naming only the worst slice, "
    "and a test that is far too strict.",
)
_MISSES_SMALL = Bound(
    "found_small",
    "misses_small_slice",
    "On {setting} you found the small one, 45 points below the floor, only {found_small:.0%} of "
    "the time.",
    at_least=0.7,
    usual_causes="The usual causes are skipping small slices, naming only one slice, and a test "
    "that is far too strict.",
)
_PLACES = np.arange(N_SLICES)

EXERCISE = Repair(
    points=5,
    settings=[
        # With 28 rows and this floor, exact and approximate tests draw the line at the same count,
        # for 5% of false alarms. A line that is one row higher gives 14%.
        Setting(
            "data sets where every slice just meets the floor",
            partial(_audit, 0.68, np.zeros(N_SLICES), sizes=np.where(_PLACES, 28, 600)),
            900,
            [_CRIES_WOLF(at_most=0.085)],
            n_compared=12,
        ),
        Setting(
            "data sets where one slice just meets the floor and the rest beat it",
            partial(_audit, 0.75, np.where(_PLACES, 0.15, 0)),
            30,
            [_CRIES_WOLF(at_most=0.25)],
        ),
        Setting(
            "data sets with two weak slices",
            partial(_audit, 0.8, np.r_[-0.1, [0.04] * (N_SLICES - 2), -0.45]),
            120,
            [_CRIES_WOLF(at_most=0.15), _MISSES_LARGE, _MISSES_SMALL],
        ),
        Setting(
            "data sets where half of the slices are weak",
            partial(_audit, 0.6, np.where(_PLACES < 15, 0, -0.4)),
            300,
            [_CRIES_WOLF(at_most=0.13)],
            n_compared=12,
        ),
        Setting(
            "data sets whose slices range from weak to sound",
            partial(
                _audit, 0.7, np.resize([-1.5, -2.5, -2, -1, -3], N_SLICES) / np.sqrt(4 * SIZES)
            ),
            12,
            [],
            n_compared=12,
        ),
    ],
    measure=_search_measures,
    probes=[Probe("a data set with one unlucky slice", _ordinary_luck_is_no_evidence)],
    signature=_named_slices,
    references=[_search(bdtr), _search(_normal)],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    summary=_ALARMS,
    hints=[
        "A slice whose truth is exactly at the floor measures below it about half the time.",
        "For each slice, find the p-value: the chance of so few right rows if its true accuracy "
        "were `floor`. Then allow for the multiple comparisons.",
        "Name a slice when `binom.cdf(n_right, n_rows, floor)` is below 0.05 divided by the "
        "number of slices.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy.special import bdtr, ndtri


def counts(is_right, slices):
    return np.bincount(slices, is_right, 30).astype(int), np.bincount(slices, minlength=30)


def wald_with_bonferroni(is_right, slices, floor):
    k, n = counts(is_right, slices)
    return np.flatnonzero(k / n - ndtri(0.05 / len(n)) * np.sqrt(k * (n - k) / n**3) < floor)


def holm(is_right, slices, floor):
    p_values = bdtr(*counts(is_right, slices), floor)
    order = np.argsort(p_values)
    return order[np.logical_and.accumulate(p_values[order] < 0.05 / np.arange(30, 0, -1))]


def confirms_on_other_rows(is_right, slices, floor):
    first, second = (bdtr(*counts(is_right[i::2], slices[i::2]), floor) for i in (0, 1))
    return np.flatnonzero((first < 0.04) & (second < 0.04))


def far_too_strict(is_right, slices, floor):
    return np.flatnonzero(bdtr(*counts(is_right, slices), floor) < 1e-10)


def ten_percent(is_right, slices, floor):
    return np.flatnonzero(bdtr(*counts(is_right, slices), floor) < 0.1 / 30)


RIGHT = [wald_with_bonferroni, holm, confirms_on_other_rows]
CAUGHT = {"correction_too_small": [ten_percent], "misses_large_slice": [far_too_strict]}
