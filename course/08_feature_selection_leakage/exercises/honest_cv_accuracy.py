# %% [markdown]
# ## Repair the gene study
#
# The function below reports excellent accuracy on pure noise. Mend `honest_cv_accuracy(X, y, n_keep)`, so that it returns one number: an honest cross-validated accuracy for the procedure "keep the `n_keep` best features with `SelectKBest`, then fit `NearestCentroid`". Keep that procedure. You may use a pipeline or a loop, with 3 to 10 folds, stratified or not. The rows come in random order, and each class has at least 10. Every row must be held out in its turn.
#
# For example, on 40 rows of noise the starter returns nearly 1. Yours should return about 0.5 on average, and should still report a high accuracy where the features deserve it.


# %% tags=["starter"]
def honest_cv_accuracy(X, y, n_keep):
    best = SelectKBest(k=n_keep).fit_transform(X, y)
    return cross_val_score(NearestCentroid(), best, y, cv=5).mean()


# %% tags=["solution"]
def honest_cv_accuracy(X, y, n_keep):
    procedure = make_pipeline(SelectKBest(k=n_keep), NearestCentroid())
    return cross_val_score(procedure, X, y, cv=5).mean()


# %% [markdown] tags=["solution"]
# Both halves matter: the selector is inside the pipeline, and the pipeline is given the raw `X`. Even a generous first cut on all the rows, made to save time, lets the held-out labels decide which features survive. The folds will keep different features, and that is fine. You are estimating how well the procedure works, and the model that you ship is the same procedure fitted on all the rows.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    EVIDENCE,
    Array,
    Bound,
    Finding,
    Mistake,
    Probe,
    Repair,
    Setting,
    Trial,
    require_number,
    score_measures,
)
from evaltutor.worlds import ManyFeatures

from ._shared import BEST_FOLD, TRAINING_SCORE, Table, score, stratified_folds

Generator = np.random.Generator


def _best(X: Array, y: Array, n_keep: int, by_gap: bool = False) -> Array:
    """The columns that `SelectKBest` keeps, in their own order."""
    gaps = np.abs((y - y.mean()) @ X)
    return np.sort(np.argsort(-gaps if by_gap else -gaps / X.std(axis=0))[:n_keep])


def _study(description: str, world: ManyFeatures, n_keep: int, bound: Bound) -> Setting:
    def draw(rng: Generator) -> Trial:
        """The truth is the exact accuracy of the procedure fitted on all the rows."""
        sample = world.sample(80, rng)
        is_kept = np.isin(np.arange(world.n_features), _best(sample.X, sample.y, n_keep))
        centres = (is_kept * sample.X[sample.y == label].mean(axis=0) for label in (0, 1))
        return Trial((sample.X, sample.y, n_keep), world.true_nearest_mean_accuracy(*centres))

    return Setting(description, draw, 8, [bound], n_compared=0)


def _disguised(X: Array, y: Array, n_keep: int, rng: Generator) -> tuple[Array, Array, int]:
    """Changes that the procedure ignores, but that show when two columns are mixed up."""
    rows, n_columns = rng.permutation(len(y)), X.shape[1]
    X = X * rng.choice([-1, 1], n_columns) + X.std(axis=0) * rng.uniform(-10, 10, n_columns)
    return X[rows][:, rng.permutation(n_columns)], y[rows], n_keep


def _traps(
    n_rows: int, n_traps: int, depth: float, n_sound: int, rng: Generator
) -> tuple[Array, Array, int]:
    """A trap is a feature that is perfect on all rows but one, where it is far on the wrong side.

    It is kept just when that row is held out, and its large scale then makes the row wrong. A
    selector that has seen the row keeps sound features, which make it right.
    """
    y = np.arange(n_rows) % 2
    sign = 2.0 * y[:, None] - 1
    traps = sign + rng.uniform(-0.01, 0.01, (n_rows, n_traps))
    traps[np.arange(n_traps), np.arange(n_traps)] *= -depth
    sound = sign + rng.uniform(-0.5, 0.5, (n_rows, n_sound))
    return _disguised(np.hstack([100 * traps, sound]), y, 12, rng)


def _misleading(n_negative: int, n_positive: int) -> tuple[Array, Array]:
    """80 negatives and 40 positives, and a feature that puts so many of each on the wrong side."""
    row = np.arange(120)
    y = (row >= 80).astype(int)
    return y, (2.0 * y - 1) * np.where((row < n_negative) | (row >= 120 - n_positive), -1, 1)


