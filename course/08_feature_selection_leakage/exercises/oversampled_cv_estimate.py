# %% [markdown]
# ## Repair the rare-fault study
#
# One machine in ten has a fault. A colleague balances the classes by copying positives, fits a model that takes a vote among the 7 nearest rows, and reports a fine result. Mend `oversampled_cv_estimate(X, y)`, so that it returns one number: an honest cross-validated **balanced accuracy** for that procedure. Keep the oversampling and the model. Use 3 to 10 folds. The rows come in random order, and about 30 are positive.
#
# For example, on noise the starter returns about 0.8. Yours should return about 0.5 on average.


# %% tags=["starter"]
def oversampled_cv_estimate(X, y):
    rng = np.random.default_rng(0)
    copies = rng.choice(np.flatnonzero(y == 1), np.sum(y == 0) - np.sum(y == 1))
    X, y = np.vstack([X, X[copies]]), np.append(y, y[copies])
    results = []
    for train, test in StratifiedKFold(5).split(X, y):
        model = KNeighborsClassifier(7).fit(X[train], y[train])
        results.append(balanced_accuracy_score(y[test], model.predict(X[test])))
    return np.mean(results)


# %% tags=["solution"]
def oversampled_cv_estimate(X, y):
    rng = np.random.default_rng(0)
    results = []
    for train, test in StratifiedKFold(5).split(X, y):
        positives = train[y[train] == 1]
        copies = rng.choice(positives, np.sum(y[train] == 0) - len(positives))
        rows = np.append(train, copies)
        model = KNeighborsClassifier(7).fit(X[rows], y[rows])
        results.append(balanced_accuracy_score(y[test], model.predict(X[test])))
    return np.mean(results)


# %% [markdown] tags=["solution"]
# Split first, and copy only the positives among the training rows. The held-out rows stay as they are, like the machines that the model will meet. At work, imbalanced-learn's `make_pipeline(RandomOverSampler(), model)` resamples during `fit` alone.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import EVIDENCE, Array, Bound, Mistake, Repair, Setting, Trial, score_measures
from evaltutor.worlds import ManyFeatures

from ._shared import BEST_FOLD, TRAINING_SCORE, Table, score, stratified_folds

Generator = np.random.Generator
N_ROWS, N_POSITIVE = 300, 30


def _votes(X: Array, y: Array, rows: Array, new: Array, k: int = 7) -> Array:
    """The share of positives among the k nearest of `rows`, where a row may be listed many times."""
    rows, copies = np.unique(rows, return_counts=True)
    distances = (X[rows] ** 2).sum(axis=1) - 2 * new @ X[rows].T
    nearest = np.argpartition(distances, k, axis=1)[:, :k]
    order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1)
    nearest = np.take_along_axis(nearest, order, axis=1)
    seats = np.diff(np.minimum(copies[nearest].cumsum(axis=1), k), prepend=0)
    return (seats * y[rows][nearest]).sum(axis=1) / k


def _machines(shift: float, rng: Generator) -> Trial:
    """The truth is the balanced accuracy, on new rows, of the procedure fitted on all the rows."""
    sample = ManyFeatures(5, 5, shift, prevalence=0.1).sample(N_ROWS, rng)
    if shift == 0:
        return Trial((sample.X, sample.y), 0.5)
    copies = rng.choice(np.flatnonzero(sample.y), N_ROWS - 2 * N_POSITIVE)
    future = ManyFeatures(5, 5, shift).sample(1000, rng)  # equal classes balance the accuracy
    votes = _votes(sample.X, sample.y, np.append(np.arange(N_ROWS), copies), future.X)
    return Trial((sample.X, sample.y), float(np.mean((votes > 0.5) == future.y)))


def _shuffled(X: Array, rng: Generator) -> tuple[Array, Array]:
    """The positives come first in `X`. A little noise breaks the ties between distances."""
    order = rng.permutation(N_ROWS)
    return (X + rng.normal(0, 0.01, X.shape))[order], (order < N_POSITIVE).astype(int)


def _spokes(n_at_hub: int, rng: Generator) -> tuple[Array, Array]:
    """Each positive lies on its own axis, nearer to the negatives at the hub than to other positives.

    A held-out positive is missed just when the training rows at the hub win the vote. The other
    negatives are far away.
    """
    X = 10 * np.eye(N_ROWS, N_POSITIVE)
    X[N_POSITIVE + n_at_hub :] = -10
    return _shuffled(X, rng)


def _clusters(rng: Generator) -> tuple[Array, Array]:
    """Around each positive lie nine negatives, in groups too small to outvote its copies."""
    around = np.eye(3)[[0, 0, 0, 0, 1, 1, 1, 1, 2]]
    centres = rng.normal(0, 1000, (N_POSITIVE, 3))
    return _shuffled(np.vstack([centres, *(centres + step for step in around)]), rng)


