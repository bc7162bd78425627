# %% [markdown]
# ## Repair: recalibrated, and still overconfident
#
# An insurer uses a decision tree to say how likely a claim is to be false. `X` and `y` hold 600 past claims. A colleague's function recalibrates the tree, and returns the probability of class 1 for each row of `X_new`. The investigators say that it is badly overconfident.
#
# Mend it. Keep the tree's hyperparameters, and use Platt scaling or isotonic regression. If you split the rows, leave at least 100 on each side. The check runs it on many simulated data sets in which half the claims are false. For example, where the features say nothing, your probabilities should stay near 0.5; where they say a lot, so should you.


# %% tags=["starter"]
def recalibration_fraud_tree(X, y, X_new):
    tree = DecisionTreeClassifier(max_depth=20, random_state=0).fit(X, y)
    calibrated = CalibratedClassifierCV(FrozenEstimator(tree)).fit(X, y)
    return calibrated.predict_proba(X_new)[:, 1]


# %% tags=["solution"]
def recalibration_fraud_tree(X, y, X_new):
    tree = DecisionTreeClassifier(max_depth=20, random_state=0).fit(X[:400], y[:400])
    calibrated = CalibratedClassifierCV(FrozenEstimator(tree)).fit(X[400:], y[400:])
    return calibrated.predict_proba(X_new)[:, 1]


# %% [markdown] tags=["solution"]
# A deep tree is right about nearly all its training rows, so a calibrator fitted there learns to believe it. Freezing stops the tree from being refitted; it holds no rows out. `CalibratedClassifierCV(tree, cv=5)`, with an unfitted tree, does the splitting for you and lets every row serve both purposes in turn.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import Array, Bound, Finding, Probe, Repair, Setting, Trial
from evaltutor.worlds import ManyFeatures

from ._shared import require_probabilities

_N_OLD, _N_NEW = 600, 400


def _claims(shift: float, rng: np.random.Generator) -> Trial:
    """The past claims are asked about too, since a calibrator that trusts the tree shows there."""
    world = ManyFeatures(n_features=5, n_useful=1, shift=shift)
    rows, new = world.sample(_N_OLD, rng), world.future(_N_NEW, rng)
    return Trial((rows.X, rows.y, np.vstack([new.X, rows.X])), (new.y, rows.y))


def _confidence_measures(returned: Any, labels: tuple[Array, Array]) -> dict[str, float]:
    y, old_y = labels
    probs, on_old = np.split(require_probabilities(returned, _N_NEW + _N_OLD), [_N_NEW])
    return {
        "stated": float(np.maximum(probs, 1 - probs).mean()),
        "right": float(np.mean((probs >= 0.5) == y)),
        "brier": float(np.mean((probs - y) ** 2)),
        "scatter": float(np.mean((probs - 0.5) ** 2)),
        "trust": float(on_old[old_y == 1].mean() - on_old[old_y == 0].mean()),
    }


def _kinds_of_claim(
    call: Callable[..., Any], rng: np.random.Generator, n_kinds: int, n_flipped: int = 0
) -> tuple[Array, Array]:
    """The answer for each kind of claim, and its usual label. The kinds alternate along a line."""
    kinds = np.arange(_N_OLD) % n_kinds
    y, order = (kinds % 2) ^ (np.arange(_N_OLD) < n_flipped), rng.permutation(_N_OLD)
    X = np.outer(kinds, np.ones(5))
    probs = require_probabilities(call(X[order], y[order], X[:_N_NEW]), _N_NEW)
    return probs[:n_kinds], kinds[:n_kinds] % 2


