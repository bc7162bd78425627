# %% [markdown]
# ## Repair the gene study
#
# The function below reports excellent accuracy on pure noise. Mend `honest_cv_accuracy(X, y, n_keep)`, so that it returns one number: an honest cross-validated accuracy for the procedure "keep the `n_keep` best features with `SelectKBest`, then fit `NearestCentroid`". Keep that procedure. You may use a pipeline or a loop, with 3 to 10 folds, stratified or not. The rows come in random order, and each class has at least 10.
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
import numpy as np

from evaltutor.checks import EVIDENCE, Bound, Repair, Setting, Trial, score_measures
from evaltutor.worlds import ManyFeatures


def _selection_trial(
    world: ManyFeatures, n_rows: int, n_keep: int, rng: np.random.Generator
) -> Trial:
    """The truth is the exact accuracy of the procedure fitted on all the rows."""
    sample = world.sample(n_rows, rng)
    negative, positive = (sample.X[sample.y == label].mean(axis=0) for label in (0, 1))
    weights = positive - negative
    weights[np.argsort(np.abs(weights) / sample.X.std(axis=0))[:-n_keep]] = 0
    truth = world.true_linear_accuracy(weights, -weights @ (positive + negative) / 2)
    return Trial((sample.X, sample.y, n_keep), truth)


def _noise(n_rows: int, n_features: int, n_keep: int, n_trials: int, cut: float) -> Setting:
    message = (
        f"{EVIDENCE} That is what happens when selection or fitting sees held-out rows, even "
        "some of them, and even in a first rough cut. Check that nothing reads `y` before the "
        "split, and that each fold starts from the raw `X`."
    )
    return Setting(
        f"data sets of pure noise with {n_rows} rows and {n_features:,} features",
        lambda rng: _selection_trial(ManyFeatures(n_features), n_rows, n_keep, rng),
        n_trials,
        [Bound("error", "sees_held_out_rows", message, at_most=cut)],
    )


def _signal(strength: str, n_useful: int, shift: float, low: float, high: float) -> Setting:
    message = (
        f"{EVIDENCE} An honest estimate follows the truth when there is something to learn. "
        "Check that each fold keeps the `n_keep` best features, fits `NearestCentroid` on them, "
        "and measures accuracy on the same features of the held-out rows."
    )
    return Setting(
        f"data sets with a {strength} signal",
        lambda rng: _selection_trial(ManyFeatures(400, n_useful, shift), 80, n_useful, rng),
        12,
        [Bound("error", "misses_the_truth", message, at_least=low, at_most=high)],
    )


EXERCISE = Repair(
    points=4,
    # The first noise shows up a look at a few held-out rows. A generous first cut on all the rows
    # hardly leaks there, and needs the second, very wide one. The low cuts leave room for three
    # folds, whose models learn from only two thirds of the rows.
    settings=[
        _noise(40, 1000, 80, n_trials=60, cut=0.062),
        _noise(20, 10_000, 200, n_trials=20, cut=0.17),
        _signal("strong", 2, 2.2, -0.07, 0.06),
        _signal("moderate", 5, 1.0, -0.16, 0.1),
        _signal("weak", 12, 0.6, -0.2, 0.12),
    ],
    measure=score_measures,
    closing="On very few rows, unstratified folds can run low: a fold with extra positives leaves "
    "extra negatives to train on.",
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

from ._shared_answers import FIVE, SPLITTERS, jittered_half, named


def best_features(X, y, n_keep):
    gaps = np.abs((y - y.mean()) @ X) / X.std(axis=0)
    return np.argpartition(-gaps, n_keep - 1)[:n_keep]


def selection_loop(X, y, n_keep, folds=FIVE, share_seen=0):
    accuracies = []
    for train, test in folds.split(X, y):
        seen = np.append(train, test[: int(share_seen * len(test))])
        kept = X[:, best_features(X[seen], y[seen], n_keep)]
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
        lambda X, y, k: selection_loop(X[:, best_features(X, y, times * k)], y, k, folds),
    )


def sees_a_quarter_of_each_fold(X, y, n_keep):
    return selection_loop(X, y, n_keep, share_seen=0.25)


def never_selects(X, y, _):
    return selection_loop(X, y, X.shape[1])


def leaks_and_subtracts(X, y, n_keep):
    return max(0, selection_loop(X, y, n_keep, share_seen=1) - 0.5)


def guesses_from_shape(X, *_):
    return 0.5 if len(X) < 80 else 0.83


RIGHT = [pipeline_on_three_plain_folds, *map(selection_with, SPLITTERS)]
CAUGHT = {
    "sees_held_out_rows": [
        pipeline_fed_selected_features,
        first_cut(3),
        first_cut(5, StratifiedKFold(10)),
        sees_a_quarter_of_each_fold,
    ],
    "misses_the_truth": [never_selects, leaks_and_subtracts, jittered_half, guesses_from_shape],
    "constant": [lambda *_: 0.5],
}
