"""Model-written answers to ranking_lead_interval, from its statement alone."""

import numpy as np
from scipy import stats


def _ndcg(grades, scores):
    discounts = 1 / np.log2(np.arange(2, 7))
    ranked = np.take_along_axis(grades, np.argsort(-scores, axis=1), axis=1)
    dcg = ranked[:, :5] @ discounts
    ideal = np.sort(grades, axis=1)[:, ::-1][:, :5] @ discounts
    return np.divide(dcg, ideal, out=np.zeros(len(grades)), where=ideal > 0)


def _leads(grades, old_scores, new_scores):
    return _ndcg(grades, new_scores) - _ndcg(grades, old_scores)


def _t_interval(leads, level=0.95):
    half = stats.t.ppf((1 + level) / 2, len(leads) - 1) * stats.sem(leads)
    return leads.mean() - half, leads.mean() + half


def right_paired_t(grades, old_scores, new_scores):
    """Use a t interval on the per-query differences in NDCG at 5."""
    return _t_interval(_leads(grades, old_scores, new_scores))


def right_bayesian_bootstrap(grades, old_scores, new_scores):
    """Reweight the queries with 300 Dirichlet draws and take expanded percentiles."""
    leads = _leads(grades, old_scores, new_scores)
    n = len(leads)
    means = np.random.default_rng(0).dirichlet(np.ones(n), 300) @ leads
    tail = stats.norm.cdf(stats.t.ppf(0.025, n - 1) * np.sqrt((n + 1) / (n - 1)))
    return np.quantile(means, [tail, 1 - tail], method="weibull")


def wrong_unpaired(grades, old_scores, new_scores):
    """Treats the two rankers' scores on the same queries as independent samples."""
    old, new = _ndcg(grades, old_scores), _ndcg(grades, new_scores)
    half = 1.96 * np.hypot(stats.sem(old), stats.sem(new))
    lead = new.mean() - old.mean()
    return lead - half, lead + half


def wrong_drops_empty_queries(grades, old_scores, new_scores):
    """Leaves out the queries with nothing relevant instead of counting them as 0."""
    return _t_interval(_leads(grades, old_scores, new_scores)[grades.max(axis=1) > 0])


def wrong_ninety_percent(grades, old_scores, new_scores):
    """Takes the 5th and 95th bootstrap percentiles, which give a 90% interval."""
    leads = _leads(grades, old_scores, new_scores)
    means = np.random.default_rng(0).choice(leads, (300, len(leads))).mean(axis=1)
    return tuple(np.percentile(means, [5, 95]))


def wrong_ideal_from_top_five(grades, old_scores, new_scores):
    """Builds the ideal ranking from only the five items that each ranker returned."""
    values = []
    for scores in (old_scores, new_scores):
        top = np.argsort(-scores, axis=1)[:, :5]
        values.append(_ndcg(np.take_along_axis(grades, top, 1), np.take_along_axis(scores, top, 1)))
    return _t_interval(values[1] - values[0])