def _follows_the_tree(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    (low, high), _ = _kinds_of_claim(call, rng, 2)
    evidence = (
        f"Where the features settle the matter, you gave {high:.3f} to the false claims and "
        f"{low:.3f} to the others."
    )
    if low - high > 0.2:
        cause = "That is the probability of class 0. Take column 1 of `predict_proba`."
        return Finding(evidence, "wrong_class", cause)
    if high - low < 0.5:
        cause = (
            "Your probabilities are pulled towards the middle even when the tree is always right, "
            "as by a strong penalty (a small `C`) or a fixed shrinkage. Let the held-out rows "
            "alone decide how far to trust the tree."
        )
        return Finding(evidence, "too_timid", cause)
    # Here Platt scaling gives (n + 1) / (n + 2) to a class of n rows. A round value may be a clip.
    ends = np.clip([low, 1 - high], 1e-9, 1)
    counts = 1 / ends - 2
    is_platt = np.allclose(counts, counts.round(), atol=0.02) and 5 < counts.sum() < 55
    if is_platt and not np.allclose(200 * ends, (200 * ends).round(), atol=0.002):
        return Finding(
            evidence,
            "few_calibration_rows",
            f"That is what Platt scaling gives when it is fitted to {counts.sum():.0f} rows, "
            "which are too few to say how far to trust the tree. Give it at least 100.",
        )
    probs, labels = _kinds_of_claim(call, rng, 16)
    if (right := np.mean((probs > 0.5) == labels)) < 0.8:
        return Finding(
            f"On claims of 16 kinds, which the given tree learns easily, you were right about "
            f"{right:.0%} of the kinds.",
            "other_tree",
            "Your results are what one gets from a simpler model, such as a shallower tree or one "
            "fitted to very few rows. Keep the tree's hyperparameters, and give it 100 rows or more.",
        )
    return None


def _doubts_the_tree(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    probs = require_probabilities(call(*_claims(0, rng).arguments), _N_NEW + _N_OLD)[:_N_NEW]
    if np.median(np.abs(probs - 0.5)) < 0.45:
        return None
    evidence = "On pure noise, most of your probabilities were below 0.05 or above 0.95."
    if np.isin(probs, (0, 1)).mean() < 0.5:
        cause = (
            "Your results are what one gets by fitting the calibrator on rows that the tree was "
            "fitted to. The tree is right about nearly all of those, so the calibrator learns to "
            "believe it. Fit the two on separate rows."
        )
        return Finding(evidence, "overconfident", cause)
    if np.isin(_kinds_of_claim(call, rng, 2, n_flipped=200)[0], (0, 1)).all():
        cause = "You return labels, as `predict` does. Return `predict_proba(X_new)[:, 1]`."
        return Finding(evidence, "returns_labels", cause)
    cause = (
        "These are the tree's own probabilities, uncorrected: no calibrator is applied, or "
        "isotonic regression on the tree's own training rows leaves them as they are. Pass them "
        "through a calibrator fitted on rows that the tree has not seen."
    )
    return Finding(evidence, "not_recalibrated", cause)


_CONFIDENCE = (
    "On {setting} you gave the likelier class {stated:.2f} on average, and it was the right class "
    "for {right:.2f} of the new rows. Your Brier score was {brier:.3f}."
)
_TRUSTS_THE_TREE = Bound(
    "trust",
    "partial_leak",
    _CONFIDENCE,
    at_most=0.06,
    cause="Your probabilities follow the tree where it knows nothing. That is what one gets when "
    "some of the calibrator's rows were also the tree's training rows, or when the correction "
    "is not learned from held-out rows. Let no row serve both the tree and its calibrator.",
)
_SCATTERS = Bound(
    "scatter",
    "noisy_calibrator",
    f"{_CONFIDENCE} A calibrator fitted to 100 held-out rows stays nearer to 0.5.",
    at_most=0.0095,
    usual_causes="The usual causes are too few rows for the calibrator, and giving it other "
    "scores for the new rows than the kind that it was fitted to.",
)
_UNINFORMATIVE = Bound(
    "brier",
    "uninformative",
    f"{_CONFIDENCE} A recalibrated tree gets under 0.10 there.",
    at_most=0.11,
    usual_causes="The usual causes are a calibrator that is held back by a penalty or a clip, "
    "and scores that are out of step with their labels.",
)

EXERCISE = Repair(
    points=3,
    settings=[
        Setting("data sets of pure noise", partial(_claims, 0), 50, [_TRUSTS_THE_TREE, _SCATTERS]),
        Setting("data sets with a strong signal", partial(_claims, 3.5), 10, [_UNINFORMATIVE]),
    ],
    measure=_confidence_measures,
    probes=[
        Probe("a data set of pure noise", _doubts_the_tree),
        Probe("claims of a few kinds, each always true or always false", _follows_the_tree),
    ],
    summary=_CONFIDENCE,
    hints=[
        "How often is a deep tree right about its own training rows?",
        "The calibrator must learn from scores for rows that the tree has not seen.",
        "Fit the tree on one part of the rows and the `CalibratedClassifierCV` on the rest. Or "
        "hand it an unfitted tree, without `FrozenEstimator`, and `cv=5`.",
    ],
)

# %% tags=["answers"]
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.tree import DecisionTreeClassifier


def new_tree(depth=20):
    return DecisionTreeClassifier(max_depth=depth, random_state=0)


def tree_and_map(X, y, X_new, train=slice(300), calibrate=slice(300, None), depth=20):
    tree = new_tree(depth).fit(X[train], y[train])
    steps = IsotonicRegression(out_of_bounds="clip")
    steps.fit(tree.predict_proba(X[calibrate])[:, 1], y[calibrate])
    return steps.predict(tree.predict_proba(X_new)[:, 1])


def tree_and_platt(X, y, X_new, train, calibrate):
    model = CalibratedClassifierCV(FrozenEstimator(new_tree().fit(X[train], y[train])), cv=2)
    return model.fit(X[calibrate], y[calibrate]).predict_proba(X_new)[:, 1]


def few_calibration_rows(X, y, X_new):
    return tree_and_platt(X, y, X_new, slice(500), slice(500, None))


def few_training_rows(X, y, X_new):
    return tree_and_map(X, y, X_new, slice(100), slice(100, None))


def three_folds(X, y, X_new):
    return CalibratedClassifierCV(new_tree(), cv=3).fit(X, y).predict_proba(X_new)[:, 1]


def five_folds_then_refit(X, y, X_new):
    model = CalibratedClassifierCV(new_tree(), method="isotonic", cv=5, ensemble=False)
    return model.fit(X, y).predict_proba(X_new)[:, 1]


def no_map(X, y, X_new):
    return new_tree().fit(X, y).predict_proba(X_new)[:, 1]


RIGHT = [few_calibration_rows, few_training_rows, three_folds, five_folds_then_refit]
CAUGHT = {
    "overconfident": [lambda *data: tree_and_platt(*data, slice(None), slice(400, None))],
    "partial_leak": [lambda *data: tree_and_map(*data, slice(400), slice(350, None))],
    "not_recalibrated": [no_map],
    "returns_labels": [lambda *data: tree_and_map(*data).round()],
    "wrong_class": [lambda *data: 1 - tree_and_map(*data)],
    "too_timid": [lambda *data: 0.4 + 0.2 * no_map(*data)],
    "other_tree": [lambda *data: tree_and_map(*data, depth=4)],
    "few_calibration_rows": [lambda *data: tree_and_platt(*data, slice(570), slice(570, None))],
}
