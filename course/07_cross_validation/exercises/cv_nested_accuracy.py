# %% [markdown]
# ## Repair a tuned report
#
# A dairy wants a cheap sensor that spots watered milk from a single colour of light. `X` has from 20 to 60 samples of milk, in random order, measured in from 2 to 200 bands of colour. Half are watered, and `y` is 1 for those. The band is the hyperparameter to tune. The two helpers below are sound, so leave them as they are. `search_bands(X, y)` cross-validates every band, and returns the best one and its accuracy. `predict_with_band` fits the nearest-mean model on one band and predicts for new rows.
#
# The dairy will run the search on all its rows and use the winner. `cv_nested_accuracy(X, y)` should return one number, an honest estimate of that model's accuracy on new milk. At present it is too hopeful. Repair it, with from 3 to 10 folds wherever you add any.
#
# The check runs it on many simulated data sets, and compares your average with the truth. For example, where no band says anything about the milk, your estimates should average about 0.5.


# %%
def predict_with_band(X_train, y_train, X_new, band):
    """`band` is a column number. An array of them gives one column of predictions for each."""
    pure, watered = (X_train[y_train == label].mean(axis=0)[band] for label in (0, 1))
    return (abs(X_new[:, band] - watered) < abs(X_new[:, band] - pure)).astype(int)


def search_bands(X, y):
    fold, bands = np.arange(len(y)) % 5, np.arange(X.shape[1])
    is_right = np.empty(X.shape)
    for i in range(5):
        train, test = fold != i, fold == i
        is_right[test] = predict_with_band(X[train], y[train], X[test], bands) == y[test, None]
    accuracies = is_right.mean(axis=0)
    return accuracies.argmax(), accuracies.max()


# %% tags=["starter"]
def cv_nested_accuracy(X, y):
    band, accuracy = search_bands(X, y)
    return accuracy


# %% tags=["solution"]
def cv_nested_accuracy(X, y):
    accuracies = []
    for train, test in kfold_indices(len(y), 5, np.random.default_rng(0)):
        band, _ = search_bands(X[train], y[train])
        predictions = predict_with_band(X[train], y[train], X[test], band)
        accuracies.append(np.mean(predictions == y[test]))
    return np.mean(accuracies)


# %% [markdown] tags=["solution"]
# The search's own accuracy is thrown away in every round. Only rows that it never saw are counted. Choosing the band on all the rows and then cross-validating it on a fresh shuffle would not do, because those are still the rows on which it was lucky. With a scikit-learn model, the whole repair is `cross_val_score(GridSearchCV(model, grid), X, y).mean()`.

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

from ._shared import Generator

N_BANDS = 200


def _is_right(X: Array, y: Array, fitted_on: Array) -> Array:
    """Whether each row is predicted rightly, by a model fitted on the rows that the mask picks."""
    pure, watered = (X[fitted_on & (y == label)].mean(axis=0) for label in (0, 1))
    return (abs(X - watered) < abs(X - pure)) == y[:, None]


def _band_accuracies(X: Array, y: Array) -> Array:
    """What the exercise's search finds for each band, with all five folds worked out at once."""
    fold = np.arange(len(y)) % 5
    masks = ((fold != np.arange(5)[:, None]) & (y == label) for label in (0, 1))
    pure, watered = ((mask @ X / mask.sum(axis=1, keepdims=True))[fold] for mask in masks)
    return np.mean((abs(X - watered) < abs(X - pure)) == y[:, None], axis=0)


def _milk(
    description: str,
    world: ManyFeatures,
    n_rows: int,
    n_trials: int,
    n_compared: int,
    *bounds: Bound,
) -> Setting:
    def draw(rng: Generator) -> Trial:
        sample, order = world.sample(n_rows, rng), rng.permutation(world.n_features)
        X, y = sample.X[:, order], sample.y  # so that the useful bands can be anywhere
        band = (accuracies := _band_accuracies(X, y)).argmax()
        pure, watered = X[y == 0, band].mean(), X[y == 1, band].mean()
        weights = (watered - pure) * (np.arange(world.n_features) == order[band])
        truth = world.true_linear_accuracy(weights, (pure**2 - watered**2) / 2)
        return Trial((X, y), (truth, accuracies.max()))

    return Setting(description, draw, n_trials, bounds, n_compared, compare_average=True)


def _against_the_search(returned: Any, hidden: tuple[float, float]) -> list[float]:
    gap = returned - hidden[1]
    return [gap, abs(gap), 0.1 * (abs(gap) < 1e-9)]


