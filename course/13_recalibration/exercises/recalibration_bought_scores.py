# %% [markdown]
# ## Estimate: probabilities from a bought model
#
# A supplier's model gives each row a score, which can be any number. A higher score means a higher chance of a positive. Write `recalibration_bought_scores(scores, y, new_scores)`, which learns from the labelled scores and returns an array with a probability for each new score. New scores may lie outside the range of the labelled ones.
#
# The check simulates two kinds of customer. Some have 60 labelled rows, and their scores are close to a stretched and shifted log-odds. Others have 3,000, and their scores may be bent in any way that keeps the order. Averaged over the customers of a kind, on the new rows:
#
# - Your Brier score may exceed that of the true chances by at most 0.03 with 60 rows, and 0.005 with 3,000.
# - With 60 rows, at most 1% of the new rows may get less than 0.001 for the class that they turn out to have.
#
# For example, if a fifth of the rows that score about 7 are positive, a new score of 7 should get about 0.2.


# %%
def recalibration_bought_scores(scores, y, new_scores):
    ### BEGIN SOLUTION
    from sklearn.isotonic import IsotonicRegression
    from sklearn.linear_model import LogisticRegression

    if len(y) >= 1000:
        return IsotonicRegression(out_of_bounds="clip").fit(scores, y).predict(new_scores)
    platt = LogisticRegression().fit(scores[:, None], y)
    return platt.predict_proba(new_scores[:, None])[:, 1]
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# Sixty rows can support two numbers, and 3,000 can support a shape. Without `out_of_bounds="clip"`, isotonic regression returns `nan` beyond the scores that it has seen. At work nobody tells you the shape, so compare the methods by cross-validation on the labelled rows, with a proper scoring rule.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit, logit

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
    as_array,
)
from evaltutor.stats.recalibration import fit_isotonic, fit_platt, fit_temperature
from evaltutor.worlds import TwoBells

from ._shared import require_probabilities


def _bought_scores(n_rows: int, is_bent: bool, rng: np.random.Generator) -> Trial:
    world = TwoBells(prevalence=rng.uniform(0.2, 0.35 if is_bent else 0.5), separation=1.5)
    known, new = world.sample(n_rows, rng), world.future(300, rng)
    chances = world.probability(np.concatenate([known.X, new.X])[:, 0])
    bent = logit(chances) ** 3 if is_bent else logit(chances)
    scores = rng.uniform(1, 4) * (bent + rng.uniform(-4, 4))
    return Trial((scores[:n_rows], known.y, scores[n_rows:]), chances[n_rows:])


def _probabilities(returned: Any, n_rows: int) -> Array:
    probs = as_array(returned, n_rows)
    if probs is not None and 0 < np.isnan(probs).mean() < 0.2:
        raise NotPassed(
            f"Your function returned nan for {np.isnan(probs).sum()} of {n_rows} new scores.\n\n"
            "`IsotonicRegression` does that for scores outside the range that it was fitted to, "
            'unless you give it `out_of_bounds="clip"`. If you use bins instead, look for an empty one.',
            "nan_out_of_range",
        )
    return require_probabilities(returned, n_rows)


def _gap_measures(returned: Any, chances: Array) -> dict[str, float]:
    probs = _probabilities(returned, len(chances))
    # The true chances give both measures without the noise of the new rows' labels.
    shocks = np.mean((probs < 0.001) * chances + (probs > 0.999) * (1 - chances))
    return {"gap": float(np.mean((probs - chances) ** 2)), "shocks": float(shocks)}