def _ranked(n_keep: int, rng: Generator) -> tuple[Array, Array, int]:
    """Worse features have far larger scales, so the last one kept decides every prediction."""
    tiers = [((0, 0), n_keep - 1, 1, 0.01), ((6, 12), 1, 100, 0.05), ((24, 14), 30, 10_000, 0.3)]
    columns = [
        scale * (_misleading(*wrong)[1][:, None] + rng.uniform(-noise, noise, (120, n_columns)))
        for wrong, n_columns, scale, noise in tiers
    ]
    return _disguised(np.hstack(columns), _misleading(0, 0)[0], n_keep, rng)


def _two_features(rng: Generator) -> tuple[Array, Array, int]:
    """Most models learn that the features' difference gives the class. Centroids cannot."""
    y, feature = _misleading(9, 9)
    X = np.column_stack([feature, feature + 0.3 * y]) + rng.uniform(-0.01, 0.01, (120, 2))
    return _disguised(100 * X, y, 2, rng)


def _fingerprints(rng: Generator) -> tuple[Array, Array, int]:
    """Each row has a feature of its own, which puts it right only if a centroid was fitted on it."""
    y = np.arange(120) % 2
    feature = (2 * y - 1) * np.where(np.arange(120) < 18, -1, 1)
    X = np.column_stack([feature, 11.3 * np.eye(120)]) + rng.uniform(-0.01, 0.01, (120, 121))
    return _disguised(X, y, 121, rng)


def _counts_every_fold(call: Callable[..., Any], rng: Generator) -> Finding | None:
    def reported() -> float:
        return require_number(call(*_two_features(rng)))

    results = [reported(), reported()]
    if np.allclose(results, 0.85, rtol=0, atol=0.012):
        return None
    results += [reported() for _ in range(14)]
    low, high = min(results), max(results)
    evidence = (
        "The check built tables on which the procedure gets exactly 85% of the rows right, whatever "
        f"the folds. Your results there averaged {np.mean(results):.2f}"
    )
    if low > 0.99:
        return Finding(f"{evidence}.", "another_model", _ANOTHER_MODEL)
    evidence += f", and ran from {low:.2f} to {high:.2f}."
    if low > 0.84 and high - low > 0.04:
        return Finding(evidence, "reports_the_best_fold", BEST_FOLD)
    if low < 0.84 and high > 0.86 and abs(np.mean(results) - 0.85) < 0.08:
        return Finding(
            evidence,
            "uses_some_folds",
            "That is what one gets when only some of the rows count, as with a single split or a "
            "single fold's score. Keep every fold's accuracy, and return their mean after the loop.",
        )
    return None


_ANOTHER_MODEL = (
    "Your results are what one gets from a more flexible model than `NearestCentroid`. The "
    "estimate has to be for the procedure that will be used, so keep its model."
)
_LEAKS = (
    "The usual causes are that selection or fitting sees held-out rows, and that a step was added "
    "to the procedure. Check that nothing reads `y` before the split, and that each fold starts "
    "from the raw `X`."
)
_CHANGES = (
    "The usual causes are keeping other than `n_keep` features, another selector, model or metric, "
    "and measuring on other columns or rows than the fold's own."
)
_TRAPPED = "in which {} has a feature that misleads about that row alone"
_RANKED = "on which it matters that exactly {} features are kept"
_TABLES = [
    Table(_TRAPPED.format("every row"), partial(_traps, 24, 24, 1000, 2500), 0, 0.02, "0", _LEAKS),
    *(Table(_RANKED.format(n), partial(_ranked, n), 0.83, 0.87, "0.85", _CHANGES) for n in (3, 15)),
    Table("that tells models apart", _two_features, 0.83, 0.87, "0.85", _CHANGES),
]
# These only tell leaks apart. Their traps are too shallow to move a centroid, and a first cut
# drops them from the wide table alone.
_SHALLOW = [
    Table(_TRAPPED.format("one row in ten"), partial(_traps, 60, 6, 12, n), 0.9, 0.9, "0.9", _LEAKS)
    for n in (12, 1500)
]
_FITTED = Table("in which each row has its own feature", _fingerprints, 0.85, 0.85, "0.85", _LEAKS)


