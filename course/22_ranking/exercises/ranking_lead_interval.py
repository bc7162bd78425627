# %% [markdown]
# ## Is the new ranker better?
#
# Your team wants to replace its ranker, and needs to know how much better the new one is. Write `ranking_lead_interval(grades, old_scores, new_scores)`, which returns a 95% interval `(low, high)` for the true difference: the new ranker's mean NDCG at 5 minus the old one's, over all the queries that users might ask.
#
# Each array has a row for each of 50 independent queries, and a column for each of that query's 20 items. Higher scores rank first, and there are no ties. Use the conventions of `ndcg_at_k`, so a query with nothing relevant stays in, and counts as 0 for both rankers.
#
# The check tries a few hundred simulated test sets. Your intervals must hold the truth about as often as they promise, without being needlessly wide. Your own `ndcg_at_k` will be much quicker here than `ndcg_score`. If you resample, use 300 resamples.
#
# For example, if the new ranker is 0.2 ahead on 25 queries and 0.1 behind on the other 25, a good answer is about `(0.01, 0.09)`.


# %%
def ranking_lead_interval(grades, old_scores, new_scores):
    ### BEGIN SOLUTION
    def each_query(scores):
        ranked = np.take_along_axis(grades, np.argsort(-scores), axis=1)
        return np.array([ndcg_at_k(relevance, 5) for relevance in ranked])

    differences = each_query(new_scores) - each_query(old_scores)
    margin = 1.96 * differences.std(ddof=1) / np.sqrt(len(differences))
    return differences.mean() - margin, differences.mean() + margin
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Reduce each query to one difference, and the rest is an interval for a mean of 50 numbers. Pairing cancels the luck that the two rankers share. At work, `scipy.stats.ttest_rel(new, old).confidence_interval()` takes the two arrays of NDCG values. It reaches slightly further than 1.96 standard errors, because the standard error is itself an estimate.

# %% tags=["check"]
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from evaltutor.checks import (
    WIDTHS,
    Array,
    Bound,
    Estimate,
    Finding,
    Mistake,
    NotPassed,
    Probe,
    Setting,
    Trial,
    as_array,
    interval_measures,
    mistake,
)
from evaltutor.worlds import Searches

N_QUERIES = 50
Interval = tuple[float, float]


class _Hidden(NamedTuple):
    truth: float
    standard_error: float
    leads: Array  # the test set's own differences


def _ndcg(
    grades: Array,
    scores: Array,
    k: int = 5,
    order: Callable[[Array], Array] = lambda scores: np.argsort(-scores),
    ideal_from: int = 20,
    ideal_k: int | None = None,
    discount: Callable[[Array], Array] = lambda ranks: np.log2(ranks + 1),
) -> Array:
    ranked, weights = np.take_along_axis(grades, order(scores), 1), 1 / discount(np.arange(1, 21))
    ideal = np.sort(ranked[:, :ideal_from])[:, ::-1][:, : k if ideal_k is None else ideal_k]
    best = ideal @ weights[: ideal.shape[1]]
    return np.asarray(ranked[:, :k] @ weights[:k] / np.where(best > 0, best, 1))


def _leads(grades: Array, old: Array, new: Array, **how: Any) -> Array:
    return _ndcg(grades, new, **how) - _ndcg(grades, old, **how)


def _around(values: Array, z: float = 1.96) -> Interval:
    margin = z * values.std(ddof=1) / len(values) ** 0.5
    return values.mean() - margin, values.mean() + margin


def _paired(grades: Array, old: Array, new: Array, z: float = 1.96, **how: Any) -> Interval:
    return _around(_leads(grades, old, new, **how), z)


@cache
def _truth(world: Searches) -> tuple[float, float]:
    """The true difference, and its standard error on one test set, which is 20 times our own."""
    lead, spread = world.true_lead(5, np.random.default_rng(0))
    return lead, spread / N_QUERIES**0.5