def _beyond_the_range(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    for n_rows in (60, 3000):
        (scores, y, new), _ = _bought_scores(n_rows, False, rng)
        new[:2] = scores.min() - 0.01, scores.max() + 0.01
        probs = _probabilities(call(scores, y, new), len(new))
        if n_rows > 60 and probs[1] < min(0.45, np.quantile(probs, 0.8)):
            return Finding(
                f"A score just above the highest of 3,000 labelled ones got {probs[1]:.2f}.",
                "fills_out_of_range",
                "A higher score means a higher chance, so one fixed value will not do beyond the "
                "range. Give such a score the probability of the nearest labelled score, as "
                '`out_of_bounds="clip"` does.',
            )
    return None


def _row_by_row(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    for n_rows in (60, 3000):
        (scores, y, new), _ = _bought_scores(n_rows, False, rng)
        top = np.flatnonzero(new > np.quantile(new, 0.7))
        with_all = _probabilities(call(scores, y, new), len(new))[top].mean()
        alone = _probabilities(call(scores, y, new[top]), len(top)).mean()
        if with_all - alone > 0.2:
            return Finding(
                f"The same high scores got {with_all:.2f} on average among other new scores, and "
                f"{alone:.2f} when they came alone.",
                "rescales_new_scores",
                "A score's probability should not depend on the other new scores. If you "
                "standardise or rank, take the mean, spread or ranks from the labelled scores, "
                "and apply those to the new ones.",
            )
    return None


_Fit = Callable[[Array, Array], Callable[[Array], Array]]


def _by_size(few: _Fit = fit_platt, many: _Fit = fit_isotonic) -> Callable[..., Array]:
    return lambda scores, y, new: (few if len(y) < 1000 else many)(scores, y)(new)


def _then(fit: _Fit, change: Callable[[Array, float], Array]) -> _Fit:
    """A calibrator whose probabilities are changed, given the base rate."""
    return lambda scores, y: lambda new: change(fit(scores, y)(new), y.mean())


def _both(change: Callable[[Array, float], Array]) -> Callable[..., Array]:
    return _by_size(_then(fit_platt, change), _then(fit_isotonic, change))


def _balanced(probs: Array, rate: float) -> Array:
    return probs / rate / (probs / rate + (1 - probs) / (1 - rate))


def _wide_bins(n_bins: int, scores: Array, y: Array) -> Callable[[Array], Array]:
    edges = np.linspace(scores.min(), scores.max(), n_bins + 1)[1:-1]
    bins = np.searchsorted(edges, scores)
    rates = (np.bincount(bins, y) + 0.5) / (np.bincount(bins) + 1)
    return lambda new: rates[np.searchsorted(edges, new)]


def _wrong(name: str, explanation: str, *versions: Callable[..., Array]) -> list[Mistake]:
    return [
        Mistake(each, f"Your results are what one gets {explanation}", name) for each in versions
    ]


_MISTAKES = [
    *_wrong(
        "certain_and_wrong",
        "from isotonic regression on 60 rows, whose end steps are often exactly 0 and 1. So few "
        "rows can support only a slope and a shift, so use Platt scaling for them.",
        _by_size(few=fit_isotonic),
    ),
    *_wrong(
        "too_stiff",
        "from Platt scaling on 3,000 rows. Its one shape cannot follow bent scores, and there are "
        "rows enough to learn the shape, so use isotonic regression for them.",
        _by_size(many=fit_platt),
    ),
    *_wrong(
        "methods_swapped",
        "from isotonic regression on few rows and Platt scaling on many. Swap them: the flexible "
        "method is the one that needs many rows.",
        _by_size(fit_isotonic, fit_platt),
    ),
    *_wrong(
        "balanced_classes",
        'by giving the two classes equal weight, as `class_weight="balanced"` does. That gives '
        "probabilities for a world in which half the rows are positive. Let each row count once.",
        _both(_balanced),
        _by_size(many=_then(fit_isotonic, _balanced)),
    ),
    *_wrong(
        "no_shift",
        "from a logistic curve with no shift, as in temperature scaling. It always gives 0.5 to a "
        "score of 0, but these scores are shifted. Learn an intercept as well as a slope.",
        _by_size(fit_temperature),
        _by_size(fit_temperature, fit_temperature),
    ),
    *_wrong(
        "ignores_the_labels",
        "by squashing the scores into the range from 0 to 1. Only the labels can say what a score "
        "means, so fit a calibrator to `scores` and `y`.",
        lambda scores, y, new: expit(new),
        lambda scores, y, new: np.clip((new - scores.min()) / np.ptp(scores), 0, 1),
    ),
    *_wrong(
        "too_flat",
        "when the curve for 60 rows is held nearly flat at the base rate, as by a strong penalty "
        "(a small `C`). Let the labels set the slope.",
        _by_size(_then(fit_platt, lambda probs, rate: rate + (probs - rate) / 5)),
    ),
    *_wrong(
        "wrong_class",
        "from the probability of class 0. Take column 1 of `predict_proba`.",
        _both(lambda probs, _: 1 - probs),
        _by_size(_then(fit_platt, lambda probs, _: 1 - probs)),
    ),
    *_wrong(
        "returns_labels",
        "from a classifier's `predict`, which gives labels. Use `predict_proba(...)[:, 1]`.",
        _both(lambda probs, _: probs.round()),
        _by_size(_then(fit_platt, lambda probs, _: probs.round())),
    ),
    *_wrong(
        "wide_bins",
        "from bins of equal width. Bent scores crowd into a few of them, which hides their "
        "order. Use isotonic regression, or bins that hold equal numbers of rows.",
        *(_by_size(many=partial(_wide_bins, n_bins)) for n_bins in (10, 20)),
    ),
    *_wrong(
        "sorts_the_new_scores",
        "by returning the probabilities in sorted order. Keep the order of `new_scores`.",
        _both(lambda probs, _: np.sort(probs)),
    ),
]
_GAP = "On {setting} your Brier score was {gap:.4f} above that of the true chances."

EXERCISE = Estimate(
    points=4,
    settings=[
        Setting(
            "data sets with 60 labelled rows",
            partial(_bought_scores, 60, False),
            60,
            [
                Bound(
                    "gap",
                    "far_from_the_chances",
                    f"{_GAP} The limit is 0.03.",
                    at_most=0.03,
                    usual_causes="The usual causes are a calibrator that does not learn both a "
                    "slope and a shift from the labels, and a penalty so strong that it flattens the slope.",
                ),
                Bound(
                    "shocks",
                    "too_certain",
                    "On {setting} you were all but certain, and wrong, about {shocks:.1%} of the "
                    "new rows. The limit is 1%.",
                    at_most=0.01,
                    usual_causes="The usual causes are steps, bins or a clipped straight line, "
                    "all of which reach exactly 0 and 1 on few rows.",
                ),
            ],
            n_compared=10,
            min_trials=12,
        ),
        Setting(
            "data sets with 3,000 labelled rows",
            partial(_bought_scores, 3000, True),
            16,
            [
                Bound(
                    "gap",
                    "misses_the_bend",
                    f"{_GAP} The limit is 0.005.",
                    at_most=0.005,
                    usual_causes="The usual causes are a calibrator of a fixed shape, too few "
                    "bins, and scores that are out of step with their labels.",
                )
            ],
            n_compared=6,
        ),
    ],
    measure=_gap_measures,
    probes=[
        Probe("new scores outside the labelled range", _beyond_the_range),
        Probe("new scores that are all high", _row_by_row),
    ],
    mistakes=_MISTAKES,
    references=[_by_size()],
    summary=_GAP,
    hints=[
        "Which method suits 60 rows, and which can follow a bend when it has 3,000?",
        "Choose the method from `len(y)`. Some new scores lie outside the range of the old ones.",
        'With many rows, use `IsotonicRegression(out_of_bounds="clip")`. With few, fit a '
        "`LogisticRegression` to `scores[:, None]`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.linear_model import LogisticRegression

from evaltutor.stats.recalibration import fit_isotonic, fit_platt


def platt(scores, y, new):
    return fit_platt(scores, y)(new)


def isotonic(scores, y, new):
    return fit_isotonic(scores, y)(new)


def by_size(scores, y, new):
    return (platt if len(y) < 200 else isotonic)(scores, y, new)


def unpenalised_or_bins(scores, y, new):
    if len(y) < 200:
        return LogisticRegression(C=1e6).fit(scores[:, None], y).predict_proba(new[:, None])[:, 1]
    edges = np.quantile(scores, np.arange(1, 20) / 20)
    bins = np.searchsorted(edges, scores)
    return (np.bincount(bins, y) / np.bincount(bins))[np.searchsorted(edges, new)]


def isotonic_kept_from_certainty(scores, y, new):
    return np.clip(isotonic(scores, y, new), 2 / len(y), 1 - 2 / len(y))


def nan_outside(scores, y, new):
    return np.where((new < scores.min()) | (new > scores.max()), np.nan, by_size(scores, y, new))


def standardised_apart(scores, y, new):
    return by_size(scores, y, new - new.mean() + scores.mean())


RIGHT = [unpenalised_or_bins, isotonic_kept_from_certainty]
CAUGHT = {
    "nan_out_of_range": [nan_outside],
    "fills_out_of_range": [lambda s, y, new: np.where(new > s.max(), 0.01, by_size(s, y, new))],
    "rescales_new_scores": [standardised_apart],
}