def _cross_validate(
    X: Array,
    y: Array,
    n_keep: int,
    n_folds: int = 5,
    keep: Callable[[int], int] = lambda n_keep: n_keep,
    first_cut: Callable[[int], int] | None = None,
    select_on: str = "train",
    fit_on: str = "train",
    score_on: str = "test",
    change: str = "",
    metric: str = "accuracy",
    report: Callable[[list[float]], Any] = np.mean,
) -> float:
    if first_cut:
        X = X[:, _best(X, y, first_cut(n_keep))]
    if change == "scale":
        X = X / X.std(axis=0)
    fold, scores = stratified_folds(y, n_folds), []
    for i in range(n_folds):
        rows = {"train": fold != i, "test": fold == i, "all": fold >= 0}
        seen, fitted, scored = rows[select_on], rows[fit_on], rows[score_on]
        kept = new = X[:, _best(X[seen], y[seen], keep(n_keep), change == "gap")]
        if change == "select_again":
            new = X[:, _best(X[scored], y[scored], n_keep)]
        if change == "scale_in_fold":
            kept = new = kept / kept[fitted].std(axis=0)
        known, labels = kept[fitted], y[fitted]
        if change != "neighbour":
            known, labels = (
                np.array([known[labels == c].mean(axis=0) for c in (0, 1)]),
                np.arange(2),
            )
        nearest = np.argmin((known**2).sum(axis=1) - 2 * new[scored] @ known.T, axis=1)
        scores.append(score(y[scored], labels[nearest], metric))
    return float(report(scores))


def _slip(name: str, explanation: str, *versions: dict[str, Any]) -> list[Mistake]:
    return [Mistake(partial(_cross_validate, **each), explanation, name) for each in versions]


_PIPELINE = (
    "Put `SelectKBest(k=n_keep)` and `NearestCentroid()` in one pipeline, and give it the raw `X`."
)
_MISTAKES = [
    *_slip(
        "sees_held_out_rows",
        "Your results are what one gets when the features are chosen with the labels of the rows "
        f"that are later held out. Those rows are then no fair test. {_PIPELINE}",
        {"select_on": "all"},
    ),
    *_slip(
        "first_cut_on_all_rows",
        "Your results are what one gets from a first, generous cut of the features on all the rows. "
        f"Even that lets the held-out rows decide which features survive. {_PIPELINE}",
        {"first_cut": lambda n_keep: 5 * n_keep},
        {"first_cut": lambda _: 500},
    ),
    *_slip(
        "fits_on_held_out_rows",
        "Your results are what one gets by selecting on the training rows, but fitting the "
        "centroids on held-out rows too. Each such row pulls its own centroid towards itself. Fit "
        "the model on the fold's training rows alone.",
        {"fit_on": "all"},
    ),
    *_slip(
        "scores_the_training_rows",
        TRAINING_SCORE,
        {"score_on": "train"},
    ),
    *_slip(
        "selects_again_on_held_out_rows",
        "Your results are what one gets when the model is measured on other columns than it was "
        "fitted on, as by fitting the selector again on the held-out rows. Fit the selector on the "
        "training rows, and only `transform` the held-out ones.",
        {"change": "select_again"},
    ),
    *_slip(
        "ignores_n_keep",
        "Your results are what one gets by keeping a fixed number of features, whatever `n_keep` "
        "is. That measures another procedure. Pass `k=n_keep`, since `SelectKBest` otherwise keeps 10.",
        {"keep": lambda _: 10},
        {"keep": lambda _: 5},
    ),
    *_slip(
        "keeps_too_many",
        "Your results are what one gets by keeping more than `n_keep` features, or all of them. "
        "That measures another procedure. In each fold, give the model only the `n_keep` best.",
        {"keep": lambda n_keep: n_keep + 1},
        {"keep": lambda _: 20},
        {"keep": lambda _: 10_000},
    ),
    *_slip(
        "another_ranking",
        "Your results are what one gets by ranking the features in a way that favours large "
        "scales, such as the gap between the class means. `SelectKBest` weighs that gap against "
        "the feature's spread. Use it with its default score.",
        {"change": "gap"},
    ),
    *_slip(
        "scales_the_features",
        "Your results are what one gets by scaling the features. That changes which centroid is "
        f"nearest, so it measures another procedure. {_PIPELINE}",
        {"change": "scale"},
        {"change": "scale_in_fold"},
    ),
    *_slip(
        "another_model",
        _ANOTHER_MODEL,
        {"change": "neighbour"},
    ),
    *_slip(
        "another_metric",
        "Your results are what one gets from a metric that weighs the classes otherwise, such as "
        "balanced accuracy or F1. Report plain accuracy, the share of held-out rows that are right.",
        {"metric": "balanced"},
        {"metric": "f1"},
    ),
    *_slip(
        "reports_the_error_rate",
        "You report the share of held-out rows that are wrong. Accuracy is the share that are right.",
        {"metric": "error"},
    ),
    *_slip(
        "reports_the_best_fold", BEST_FOLD, *({"report": max, "n_folds": n} for n in (3, 5, 10))
    ),
]