def _test_set(rng: np.random.Generator, unanswerable: float, *kinds: tuple[float, float]) -> Trial:
    skill, upgrade = kinds[rng.integers(len(kinds))]
    world = Searches(skill, upgrade, 20, unanswerable)
    queries = world.queries(N_QUERIES, rng)
    return Trial(queries, _Hidden(*_truth(world), _leads(*queries)))


def _alike(rng: np.random.Generator) -> Trial:
    """Queries so alike that any sound interval is tiny, and shows just what was measured."""
    grades, old = rng.choice(4, 20, p=[0.4, 0.25, 0.2, 0.15]), rng.permutation(20)
    grades[3:5] = 2, 1
    queries = [np.tile(row, (N_QUERIES, 1)) for row in (grades, old * 1.0, np.arange(20.0, 0, -1))]
    queries[2][::2, 4] += 1.5  # on half the queries, the new ranker swaps its fourth and fifth
    columns = np.argsort(rng.random((N_QUERIES, 20)))
    queries = [np.take_along_axis(each, columns, 1) for each in queries]
    leads = _leads(*queries)
    return Trial(tuple(queries), _Hidden(leads.mean(), leads.std() / N_QUERIES**0.5, leads))


def _measure(returned: Any, hidden: _Hidden) -> dict[str, float]:
    if (ends := as_array(returned, 2)) is not None and np.isnan(ends).any():
        raise NotPassed(
            "Your interval has nan in it. The usual cause is a query with nothing relevant, whose "
            "NDCG comes out as 0 / 0. Count that query as 0 for both rankers.",
            "returns_nan",
        )
    measures, needed = interval_measures(returned, hidden.truth), 2 * 1.96 * hidden.standard_error
    return {**measures, "needed": needed, "ratio": measures["width"] / needed}


def _centre_and_width(returned: Any, hidden: _Hidden) -> list[float]:
    """Both against the paired interval's, leaving out a shift that resampling could cause."""
    (low, high), error = np.ravel(returned), hidden.leads.std(ddof=1) / N_QUERIES**0.5
    shift = ((low + high) / 2 - hidden.leads.mean()) / error
    width = np.clip((high - low) / (2 * 1.96 * error), 0.1, 10)
    return [np.arcsinh(shift - np.clip(shift, -0.5, 0.5)), np.log(width)]


