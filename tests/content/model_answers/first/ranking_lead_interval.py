"""Model-written answers to ranking_lead_interval, from its statement alone."""

import numpy as np
from scipy import stats


def _ndcg(grades, scores, k=5, ideal_from_shown=False):
    ranked = np.take_along_axis(grades, np.argsort(-scores, axis=1), axis=1)[:, :k]
    ideal = np.sort(ranked if ideal_from_shown else grades, axis=1)[:, ::-1][:, :k]
    discounts = 1 / np.log2(np.arange(ranked.shape[1]) + 2)
    best = ideal @ discounts
    return np.divide(ranked @ discounts, best, out=np.zeros(len(best)), where=best > 0)


def _t_interval(differences, level=0.95):
    margin = stats.t.ppf((1 + level) / 2, len(differences) - 1) * stats.sem(differences)
    return differences.mean() - margin, differences.mean() + margin


def right_paired_t(grades, old_scores, new_scores):
    """Takes a t interval on each query's difference in NDCG at 5, with linear gains."""
    return _t_interval(_ndcg(grades, new_scores) - _ndcg(grades, old_scores))


def right_bayesian_bootstrap(grades, old_scores, new_scores):
    """Reweights the queries' differences 300 times, with expanded percentiles for small n."""
    differences = _ndcg(grades, new_scores) - _ndcg(grades, old_scores)
    n = len(differences)
    means = np.random.default_rng(0).dirichlet(np.ones(n), size=300) @ differences
    tail = stats.norm.cdf(np.sqrt((n + 1) / (n - 1)) * stats.t.ppf(0.025, n - 1))
    return np.quantile(means, [tail, 1 - tail]).tolist()


def wrong_unpaired(grades, old_scores, new_scores):
    """Treats the two rankers' results as independent, so the interval is needlessly wide."""
    old, new = _ndcg(grades, old_scores), _ndcg(grades, new_scores)
    margin = 1.96 * np.hypot(stats.sem(old), stats.sem(new))
    lead = new.mean() - old.mean()
    return lead - margin, lead + margin


def wrong_drops_empty_queries(grades, old_scores, new_scores):
    """Leaves out the queries with nothing relevant, which inflates the difference."""
    differences = _ndcg(grades, new_scores) - _ndcg(grades, old_scores)
    return _t_interval(differences[grades.max(axis=1) > 0])


def wrong_ninety_percent(grades, old_scores, new_scores):
    """Puts 5% in each tail, which gives a 90% interval."""
    return _t_interval(_ndcg(grades, new_scores) - _ndcg(grades, old_scores), 0.90)


def wrong_ideal_from_top_five(grades, old_scores, new_scores):
    """Builds the ideal ranking from the five items shown instead of from all the items."""
    old = _ndcg(grades, old_scores, ideal_from_shown=True)
    new = _ndcg(grades, new_scores, ideal_from_shown=True)
    return _t_interval(new - old)