def _one_among_negatives(rng: Generator) -> tuple[Array, Array]:
    """One positive is every negative's nearest row, so only the fold that holds it out does well."""
    X = rng.normal(0, 1, (N_ROWS, 100))
    X *= 10 / np.linalg.norm(X, axis=1, keepdims=True)
    X[0], X[1:N_POSITIVE] = 0, 10
    return _shuffled(X, rng)


def _sandwich(rng: Generator) -> tuple[Array, Array]:
    """On one feature the positives lie between the negatives. The rest are faint noise."""
    X = np.zeros((N_ROWS, 60))
    X[N_POSITIVE:, 0] = np.resize([-10, 10], N_ROWS - N_POSITIVE)
    return _shuffled(X, rng)


_LEAKS = (
    "The usual causes are that held-out positives or their copies are among the training rows, "
    "and a figure that is not the mean of the folds' `balanced_accuracy_score(y_true, y_pred)`."
)
_CHANGES = (
    "The usual causes are too few copies, copies of the wrong rows, and another model or metric. In "
    "each fold, copy training positives until the classes are equal, and fit "
    "`KNeighborsClassifier(7)`."
)
# The limits leave room for unstratified folds, some of which may hold no positive.
_TABLES = [
    Table(
        "in which no positive resembles another",
        partial(_spokes, N_ROWS),
        0.35,
        0.76,
        "about 0.5",
        _LEAKS,
    ),
    Table("whose classes lie well apart", _sandwich, 0.97, 1, "1", _CHANGES),
    Table(
        "on which it takes 7 voters to be right",
        partial(_spokes, 3),
        0.97,
        1,
        "nearly 1",
        _CHANGES,
        2,
    ),
    Table(
        "on which 7 voters are often wrong",
        partial(_spokes, 6),
        0.35,
        0.92,
        "at most 0.9",
        _CHANGES,
        2,
    ),
    Table(
        "on which copies outvote the negatives", _clusters, 0, 0.27, "less than 0.25", _CHANGES, 3
    ),
    Table(
        "on which one fold does far better than the rest",
        _one_among_negatives,
        0.35,
        0.8,
        "0.5 to 0.7",
        _LEAKS,
        3,
    ),
]


def _cross_validate(
    X: Array,
    y: Array,
    n_folds: int = 5,
    copy: str = "train",
    k: int = 7,
    change: str = "",
    metric: str = "balanced",
    report: Callable[[list[float]], Any] = np.mean,
) -> float:
    rng, fold, scores = np.random.default_rng(0), stratified_folds(y, n_folds), []
    if change == "scale":
        X = X / X.std(axis=0)
    for i in range(n_folds):
        train, test = np.flatnonzero(fold != i), np.flatnonzero(fold == i)
        negatives, positives = train[y[train] == 0], train[y[train] == 1]
        sources = {"train": positives, "all": np.flatnonzero(y), "places": np.flatnonzero(y[train])}
        if copy in sources:
            train = np.append(train, rng.choice(sources[copy], len(negatives) - len(positives)))
        if copy == "once":
            train = np.append(train, positives)
        if change == "undersample":
            train = np.append(positives, rng.choice(negatives, len(positives), replace=False))
        if change == "seen":
            test = rng.choice(train, len(test))
        if change == "linear":
            centres = np.array([X[negatives].mean(axis=0), X[positives].mean(axis=0)])
            votes = np.linalg.norm(X[test, None] - centres, axis=2).argmin(axis=1)
        else:
            votes = _votes(X, y, train, X[test], k)
        if metric == "auc":
            scores.append(np.sign(votes[y[test] == 1, None] - votes[y[test] == 0]).mean() / 2 + 0.5)
        else:
            scores.append(score(y[test], (votes > 0.5).astype(int), metric))
    return float(report(scores))


def _slip(name: str, explanation: str, *versions: dict[str, Any]) -> list[Mistake]:
    return [Mistake(partial(_cross_validate, **each), explanation, name) for each in versions]


def _with_any_folds(**options: Any) -> list[dict[str, Any]]:
    return [{"n_folds": n, **options} for n in (3, 5, 10)]