def _measures_ndcg_at_5(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    for _ in range(8):
        queries, hidden = _alike(rng)
        _measure(returned := call(*queries), hidden)
        low, high = np.ravel(returned)
        if not low - 0.006 <= hidden.truth <= high + 0.006:
            return Finding(
                f"On a test set where the difference in NDCG at 5 was close to {hidden.truth:.3f} "
                f"on every query, your interval ran from {low:.3f} to {high:.3f}.",
                "another_metric",
                usual_causes="The usual causes are a gain, a discount, a cutoff or an ideal order "
                "that differs from those of `ndcg_at_k`.",
            )
    return None


_LIKE = "Your intervals are what one gets by "
_REACH = " Reach 1.96 standard errors on each side of the mean difference."
_ERROR = (
    " The standard error is the standard deviation of the 50 differences, divided by the square "
    "root of 50."
)


@mistake(
    "Your intervals are as narrow as 90% intervals, which miss twice as often as promised."
    + _REACH
    + " If you resample, take the 2.5th and 97.5th percentiles."
)
def ninety_percent(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 1.645)


@mistake("Your intervals are as wide as 99% intervals, and 95% was asked for." + _REACH)
def ninety_nine_percent(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 2.6)


@mistake("Your intervals reach only one standard error each way, which gives about 68%." + _REACH)
def one_standard_error(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 1)


@mistake(
    _LIKE + "counting items where n should count queries. A query gives one difference, however "
    "many items it has." + _ERROR
)
def counts_items(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 1.96 / 20**0.5)


@mistake(_LIKE + "dividing by the square root of 50 twice, or by 50 itself." + _ERROR)
def divides_by_n(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 1.96 / N_QUERIES**0.5)


@mistake(
    _LIKE + "giving the spread of single queries. The interval is for their mean, which is far "
    "steadier." + _ERROR
)
def spread_of_queries(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, 1.96 * N_QUERIES**0.5)


def _percentiles_of_queries(*test_set: Array) -> Interval:
    low, high = np.quantile(_leads(*test_set), [0.025, 0.975])
    return low, high


@mistake(
    _LIKE + "treating the two rankers' results as unpaired. They met the same queries, so much of "
    "their luck cancels. Subtract query by query first, and build the interval from the differences."
)
def unpaired(grades: Array, old: Array, new: Array, add: Any = np.hypot) -> Interval:
    before, after = _ndcg(grades, old), _ndcg(grades, new)
    margin = 1.96 * add(before.std(ddof=1), after.std(ddof=1)) / N_QUERIES**0.5
    return np.mean(after - before) - margin, np.mean(after - before) + margin


@mistake(
    "Your intervals have the wrong sign, as if the two rankers had changed places. Take the new "
    "ranker's NDCG minus the old one's."
)
def old_minus_new(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, new, old)


@mistake(_LIKE + "ranking the lowest scores first. `np.argsort` goes upwards, so sort `-scores`.")
def lowest_first(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, -old, -new)


@mistake(
    _LIKE + "indexing the grades with each item's rank. You need the items in order, which one "
    "`np.argsort(-scores)` gives."
)
def ranks_for_order(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, order=lambda scores: np.argsort(np.argsort(-scores)))


@mistake(
    _LIKE
    + "leaving out the queries with nothing relevant. Users ask those too, and neither ranker "
    "helps, so the difference comes out too large. Keep them, as 0 for both."
)
def drops_empty_queries(grades: Array, old: Array, new: Array) -> Interval:
    return _around(_leads(grades, old, new)[grades.any(axis=1)])


@mistake(
    _LIKE + "leaving out the queries on which the rankers tie. A difference of 0 is a result too, "
    "and without those the mean lies too far from 0. Keep all 50 queries."
)
def drops_ties(*test_set: Array) -> Interval:
    leads = _leads(*test_set)
    return _around(leads[leads != 0])


@mistake(
    _LIKE + "building the ideal order from the top five alone, which forgives any good item left "
    "below them. Pass all 20 ranked grades to `ndcg_at_k`, and let it do the cutting."
)
def ideal_from_top(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, ideal_from=5)


@mistake(_LIKE + "not cutting the ideal order at 5. Cut it where you cut the ranked list.")
def ideal_not_cut(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, ideal_k=20)


@mistake(_LIKE + "comparing DCG and not NDCG. Divide each query's DCG by that of its ideal order.")
def not_normalised(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, ideal_k=0)


@mistake(_LIKE + "using the gain 2 ** grade - 1. In `ndcg_at_k` the gain is the grade itself.")
def exponential_gain(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(2**grades - 1, old, new)


@mistake(_LIKE + "treating all relevant items alike. In `ndcg_at_k` the gain is the grade itself.")
def ignores_grades(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(np.sign(grades), old, new)


@mistake(_LIKE + "scoring all 20 items. Only the top five count, so use NDCG with `k=5`.")
def whole_list(grades: Array, old: Array, new: Array) -> Interval:
    return _paired(grades, old, new, k=20)


_CUTOFF = _LIKE + "cutting the list somewhere other than at 5. Exactly the top five items count."
_DISCOUNT = _LIKE + "using another discount. Divide the item at rank i, from 1, by log2(i + 1)."
_COVERAGE = "On {setting}, your 95% intervals held the true difference {coverage:.0%} of the time."
_COVERS = Bound(
    "coverage",
    "covers_too_rarely",
    _COVERAGE,
    at_least=0.85,
    promised=0.95,
    usual_causes="The usual causes are a standard error that does not come from the 50 "
    "differences, and a metric that differs from `ndcg_at_k` with `k=5`.",
)
_WIDE_ENOUGH = Bound(
    "ratio",
    "too_narrow",
    WIDTHS,
    at_least=0.9,
    usual_causes="The usual causes are a level below 95%, and counting a query once when a "
    "resample drew it twice.",
)
_NOT_TOO_WIDE = Bound(
    "ratio",
    "needlessly_wide",
    WIDTHS,
    at_most=1.2,
    usual_causes="The usual causes are counting fewer than 50 queries, resampling fewer than 50, "
    "and adding a margin by hand.",
)

EXERCISE = Estimate(
    points=5,
    measure=_measure,
    signature=_centre_and_width,
    summary=_COVERAGE,
    settings=[
        Setting(
            "test sets where the two rankers are close",
            lambda rng: _test_set(rng, 0, (0.3, 0.1), (0.4, -0.1), (0.9, 0.05)),
            300,
            [_COVERS, _WIDE_ENOUGH, _NOT_TOO_WIDE],
            n_compared=10,
        ),
        Setting(
            "test sets with a large difference, where many queries have nothing relevant",
            lambda rng: _test_set(rng, 0.4, (0.1, 0.8), (0.3, 1.0)),
            300,
            [_COVERS],
            n_compared=10,
        ),
        Setting("test sets whose queries are nearly alike", _alike, 10, [], n_compared=10),
    ],
    probes=[Probe("a test set whose queries are nearly alike", _measures_ndcg_at_5)],
    references=[_paired],
    mistakes=[
        Mistake(_percentiles_of_queries, spread_of_queries.explanation, spread_of_queries.name),
        Mistake(partial(unpaired.function, add=np.add), unpaired.explanation, unpaired.name),
        *(Mistake(partial(_paired, k=k), _CUTOFF, "wrong_cutoff") for k in (4, 6, 10)),
        *(
            Mistake(partial(_paired, discount=discount), _DISCOUNT, "wrong_discount")
            for discount in (np.abs, np.ones_like, lambda ranks: np.log2(ranks + 2))
        ),
    ],
    hints=[
        "If the test were run again, what would be drawn afresh? What do the two rankers share?",
        "Work out NDCG at 5 for each query and each ranker, and subtract. That leaves 50 numbers.",
        "For query i, the ranked grades are `grades[i][np.argsort(-scores[i])]`. Reach 1.96 "
        "standard errors on each side of the mean difference.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy import stats

from evaltutor.stats.ranking import ndcg


def each_query(grades, scores):
    return ndcg(np.take_along_axis(grades, np.argsort(-scores), 1), 5)


def leads(grades, old, new):
    return each_query(grades, new) - each_query(grades, old)


def around(values, z):
    margin = z * values.std(ddof=1) / np.sqrt(len(values))
    return values.mean() - margin, values.mean() + margin


def paired_t(grades, old, new):
    return around(leads(grades, old, new), stats.t.ppf(0.975, 49))


def resampled_means(grades, old, new):
    return np.random.default_rng(grades[0]).choice(leads(grades, old, new), (300, 50)).mean(axis=1)


def resample_queries(*test_set):
    return np.quantile(resampled_means(*test_set), [0.025, 0.975])


def bootstrap_standard_error(*test_set):
    return leads(*test_set).mean() + np.array([-2, 2]) * resampled_means(*test_set).std()


def resampled_ninety_percent(*test_set):
    return np.quantile(resampled_means(*test_set), [0.05, 0.95])


def resampled_exponential_gain(grades, old, new):
    return resample_queries(2**grades - 1, old, new)


def padded(*test_set):
    return np.add(paired_t(*test_set), [-0.02, 0])


RIGHT = [paired_t, resample_queries, bootstrap_standard_error]
CAUGHT = {
    "ninety_percent": [resampled_ninety_percent],
    "exponential_gain": [resampled_exponential_gain],
    "needlessly_wide": [padded],
}
