# %% [markdown]
# ## Estimate: the fifth hospital
#
# Four hospitals have combined their records. `LogisticRegression()` will be fitted to all the rows, with all the features as they are, and sent to a fifth hospital, which will use its scores to rank its own patients.
#
# Write `shortcut_new_hospital_auc(X, y, sites)`, which returns one number: your estimate of the AUC there. Test on each of the four hospitals, and not on just one. The check runs your function on many simulated studies of 800 rows, in which every hospital has both classes. Some studies have a shortcut: either scanners that reveal hospitals of different prevalence, or a mark that each hospital leaves on its own ill patients. With or without a shortcut, your answers should average close to the true AUC at a new hospital. For example, where that is 0.7, they should average about 0.7.


# %%
def shortcut_new_hospital_auc(X, y, sites):
    ### BEGIN SOLUTION
    aucs = []
    for site in np.unique(sites):
        held_out = sites == site
        model = LogisticRegression().fit(X[~held_out], y[~held_out])
        aucs.append(roc_auc_score(y[held_out], model.predict_proba(X[held_out])[:, 1]))
    return np.mean(aucs)
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Both the split and the metric imitate the use: the model has never met the hospital, and only that hospital's patients are compared. At work, this is `cross_val_score(model, X, y, groups=sites, cv=LeaveOneGroupOut(), scoring="roc_auc")`. Pooling the held-out scores can be badly pessimistic, because holding out a hospital of high prevalence lowers the prevalence that the model learns, and so lowers that hospital's scores.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from evaltutor.checks import (
    EVIDENCE,
    Array,
    Bound,
    Estimate,
    Finding,
    Mistake,
    Probe,
    Setting,
    Trial,
    require_number,
    score_measures,
)
from evaltutor.worlds import Hospitals

from ._shared import auc


def _fit(X: Array, y: Array) -> Array:
    """The weights of `LogisticRegression()` and then its intercept, found faster by Newton's method."""
    X, penalty = np.c_[X, np.ones(len(X))], np.diag([1.0] * X.shape[1] + [1e-9])
    weights = np.zeros(X.shape[1])
    for _ in range(8):
        p = expit(X @ weights)
        slope, curvature = X.T @ (p - y) + penalty @ weights, (X.T * p * (1 - p)) @ X + penalty
        weights -= np.linalg.solve(curvature, slope)
    return weights


def _study(world: Hospitals, rng: np.random.Generator) -> Trial:
    rows = world.sample(800, rng)
    truth = world.true_new_hospital_auc(_fit(rows.X, rows.y)[:-1])
    return Trial((rows.X, rows.y, rows.groups), truth)


def _unlike_hospitals(signals: Array, n_ill: int, rng: np.random.Generator) -> Trial:
    """A study with no shortcut, in which each hospital has its own strength of signal."""
    rows = rng.permutation(800)
    sites, y, X = rows % 4, (rows < n_ill).astype(int), rng.normal(size=(800, 5))
    X[:, 0] += y * signals[sites]
    return Trial((X, y, sites), 0.5)


def _estimate(
    folds: str = "sites",
    metric: Callable[[Array, Array], float] = auc,
    combine: Callable[[list[float]], Any] | None = np.mean,
) -> Callable[[Array, Array, Array], float]:
    """`folds` holds out "sites", "rows" or "nothing". With no `combine`, all rows are pooled."""

    def estimate(X: Array, y: Array, sites: Array) -> float:
        parts = {"sites": sites, "rows": np.arange(len(y)) % 4, "nothing": 0 * y}[folds]
        scores = np.empty(len(y))
        for part in np.unique(parts):
            test = parts == part
            train = test if test.all() else ~test
            weights = _fit(X[train], y[train])
            scores[test] = X[test] @ weights[:-1] + weights[-1]
        if combine is None:
            return metric(y, scores)
        return combine([metric(y[sites == s], scores[sites == s]) for s in np.unique(sites)])

    return estimate