_METRIC = "Use `balanced_accuracy_score(y[test], predictions)`."
_MISTAKES = [
    *_slip(
        "copies_held_out_positives",
        "Your results are what one gets when copies of held-out positives are among the training "
        "rows. The model then finds each one's twin. Split first, and draw the copies only from "
        "that fold's training positives, `train[y[train] == 1]`.",
        {"copy": "all"},
    ),
    *_slip("scores_the_training_rows", TRAINING_SCORE, {"change": "seen"}),
    *_slip(
        "drops_the_oversampling",
        "Your results are what one gets when the model is fitted with few or no copies of the "
        "positives. The oversampling is part of the procedure. In each fold, copy rows of "
        "`train[y[train] == 1]` until the classes are equal, and fit on the enlarged set.",
        {"copy": "none"},
        {"copy": "once"},
    ),
    *_slip(
        "copies_the_wrong_rows",
        "Your results are what one gets when only some of the copies are positives. That happens "
        "when places within `y[train]` are used as row numbers of the whole table. The rows to "
        "copy are `train[y[train] == 1]`.",
        {"copy": "places"},
    ),
    *_slip(
        "undersamples",
        "Your results are what one gets by dropping negatives in place of copying positives. That "
        "is another procedure. Keep every training row, and add copies of the training positives.",
        {"change": "undersample"},
    ),
    *_slip(
        "too_few_neighbours",
        "Your results are what one gets when fewer than 7 rows decide the vote. That is another "
        "model. Use `KNeighborsClassifier(7)` with equal votes; without the 7 it takes 5.",
        *({"k": k} for k in (1, 3, 5)),
    ),
    *_slip(
        "scales_the_features",
        "Your results are what one gets by scaling the features. That changes which rows are "
        "nearest, so it measures another procedure. Give the model the features as they are.",
        {"change": "scale"},
    ),
    *_slip(
        "another_model",
        "Your results are what one gets from a model with a straight boundary. The estimate has to "
        "be for the procedure that will be used, so keep `KNeighborsClassifier(7)`.",
        {"change": "linear"},
    ),
    *_slip(
        "plain_accuracy",
        "Your results are what one gets from plain accuracy, which `model.score` also gives. Nine "
        f"rows in ten are negative, so it hardly notices missed faults. {_METRIC}",
        *_with_any_folds(metric="accuracy"),
    ),
    *_slip(
        "swaps_labels_and_predictions",
        "Your results are what one gets by giving the metric the predictions first. It then "
        f"averages two precisions in place of two recalls. {_METRIC}",
        *_with_any_folds(metric="swapped"),
    ),
    *_slip(
        "scores_only_the_positives",
        "Your results are what one gets from recall or F1, which give no credit for a negative "
        f"that is right. Balanced accuracy averages the recalls of both classes. {_METRIC}",
        {"metric": "recall"},
        {"metric": "f1"},
    ),
    *_slip(
        "reports_auc",
        "Your results are what one gets from the ROC AUC of the vote shares, which judges a "
        f"ranking and not the decisions. {_METRIC}",
        {"metric": "auc"},
    ),
    *_slip("reports_the_best_fold", BEST_FOLD, *_with_any_folds(report=max)),
]

EXERCISE = Repair(
    points=3,
    # The probes find every faint fault, so a few data sets and wide cuts are enough here.
    settings=[
        Setting(
            "data sets of pure noise",
            partial(_machines, 0),
            10,
            [Bound("error", "too_good_on_noise", EVIDENCE, at_most=0.11, usual_causes=_LEAKS)],
            n_compared=4,
            compare_average=True,
        ),
        Setting(
            "data sets with a moderate signal",
            partial(_machines, 0.8),
            8,
            [Bound("error", "misses_the_truth", EVIDENCE, -0.13, 0.13, usual_causes=_CHANGES)],
            n_compared=4,
            compare_average=True,
        ),
        *(table.setting for table in _TABLES),
    ],
    probes=[table.probe for table in _TABLES],
    measure=score_measures,
    mistakes=_MISTAKES,
    references=[partial(_cross_validate, **each) for each in _with_any_folds()],
    hints=[
        "Follow one positive row and its copies. In which folds do they land?",
        "Split the original rows. Make the copies inside the loop, from training rows only.",
        "In the loop, `positives = train[y[train] == 1]` are the rows you may copy. Draw the "
        "copies from them, fit on `np.append(train, copies)`, and leave `test` as it is.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy.spatial import KDTree
from sklearn.model_selection import KFold

from ._shared_answers import FIVE, SPLITTERS, named


def with_copies(rows, source, y):
    n_copies = np.sum(y[rows] == 0) - np.sum(y[rows] == 1)
    return np.append(rows, np.random.default_rng(1).choice(source[y[source] == 1], n_copies))


def oversampling_loop(X, y, folds=FIVE, source="train", balanced=True):
    results = []
    for train, test in folds.split(X, y):
        if source:
            train = with_copies(train, train if source == "train" else np.arange(len(y)), y)
        votes = y[train][KDTree(X[train]).query(X[test], 7)[1]]
        right = (votes.mean(axis=1) > 0.5) == y[test]
        recalls = [right[y[test] == label].mean() for label in np.unique(y[test])]
        results.append(np.mean(recalls if balanced else right))
    return np.mean(results)


def oversampling_with(**options):
    return named(repr(options), lambda X, y: oversampling_loop(X, y, **options))


RIGHT = [oversampling_with(folds=each) for each in [KFold(3), *SPLITTERS]]
CAUGHT = {
    "copies_held_out_positives": [oversampling_with(source="all", folds=SPLITTERS[0])],
    "plain_accuracy": [oversampling_with(balanced=False, folds=KFold(3))],
    "drops_the_oversampling": [oversampling_with(source=None, folds=KFold(4))],
    "constant": [lambda *_: 0.5],
}
