# %% [markdown]
# ## A test set with the wrong mix
#
# To see enough of every class, a team decided how many test rows each class should get, and drew that many at random from the class. After the launch, the model's macro F1 was lower than their test had said. Mend `multiclass_f1_in_use(y_true, y_pred, shares)`, so that it estimates the macro F1 that the model will have in use.
#
# The classes are 0, 1, 2 and 3, and `shares[c]` is the share of rows in use that truly belong to class `c`. Every class has at least 100 test rows, and the numbers need not be equal. Macro F1 is still the plain mean of the four F1 values. The check runs many simulated data sets. Your estimates must be right on average, and follow the truth from one data set to the next.
#
# For an example with just two classes, let the test matrix be `[[90, 10], [10, 90]]` and the shares `[0.9, 0.1]`. Of 100 rows in use you would expect `[[81, 9], [1, 9]]`, so a good estimate is 0.79, not 0.90.

# %% tags=["starter"]
from sklearn.metrics import f1_score


def multiclass_f1_in_use(y_true, y_pred, shares):
    return f1_score(y_true, y_pred, average="macro")


# %% tags=["solution"]
from sklearn.metrics import confusion_matrix


def multiclass_f1_in_use(y_true, y_pred, shares):
    in_use = confusion_matrix(y_true, y_pred, normalize="true") * shares[:, None]
    return np.mean(2 * np.diag(in_use) / (in_use.sum(axis=0) + in_use.sum(axis=1)))


# %% [markdown] tags=["solution"]
# What happens to the rows of one true class does not depend on how many you drew, so each row of the matrix can be rescaled to its share in use. Precision reads down a column, across classes, and is right only after that. The lesson's way gives the same result: call `f1_score` with `sample_weight=(shares / np.bincount(y_true))[y_true]`. Collecting extra rows of a rare class is a good idea, as long as you weight them back.

# %% tags=["check"]
import numpy as np

from evaltutor.checks import Array, Bound, Mistake, Repair, Setting, Trial, mistake, score_measures
from evaltutor.worlds import Inbox


def _f1s(matrix: Array) -> Array:
    return 2 * np.diag(matrix) / (matrix.sum(axis=0) + matrix.sum(axis=1))


def _classes(sizes: list[int], rng: np.random.Generator) -> Array:
    return rng.permutation(np.repeat(np.arange(4), sizes + rng.integers(50, size=4, dtype=np.intp)))


def _collected(rng: np.random.Generator, rare_share: float, sizes: list[int]) -> Trial:
    world = Inbox(
        rare_share * rng.uniform(0.7, 1.3), rng.uniform(0.75, 0.95), rng.uniform(0.65, 0.92)
    )
    y_true = _classes(sizes, rng)
    y_pred = world.predictions(y_true, rng)
    return Trial((y_true, y_pred, world.shares), world.true_averages()["macro"])


def _all_different(rng: np.random.Generator) -> Trial:
    """No two classes are alike, and most mistakes go to the commonest."""
    shares = rng.dirichlet([20, 110, 10, 60])
    recalls = np.array([0.5, 0.9, 0.65, 0.75]) + rng.uniform(-0.08, 0.08)
    y_true, taken_for = _classes([500, 200, 300, 150], rng), np.array([1, 3, 1, 1])
    y_pred = np.where(rng.random(len(y_true)) < recalls[y_true], y_true, taken_for[y_true])
    rates = np.diag(recalls) + (1 - recalls)[:, None] * np.eye(4)[taken_for]
    return Trial((y_true, y_pred, shares), float(_f1s(rates * shares[:, None]).mean()))


def _counts(y_true: Array, y_pred: Array) -> Array:
    return np.bincount((4 * y_true + y_pred).astype(np.intp), minlength=16).reshape(4, 4)


def _in_use(y_true: Array, y_pred: Array, shares: Array) -> Array:
    counts = _counts(y_true, y_pred)
    return counts * (shares / counts.sum(axis=1))[:, None]


def _macro(matrix: Array) -> float:
    return float(_f1s(matrix).mean())


def _mean_along(matrix: Array, axis: int) -> float:
    """Macro precision for axis 0, and macro recall for axis 1."""
    return float(np.mean(np.diag(matrix) / matrix.sum(axis=axis)))


def _rescaled(*test_set: Array) -> float:
    return _macro(_in_use(*test_set))


_LIKE = "Your results are what one gets by "
_RESCALE = " Divide each row of the confusion matrix by its sum, and multiply it by its share."
_PLAIN_MEAN = " Take each class's F1 from the rescaled matrix, and then their plain mean."


@mistake(
    _LIKE + "taking macro F1 from the test rows as they are. Precision depends on how common each "
    "class is, so first work out the confusion matrix that you would expect in use."
)
def as_collected(y_true: Array, y_pred: Array, _: Array) -> float:
    return _macro(_counts(y_true, y_pred))


@mistake(
    _LIKE + "making the four classes equally common, which they are not in use. After dividing "
    "each row of the matrix by its sum, multiply it by that class's share."
)
def equal_mix(y_true: Array, y_pred: Array, _: Array) -> float:
    return _rescaled(y_true, y_pred, np.ones(4))


@mistake(
    _LIKE + "weighting each row by its class's share alone, as if all classes had equally many "
    "test rows. Divide each share by that class's number of test rows."
)
def ignores_test_counts(y_true: Array, y_pred: Array, shares: Array) -> float:
    return _macro(_counts(y_true, y_pred) * shares[:, None])


@mistake(
    _LIKE + "weighting each class by its share of the test set over its share in use. That is "
    "upside down: a class that is rarer in use than in the test must count for less."
)
def weights_upside_down(y_true: Array, y_pred: Array, shares: Array) -> float:
    counts = _counts(y_true, y_pred)
    return _macro(counts * (counts.sum(axis=1) / shares)[:, None])


