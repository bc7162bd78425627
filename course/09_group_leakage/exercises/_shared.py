"""What the checks of the two estimates of accuracy have in common.

A unit is a person or a photograph. Most of the data here is laid out so that every honest split
gives the same accuracy, and any other result has one cause.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from evaltutor.checks import EVIDENCE, Array, Bound, Finding, Setting, Trial, require_number
from evaltutor.worlds import People, Sample

N_ROWS, ROWS_EACH = 240, 4
N_UNITS = N_ROWS // ROWS_EACH
ROUNDING = 0.002  # less than one row's share

Call = Callable[..., Any]
# Turns each unit's features and label into the arguments of an answer.
Arrange = Callable[[Array, Array, np.random.Generator], tuple[Array, ...]]


def true_accuracy(world: People, rows: Sample, rng: np.random.Generator) -> float:
    return world.true_score(lambda X: rows.y[cdist(X, rows.X).argmin(axis=1)], rng, n_rows=1000)


def even_labels(n: int, rng: np.random.Generator) -> Array:
    return rng.permutation(n) % 2


def contrary(labels: Array) -> Array:
    """One point for each label, nearer to every point of the other class than to any of its own."""
    alike = labels[:, None] == labels
    return 100 * (np.eye(len(labels)) - alike / alike.sum(axis=1))


def couples(n: int, apart: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Points and labels. Each has a partner of its own class, and next to that the other class."""
    labels, order = even_labels(n // 2, rng), rng.permutation(n)
    points = np.column_stack([contrary(labels)[order // 2], apart * (order % 2)])
    return points, labels[order // 2]


def _settled(labels: Array, is_right: Array) -> Array:
    """Points that the model gets right or wrong as told, whichever others it is trained on."""
    side = np.where(is_right, labels, 1 - labels)
    return np.column_stack([np.diag(np.where(is_right, 1, 3)), 20 * side])


def _easy_and_hard(arrange: Arrange, rng: np.random.Generator) -> Trial:
    labels, share = even_labels(N_UNITS, rng), rng.uniform(0.45, 0.6)
    is_right = rng.permutation(N_UNITS) < round(share * N_UNITS)
    return Trial(arrange(_settled(labels, is_right), labels, rng), share)


def settings(
    draw: Callable[[float, np.random.Generator], Trial], arrange: Arrange, sets: str, units: str
) -> list[Setting]:
    too_high = Bound(
        "error",
        "optimistic",
        EVIDENCE,
        at_most=0.11,
        usual_causes=f"The usual causes are {units} with rows on both sides of a split, and "
        "returning something other than the mean accuracy of the folds.",
    )
    too_low = Bound(
        "error",
        "pessimistic",
        EVIDENCE,
        at_least=-0.11,
        usual_causes="The usual causes are a changed model, features left out, and returning "
        "something other than the mean accuracy of the folds.",
    )
    one_part = Bound(
        "distance",
        "one_split",
        "On {setting} your answer was typically {distance:.2f} from the truth. Testing every row "
        "comes within 0.01 there.",
        at_most=0.075,
        cause="Your results are what one gets from one held-out part alone, whose score depends on "
        "which rows fell into it. Use three folds or more, and return the mean of their scores.",
    )
    return [
        Setting(f"{sets} with no real signal", partial(draw, 0), 30, [too_high]),
        Setting(f"{sets} with some signal", partial(draw, 2), 30, [too_high, too_low]),
        Setting(
            f"{sets} of easy and hard {units}", partial(_easy_and_hard, arrange), 120, [one_part]
        ),
    ]


def accuracy_measures(returned: Any, truth: float) -> dict[str, float]:
    reported = require_number(returned, 0, 1)
    error = reported - truth
    return {"reported": reported, "truth": truth, "error": error, "distance": abs(error)}


def plain_accuracy(arrange: Arrange, call: Call, rng: np.random.Generator) -> Finding | None:
    """Whether the answer is the accuracy of the model on the features as they are."""
    labels = even_labels(N_UNITS, rng)
    noise = rng.standard_normal((N_UNITS, 100))
    score = require_number(call(*arrange(noise + 20 * (labels[:, None] - 0.5), labels, rng)))
    if abs(score - 1) > ROUNDING:
        evidence = f"Where the model gets every held-out row right, you reported {score:.2f}."
        if abs(score) < ROUNDING:
            cause = "That is the share of errors. Return the share of rows that it gets right."
            return Finding(evidence, "error_rate", cause)
        cause = "Return the accuracy as you measure it, with nothing added or taken off."
        return Finding(evidence, "not_the_accuracy", cause)
    points = np.column_stack([noise, 1000 + 100 * labels])
    if (score := require_number(call(*arrange(points, labels, rng)))) < 1 - ROUNDING:
        return Finding(
            "Where one feature with large values tells the classes apart, the model gets every "
            f"held-out row right, but you reported {score:.2f}.",
            "changes_the_features",
            "Your results are what one gets by rescaling the features or leaving some out. That "
            "changes which row is nearest, so you score another model. Give it `X` as it is.",
        )
    return None


def mean_of_folds(arrange: Arrange, call: Call, rng: np.random.Generator) -> Finding | None:
    """Whether the score is accuracy, averaged over folds. Luck cannot repeat itself so often."""

    def with_positives_missed() -> float:
        labels = (rng.permutation(N_UNITS) < 0.3 * N_UNITS).astype(int)
        points = np.diag(1.0 + 2 * labels)
        return require_number(call(*arrange(points, labels, rng)))

    def excess() -> float:
        trial = _easy_and_hard(arrange, rng)
        return require_number(call(*trial.arguments)) - trial.hidden

    if all((score := with_positives_missed()) < 0.45 or score == 0.5 for _ in range(4)):
        return Finding(
            "Where the model is right about the 70% of rows that are negative, and wrong about "
            f"the rest, you reported {score:.2f}.",
            "other_metric",
            "Your results are what one gets from another metric, such as balanced accuracy, "
            "ROC AUC or F1. Return plain accuracy, in which every row counts the same.",
        )
    if all(excess() > 0.01 for _ in range(16)):
        return Finding(
            "On 16 data sets in a row, you reported more than the share of all rows that the "
            "model gets right when they are held out.",
            "best_fold",
            "Your results are what one gets by reporting the best fold, which is only the "
            "luckiest one. Return the mean of the folds' scores.",
        )
    return None


def enough_folds(arrange: Arrange, call: Call, rng: np.random.Generator) -> Finding | None:
    """On couples, the accuracy is the share of the other units that a fold trains on."""
    scores = []
    for n in range(1, 41):
        scores.append(require_number(call(*arrange(*couples(N_UNITS, 120, rng), rng))))
        if np.mean(scores) > 0.59 + 0.25 / np.sqrt(n):
            break
    if np.mean(scores) > 0.59:
        return None
    return Finding(
        "Where a row is got right only if its look-alike is among the training rows, three folds "
        f"give about 0.68 and more folds give more, but you averaged {np.mean(scores):.2f}.",
        "too_few_folds",
        "Your results are what one gets by training on half of the data or less, as with two "
        "folds. That model is weaker than the one fitted to all of it, so use three folds or more.",
    )


def leak_evidence(score: float, own: str) -> str:
    return (
        f"On data where the model can be right about a row only by having seen {own}, an honest "
        f"accuracy is 0, but you reported {score:.3f}."
    )


def ignored_groups(
    arrange: Arrange, evidence: str, call: Call, rng: np.random.Generator
) -> Finding:
    """Why an answer scores above 0 on contrary points, even where the groups are plain to see."""
    labels = even_labels(N_UNITS, rng)
    if require_number(call(*arrange(rng.standard_normal((N_UNITS, 20)), labels, rng))) < 0.8:
        return Finding(
            evidence,
            "other_model",
            "Your results are what one gets from another model, or another way to measure "
            "distance. Keep `KNeighborsClassifier(n_neighbors=1)` with its other settings as they are.",
        )
    arguments = arrange(contrary(labels), labels, rng)
    are_alike = cdist(arguments[0], arguments[0]) < 1
    units = np.unique(are_alike.argmax(axis=1), return_inverse=True)[1]

    def score(order: Array) -> float:
        return require_number(call(*(each[order] for each in arguments)))

    if score(np.argsort(units)) < 0.3:
        # Two units take turns, so their rows share a block of the table but are never adjacent.
        if score(np.lexsort((units, np.tril(are_alike).sum(axis=1), units // 2))) > 0.6:
            return Finding(
                evidence,
                "only_adjacent_rows",
                "Your results are what one gets by grouping rows only when they are next to each "
                "other. Rows that belong together can be anywhere in the table, so give them one "
                "group number wherever they stand.",
            )
        return Finding(
            evidence,
            "folds_ignore_groups",
            "Your result depends on where the rows stand in the table. That happens with `cv=5`, "
            "`KFold` and `StratifiedKFold`, which ignore `groups=` even when you pass it. Use "
            "`cv=GroupKFold(5)`, with one group number for all the rows that belong together.",
        )
    return Finding(
        evidence,
        "splits_rows",
        "Your split deals out single rows, so rows that belong together land on both sides. A "
        "shuffled `KFold` does so even when you pass `groups=`. Use `cv=GroupKFold(5)`, with one "
        "group number for all the rows that belong together.",
    )


ALWAYS_RIGHT = Finding(
    "You reported an accuracy of 1 for every data set, even those with no real signal.",
    "has_seen_the_rows",
    "The model has already seen each row that it is scored on, or a row almost equal to it, and "
    "only looks up the label. Fit it afresh for each fold, and hold out whole groups of rows, as "
    "`cv=GroupKFold(5)` with `groups=` does.",
)
MORE_NEIGHBOURS = Finding(
    "Where a row's nearest neighbour has its label and the next ones do not, you reported 0.",
    "more_neighbours",
    "Your results are what one gets when several neighbours vote, and `KNeighborsClassifier()` "
    "takes five unless told otherwise. Set `n_neighbors=1`, to score the model that will be used.",
)