def _own_models(X: Array, y: Array, sites: Array) -> float:
    studies = [(X[sites == s], y[sites == s], sites[sites == s]) for s in np.unique(sites)]
    return float(np.mean([_estimate("rows")(*study) for study in studies]))


def _average_precision(y: Array, scores: Array) -> float:
    ranks = np.flatnonzero(y[np.argsort(-scores)]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def _every_hospital_counts(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    for signals in ([3, 0, 3, 0], [0, 3, 0, 3]):
        study = _unlike_hospitals(np.array(signals), 240, rng).arguments
        reported, average = require_number(call(*study)), _estimate()(*study)
        if abs(reported - average) > 0.08:
            return Finding(
                "In a study where the model works at two hospitals and fails at the other two, you "
                f"reported {reported:.2f}. The AUCs of the held-out hospitals average {average:.2f}.",
                "not_the_average_auc",
                usual_causes="The usual causes are letting one hospital decide the answer, taking "
                "something off for safety, and a metric other than AUC.",
            )
    return None


def _keeps_the_model(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    """The default regularisation keeps the model from using a feature in such small units."""
    X, y, sites = _unlike_hospitals(np.full(4, 4), 400, rng).arguments
    X[:, 0] /= 10_000
    if (reported := require_number(call(X, y, sites))) < 0.9:
        return None
    return Finding(
        f"In a study whose only useful feature has tiny values, you reported {reported:.2f}, but "
        f"`LogisticRegression()` reaches {_estimate()(X, y, sites):.2f} there.",
        "another_model",
        "So you are measuring another model than the one that will be sent. Keep its default "
        "settings, and give it all the features as they are, with no scaling.",
    )


_LIKE = "Your results are what one gets by "
_HOLD_OUT = "Hold out one whole hospital at a time, and compute the AUC from its rows alone."
_MISTAKES: dict[str, tuple[str, list[Callable[..., Any]]]] = {
    "ignores_hospitals": (
        _LIKE + "ignoring the hospitals, as `cv=5` does even when you pass `groups=`. The model "
        "then earns credit for recognising hospitals, which is no help at a new one. " + _HOLD_OUT,
        [_estimate("rows", combine=None), _estimate("nothing", combine=None)],
    ),
    "trains_on_tested_hospital": (
        _LIKE + "scoring each hospital with a model that was fitted on rows from that hospital. It "
        "has learnt the hospital's own marks, which a new hospital will not have. " + _HOLD_OUT,
        [_estimate("rows"), _estimate("nothing"), _own_models],
    ),
    "pools_held_out_scores": (
        _LIKE + "pooling the held-out hospitals' scores into one AUC. That compares patients "
        "across hospitals, and the fifth will rank only its own. Compute an AUC for each hospital, "
        "and average the four.",
        [_estimate(combine=None)],
    ),
    "hard_predictions": (
        _LIKE + "scoring 0/1 predictions, which throw away the ranking that AUC measures. Use "
        "`predict_proba(...)[:, 1]` or `decision_function`.",
        [_estimate(metric=lambda y, scores: auc(y, 1.0 * (scores > 0)))],
    ),
    "accuracy_not_auc": (
        _LIKE + "measuring accuracy, which `score` and `cross_val_score` do by default. Ask for "
        'the AUC, with `roc_auc_score` or `scoring="roc_auc"`.',
        [_estimate(metric=lambda y, scores: np.mean(y == (scores > 0)))],
    ),
    "average_precision_not_auc": (
        _LIKE + "measuring average precision, which depends on each hospital's prevalence. The AUC "
        "here is the area under the ROC curve, from `roc_auc_score`.",
        [_estimate(metric=_average_precision)],
    ),
    "wrong_class": (
        _LIKE + "ranking patients by their chance of being healthy. The chance of illness is "
        "column 1 of `predict_proba`.",
        [_estimate(metric=lambda y, scores: auc(y, -scores))],
    ),
    "worst_hospital": (
        _LIKE + "reporting the lowest of the four AUCs, or taking their spread off the average. "
        "That is too low for a typical new hospital. Report the average.",
        [_estimate(combine=min), _estimate(combine=lambda aucs: np.mean(aucs) - np.std(aucs))],
    ),
    "best_hospital": (
        _LIKE + "reporting the highest of the four AUCs, which owes part of its lead to luck. "
        "Report the average.",
        [_estimate(combine=max)],
    ),
    "one_hospital": (
        _LIKE + "testing on just one hospital, which may be unusual. Hold out each of the four in "
        "turn, keep every AUC, and average them after the loop.",
        [_estimate(combine=lambda aucs: aucs[0]), _estimate(combine=lambda aucs: aucs[-1])],
    ),
}


def _too_high(cut: float) -> Bound:
    causes = (
        "The usual causes are testing on hospitals that the model was trained on, comparing "
        "patients across hospitals, and measuring another model or metric than the one asked for."
    )
    return Bound("error", "optimistic", EVIDENCE, at_most=cut, usual_causes=causes)


def _too_low(cut: float) -> Bound:
    causes = (
        "The usual causes are pooling the held-out hospitals' scores into one AUC, training on "
        "too few of the rows, and taking something off for safety."
    )
    return Bound("error", "pessimistic", EVIDENCE, at_least=-cut, usual_causes=causes)


EXERCISE = Estimate(
    points=5,
    settings=[
        Setting(
            "studies where only the hospital predicts the illness",
            partial(_study, Hospitals(signal=0, gap=0.6)),
            6,
            [_too_high(0.1)],
            n_compared=1,
        ),
        Setting(
            "studies where each hospital marks its ill patients in its own way",
            partial(_study, Hospitals(signal=1.2, gap=0, mark=0, habit=4)),
            14,
            [_too_high(0.085)],
            n_compared=2,
        ),
        Setting(
            "studies with some real signal and unequal prevalences",
            partial(_study, Hospitals(signal=0.8, gap=0.7, mark=3)),
            12,
            [_too_high(0.085), _too_low(0.06)],
            n_compared=2,
        ),
        Setting(
            "studies with a strong real signal",
            partial(_study, Hospitals(signal=2.2, gap=0.4)),
            6,
            [_too_low(0.035)],
            n_compared=1,
        ),
        Setting(
            "studies where the model works better at some hospitals than at others",
            lambda rng: _unlike_hospitals(rng.permutation([0, 0.5, 2, 3]), 240, rng),
            3,
            [],
        ),
    ],
    measure=score_measures,
    probes=[
        Probe("a study where the model works at only two hospitals", _every_hospital_counts),
        Probe("a study whose only useful feature has tiny values", _keeps_the_model),
    ],
    references=[_estimate()],
    mistakes=[Mistake(f, text, name) for name, (text, each) in _MISTAKES.items() for f in each],
    hints=[
        "What will be new to the model in use, and which patients will be compared there?",
        "Hold out each hospital in turn. Compute its AUC from its own rows alone.",
        "Average `cross_val_score(LogisticRegression(), X, y, groups=sites, cv=LeaveOneGroupOut(), "
        'scoring="roc_auc")`. The splitter is in `sklearn.model_selection`.',
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from ._shared_answers import auc, within


def four_group_folds(X, y, sites):
    model = LogisticRegression()
    return cross_val_score(model, X, y, groups=sites, cv=GroupKFold(4), scoring="roc_auc").mean()


def median_site(X, y, sites):
    aucs = []
    for test in (sites == site for site in set(sites)):
        model = LogisticRegression().fit(X[~test], y[~test])
        aucs.append(auc(y[test], model.decision_function(X[test])))
    return np.median(aucs)


def first_feature_alone(X, y, sites):
    return within(y, X[:, 0], sites)


def about_a_half(X, *_):
    return 0.5 + X[0, 0] / 100


RIGHT = [four_group_folds, median_site]
CAUGHT = {"another_model": [first_feature_alone], "pessimistic": [about_a_half]}