EXERCISE = Repair(
    points=4,
    # The probes find every faint fault, so a few data sets and wide cuts are enough here.
    settings=[
        _study(
            "data sets of pure noise",
            ManyFeatures(400),
            20,
            Bound("error", "too_good_on_noise", EVIDENCE, at_most=0.17, usual_causes=_LEAKS),
        ),
        _study(
            "data sets with a strong signal",
            ManyFeatures(100, 2, 2.2),
            2,
            Bound("error", "misses_the_truth", EVIDENCE, at_least=-0.1, usual_causes=_CHANGES),
        ),
        *(table.setting for table in [*_TABLES, *_SHALLOW, _FITTED]),
    ],
    probes=[
        Probe("a table with two features", _counts_every_fold),
        *(table.probe for table in _TABLES),
    ],
    measure=score_measures,
    mistakes=_MISTAKES,
    references=[_cross_validate],
    closing="So few data sets leave some luck in these averages. Your function also gave the right "
    "figure on tables built so that a leak has to show.",
    hints=[
        "Which line reads the labels of rows that are later held out?",
        "The selector has to be fitted anew in each fold, on that fold's training rows.",
        "Join `SelectKBest(k=n_keep)` and `NearestCentroid()` with `make_pipeline`, and give "
        "`cross_val_score` that pipeline and the original `X`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from ._shared_answers import FIVE, SPLITTERS, named


def best_features(X, y, n_keep):
    gaps = np.abs((y - y.mean()) @ X) / X.std(axis=0)
    return np.argpartition(-gaps, n_keep - 1)[:n_keep]


def selection_loop(X, y, n_keep, folds=FIVE):
    accuracies = []
    for train, test in folds.split(X, y):
        kept = X[:, best_features(X[train], y[train], n_keep)]
        centres = np.array([kept[train][y[train] == label].mean(axis=0) for label in (0, 1)])
        predicted = np.linalg.norm(kept[test, None] - centres, axis=2).argmin(axis=1)
        accuracies.append(np.mean(predicted == y[test]))
    return np.mean(accuracies)


def selection_with(folds):
    return named(repr(folds), lambda X, y, n_keep: selection_loop(X, y, n_keep, folds))


def pipeline_on_three_plain_folds(X, y, n_keep):
    recipe = make_pipeline(SelectKBest(k=n_keep), NearestCentroid())
    return cross_val_score(recipe, X, y, cv=KFold(3)).mean()


def pipeline_fed_selected_features(X, y, n_keep):
    recipe = make_pipeline(SelectKBest(k=n_keep), NearestCentroid())
    return cross_val_score(recipe, X[:, best_features(X, y, n_keep)], y, cv=3).mean()


def first_cut(times, folds=FIVE):
    return named(
        f"first cut to {times} times, {folds.n_splits} folds",
        lambda X, y, k: selection_loop(
            X[:, best_features(X, y, min(times * k, X.shape[1]))], y, k, folds
        ),
    )


def last_fold_only(X, y, n_keep):
    recipe = make_pipeline(SelectKBest(k=n_keep), NearestCentroid())
    train, test = list(FIVE.split(X, y))[-1]
    return recipe.fit(X[train], y[train]).score(X[test], y[test])


RIGHT = [pipeline_on_three_plain_folds, *map(selection_with, SPLITTERS)]
CAUGHT = {
    "sees_held_out_rows": [pipeline_fed_selected_features],
    "first_cut_on_all_rows": [first_cut(3), first_cut(50, StratifiedKFold(10))],
    "uses_some_folds": [last_fold_only],
    "constant": [lambda *_: 0.5],
}