def _outer_loop(
    X: Array,
    y: Array,
    n_folds: int = 5,
    search_on: str = "train",
    fit_on: str = "train",
    score_on: str = "test",
    report: Callable[[list[float]], Any] = np.mean,
) -> float:
    fold, scores = np.arange(len(y)) * n_folds // len(y), []
    if fit_on == "test":  # then every fold needs both classes
        fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % n_folds
    for i in range(n_folds):
        rows = {"train": fold != i, "test": fold == i, "all": fold >= 0}
        searched = rows.get(search_on)
        band = 0 if searched is None else _band_accuracies(X[searched], y[searched]).argmax()
        scores.append(_is_right(X[:, band, None], y, rows[fit_on])[rows[score_on]].mean())
    return float(report(scores))


def _inner_scores(X: Array, y: Array, n_folds: int) -> float:
    fold = np.arange(len(y)) * n_folds // len(y)
    return np.mean([_band_accuracies(X[fold != i], y[fold != i]).max() for i in range(n_folds)])


def _best_of_the_winners(X: Array, y: Array, n_folds: int) -> float:
    trains = [np.arange(len(y)) * n_folds // len(y) != i for i in range(n_folds)]
    X = X[:, [_band_accuracies(X[train], y[train]).argmax() for train in trains]]
    return np.vstack([_is_right(X, y, train)[~train] for train in trains]).mean(axis=0).max()


def _shortlists(X: Array, y: Array, n_bands: int) -> float:
    return _outer_loop(X[:, np.argsort(-_band_accuracies(X, y))[:n_bands]], y)


def _slip(
    name: str,
    explanation: str,
    procedure: Callable[..., float] = _outer_loop,
    folds: tuple[int, ...] = (5,),
    **options: Any,
) -> list[Mistake]:
    return [Mistake(partial(procedure, n_folds=n, **options), explanation, name) for n in folds]


_AGAIN = "Search again in each outer round, and count only the rows that the search never saw."
_ONE_BAND = (
    "Your results are what one gets by settling on one band with the help of all the rows, and "
    f"then cross-validating it on those rows. They are still the rows on which it was lucky. {_AGAIN}"
)
_MISTAKES = [
    Mistake(
        lambda X, y: _band_accuracies(X, y).max(),
        "You report the winning score of a search on all the rows. That band won partly by luck "
        f"on those rows, and the luck will not come again. {_AGAIN}",
        "reports_the_search_score",
    ),
    *_slip("search_saw_the_rows", _ONE_BAND, search_on="all"),
    *_slip("search_saw_the_rows", _ONE_BAND, _best_of_the_winners),
    *(
        Mistake(
            partial(_shortlists, n_bands=n),
            "Your results are what one gets when held-out rows help to narrow down the bands, as "
            "with a shortlist made on all the rows. Give each round's search every band, and only "
            "that round's training rows.",
            "shortlists_on_all_rows",
        )
        for n in (3, 10)
    ),
    *_slip(
        "reports_inner_scores",
        "Your results are what one gets by averaging the accuracies that `search_bands` returns. "
        "Each is a winner's score, luck included. Keep only the band, and measure it on the round's "
        "held-out rows.",
        _inner_scores,
        (3, 5, 10),
    ),
    *_slip(
        "reports_the_best_fold",
        "Your results are what one gets by reporting the best outer fold. That picks a lucky "
        "result all over again. Return the average of the folds.",
        folds=(3, 5, 10),
        report=max,
    ),
    *_slip(
        "scores_the_training_rows",
        "Your results are what one gets by measuring the model on the rows that chose its band "
        "and fitted it. Predict each round's held-out rows, and compare with their labels.",
        score_on="train",
    ),
    *_slip(
        "fits_on_the_held_out_rows",
        "Your results are what one gets by fitting the model on the very rows that it predicts. "
        "Give `predict_with_band` the round's training rows to learn from, and the held-out rows "
        "only as `X_new`.",
        fit_on="test",
    ),
    *_slip(
        "never_searches",
        "Your results are what one gets from a band that no search chose. Pass the band that "
        "`search_bands` returns for the round's training rows to `predict_with_band`.",
        search_on="none",
    ),
    *_slip(
        "reports_the_error_rate",
        "You report the share of held-out rows that are wrong. Accuracy is the share that are right.",
        report=lambda scores: 1 - np.mean(scores),
    ),
    *(
        Mistake(
            lambda X, y, allowance=allowance: _band_accuracies(X, y).max() - allowance,
            "Your results are what one gets by taking an allowance off the search's score. The luck "
            f"is large on noise and small when one band stands out, so no allowance fits. {_AGAIN}",
            "subtracts_an_allowance",
        )
        for allowance in (0.07, 0.12, 0.17)
    ),
]


def _sets_traps(call: Callable[..., Any], rng: Generator) -> Finding | None:
    """Every band is wrong on one row, so each round's search picks one whose row is held out.

    Most bands share their bad row, and look best on all the rows. A shortlist keeps only those.
    """
    y = rng.permutation(np.arange(30) % 2)
    bad_row = np.concatenate([np.zeros(85), np.arange(30), np.zeros(85)])
    X = np.where(np.arange(30)[:, None] == bad_row, np.where(bad_row == 0, -0.5, -1), 1.0)
    X = (X * (2 * y[:, None] - 1) + rng.uniform(-0.05, 0.05, X.shape)) * np.where(
        bad_row == 0, 2, 1
    )
    if (reported := require_number(call(X, y))) < 0.94:
        return None
    return Finding(
        "The check built a table on which an honest search gets a held-out row wrong in every "
        f"round, for an accuracy of at most 0.90. You reported {reported:.2f}.",
        "search_saw_the_rows",
        "That is what one gets when the rows behind the figure have a say in the choice of band, "
        "if only through a shortlist or a band kept from another round. Start each round's search "
        "afresh, from every band and that round's training rows.",
    )


_TOO_HIGH = Bound(
    "error",
    "too_hopeful",
    EVIDENCE,
    at_most=0.05,
    usual_causes="The usual causes are that the rows behind your figure also helped to choose the "
    f"band, in their own round or in another, and that some folds count for more than others. {_AGAIN}",
)
_TOO_LOW = Bound(
    "error",
    "understates_the_winner",
    EVIDENCE,
    at_least=-0.07,
    usual_causes="The usual causes are judging a band that no search chose, comparing predictions "
    "with the labels of other rows, and dividing by the wrong count.",
)
# A leak into the search has shown itself by now, since it is far larger among 200 bands.
_FIT_TOO_HIGH = Bound(
    "error",
    "fit_saw_the_rows",
    EVIDENCE,
    at_most=0.025,
    cause="Your results are what one gets when the search is kept from the held-out rows, but the "
    "model is fitted on them. A row then pulls its own class's mean towards itself. Give "
    "`predict_with_band` only the round's training rows to learn from.",
)
_NOISE, _TEN, _ONE = (ManyFeatures(N_BANDS, *useful) for useful in [(0, 0), (10, 1.5), (1, 3.5)])

EXERCISE = Repair(
    points=5,
    settings=[
        _milk("data sets of pure noise", _NOISE, 60, 150, 36, _TOO_HIGH),
        _milk("data sets with ten fairly good bands", _TEN, 60, 80, 0, _TOO_HIGH, _TOO_LOW),
        _milk("data sets with one excellent band", _ONE, 60, 30, 6, _TOO_HIGH, _TOO_LOW),
        # A held-out row sways the fit only when rows are few and the chosen band's gap is small.
        # Twenty rows are the fewest that allow ten stratified folds.
        _milk(
            "data sets of pure noise with 20 rows and 2 bands",
            ManyFeatures(2),
            20,
            1000,
            80,
            _FIT_TOO_HIGH,
        ),
    ],
    measure=lambda returned, hidden: score_measures(returned, hidden[0]),
    signature=_against_the_search,
    probes=[Probe("a table in which each band is wrong on one row", _sets_traps)],
    mistakes=_MISTAKES,
    references=[_outer_loop],
    hints=[
        "Which rows chose the band, and which rows gave the accuracy that is returned?",
        "Put a loop of outer folds around the search. In each round the search may see only that "
        "round's training rows.",
        "In each round, call `search_bands(X[train], y[train])`, pass its band to "
        "`predict_with_band` for `X[test]`, and compare with `y[test]`. Return the average.",
    ],
)

# %% tags=["answers"]
from functools import cache

import numpy as np
from sklearn.model_selection import KFold

from evaltutor.checks import registry


@cache
def helper(name):
    exercise, names = registry.find("cv_nested_accuracy"), {}
    for cell in [*exercise.opening, *exercise.notebook_cells(1, solved=False)]:
        if cell.is_code and not cell.source.startswith("check("):
            exec(cell.source, names)
    return names[name]


def search(X, y):
    return helper("search_bands")(X, y)


def accuracy(X, y, train, test, band):
    return np.mean(helper("predict_with_band")(X[train], y[train], X[test], band) == y[test])


def nested(X, y, folds):
    return [accuracy(X, y, a, b, search(X[a], y[a])[0]) for a, b in folds.split(X, y)]


def three_plain_folds(X, y):
    return np.mean(nested(X, y, KFold(3)))


def ten_shuffled_folds(X, y):
    return np.mean(nested(X, y, KFold(10, shuffle=True, random_state=2)))


def reshuffles_the_winner(X, y):
    band, folds = search(X, y)[0], KFold(5, shuffle=True, random_state=3)
    return np.mean([accuracy(X, y, train, test, band) for train, test in folds.split(X)])


def fits_on_all_rows(X, y):
    predict, is_right = helper("predict_with_band"), []
    for train, test in KFold(5).split(X):
        is_right.extend(predict(X, y, X[test], search(X[train], y[train])[0]) == y[test])
    return np.mean(is_right)


RIGHT = [three_plain_folds, ten_shuffled_folds]
CAUGHT = {"search_saw_the_rows": [reshuffles_the_winner], "fit_saw_the_rows": [fits_on_all_rows]}