@mistake(
    _LIKE + "applying the shares to the predicted classes, which are the matrix's columns. They "
    "describe the true classes, which are its rows, so multiply by `shares[:, None]` or index the "
    "weights with `y_true`."
)
def scales_columns(y_true: Array, y_pred: Array, shares: Array) -> float:
    return _macro(_in_use(y_true, y_pred, np.ones(4)) * shares)


def _transposed(y_true: Array, y_pred: Array, shares: Array) -> float:
    return _rescaled(y_pred, y_true, shares)


def _weights_of_predictions(y_true: Array, y_pred: Array, shares: Array) -> float:
    counts = _counts(y_true, y_pred)
    return _macro(counts * shares / counts.sum(axis=1))


@mistake(
    _LIKE + "dividing the matrix by its column sums. The team chose how many rows each true class "
    "got, and those are the row sums." + _RESCALE
)
def divides_by_columns(y_true: Array, y_pred: Array, shares: Array) -> float:
    counts = _counts(y_true, y_pred)
    return _macro(counts / counts.sum(axis=0) * shares[:, None])


@mistake(
    _LIKE + "averaging the test set's four F1 values with the shares as weights. Each of those "
    "still has the test set's precision. Use the shares to rescale the rows of the confusion "
    "matrix, and keep the mean plain."
)
def weights_f1_values(y_true: Array, y_pred: Array, shares: Array) -> float:
    return float(_f1s(_counts(y_true, y_pred)) @ shares)


@mistake(
    _LIKE + "rescaling the rows properly, and then weighting the four F1 values by the shares too. "
    "That is weighted F1, in which a rare class hardly counts." + _PLAIN_MEAN
)
def weighted_f1(y_true: Array, y_pred: Array, shares: Array) -> float:
    return float(_f1s(_in_use(y_true, y_pred, shares)) @ shares)


@mistake(
    _LIKE + "returning the accuracy in use, which is also the micro F1. A rare class hardly counts "
    "in it." + _PLAIN_MEAN
)
def micro_f1(*test_set: Array) -> float:
    return float(np.trace(_in_use(*test_set)))


@mistake(
    _LIKE + "averaging precision and recall over the classes first, and taking one F1 of the two. "
    "That lets one class's precision make up for another's." + _PLAIN_MEAN
)
def f1_of_averages(*test_set: Array) -> float:
    precision, recall = (_mean_along(_in_use(*test_set), axis) for axis in (0, 1))
    return 2 * precision * recall / (precision + recall)


@mistake(
    _LIKE + "taking the ordinary mean of precision and recall. F1 is their harmonic mean, "
    "`2 * p * r / (p + r)`, which is low when either is low."
)
def ordinary_mean(*test_set: Array) -> float:
    return sum(_mean_along(_in_use(*test_set), axis) for axis in (0, 1)) / 2


@mistake(_LIKE + "returning macro recall, which leaves precision out." + _PLAIN_MEAN)
def macro_recall(*test_set: Array) -> float:
    return _mean_along(_in_use(*test_set), 1)


@mistake(_LIKE + "returning macro precision, which leaves recall out." + _PLAIN_MEAN)
def macro_precision(*test_set: Array) -> float:
    return _mean_along(_in_use(*test_set), 0)


@mistake("Your results are half of the macro F1 in use. F1 is `2 * p * r / (p + r)`, with a 2.")
def half_of_f1(*test_set: Array) -> float:
    return _rescaled(*test_set) / 2


_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are taking precision from the test set's mix, using the shares for anything "
    "but the rows of each true class, or returning another metric than the plain mean of four F1s."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.015, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.015, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were right on average, but typically {distance:.3f} from the truth, "
        "further than these rows allow.",
        at_most=0.035,
        usual_causes="The usual causes are an answer that hardly depends on the data, or throwing "
        "most of the rows away.",
    ),
]

EXERCISE = Repair(
    points=5,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(f"test sets {kind}", draw, 200, _BOUNDS, n_compared=6)
        for kind, draw in {
            "with about equal classes": lambda rng: _collected(rng, 0.02, [250, 250, 250, 250]),
            "with very unequal classes": lambda rng: _collected(rng, 0.12, [800, 200, 500, 100]),
            "whose classes all have different shares in use": _all_different,
        }.items()
    ],
    references=[_rescaled],
    mistakes=[
        Mistake(version, scales_columns.explanation, scales_columns.name)
        for version in (_transposed, _weights_of_predictions)
    ],
    hints=[
        "Which of precision and recall changes when a class becomes rarer?",
        "Work out the confusion matrix that you would expect in use, and take F1 from that.",
        "Divide each row of the matrix by its sum, and multiply it by that class's share.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.metrics import f1_score

from ._shared_answers import f1s


def cells(y, p):
    return np.bincount(4 * y + p, minlength=16).reshape(4, 4)


def rescaled(y, p, shares):
    return cells(y, p) * (shares / np.bincount(y))[:, None]


def weighted_rows(y, p, shares):
    return f1_score(y, p, average="macro", sample_weight=(shares / np.bincount(y))[y])


def rounded_counts(y, p, shares):
    return f1s(np.round(10_000 * rescaled(y, p, shares))).mean()


def resampled(y, p, shares):
    chances = (shares / np.bincount(y))[y]
    rows = np.random.default_rng(0).choice(len(y), len(y), p=chances)
    return f1s(cells(y[rows], p[rows])).mean()


RIGHT = [weighted_rows, rounded_counts, resampled]
CAUGHT = {
    "does_not_follow_truth": [lambda y, p, s: rounded_counts(y, p, s) + 0.044 * (-1) ** len(y)],
}
