# %% [markdown]
# ## Estimate: photographs from the web
#
# You collected photographs of mushrooms, labelled 1 for poisonous and 0 for edible, and turned each into a row of features. Websites copy from each other, so each photograph appears two or more times, slightly altered and with the same label. No column says which rows are copies. You do know that copies lie within a distance of 0.2 of each other, and that different photographs are more than 0.5 apart. Distance here is the ordinary straight-line (Euclidean) one.
#
# Write `duplicate_safe_accuracy(X, y)`, which returns one number: your estimate of the accuracy that `KNeighborsClassifier(n_neighbors=1)`, fitted to these features as they are, will have on new photographs. Cross-validate with three folds or more. The check runs it on many simulated collections of 240 rows. For example, where the model's true accuracy is 0.7, your answers should average about 0.7.


# %%
def duplicate_safe_accuracy(X, y):
    ### BEGIN SOLUTION
    from scipy.sparse.csgraph import connected_components
    from sklearn.neighbors import radius_neighbors_graph

    _, photographs = connected_components(radius_neighbors_graph(X, radius=0.3), directed=False)
    model = KNeighborsClassifier(n_neighbors=1)
    return cross_val_score(model, X, y, cv=GroupKFold(5), groups=photographs).mean()
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# First recover the groups, then split by them. Keeping one row of each photograph and cross-validating on those is just as honest. Removing only the equal rows, as `drop_duplicates` does, leaves every altered copy in place.

# %% tags=["check"]
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from evaltutor.checks import Array, Estimate, Finding, Probe, Trial, require_number
from evaltutor.worlds import People

from . import _shared as shared
from ._shared import N_ROWS, ROUNDING, ROWS_EACH, Call, contrary, even_labels


def _photographs(signal: float, rng: np.random.Generator) -> Trial:
    # With only two copies, a leak's score varies, unlike a score on the training rows.
    world = People(
        rows_each=2 if signal else ROWS_EACH, n_features=8, row_noise=0.02, signal=signal
    )
    while True:  # until the distances are as the statement promises, nearly always at once
        rows = world.sample(N_ROWS, rng)
        are_copies = pdist(np.asarray(rows.groups)[:, None]) == 0
        distances = pdist(rows.X)
        if distances[are_copies].max() < 0.2 and distances[~are_copies].min() > 0.5:
            return Trial((rows.X, rows.y), shared.true_accuracy(world, rows, rng))


def _arrange(
    points: Array, labels: Array, rng: np.random.Generator, change: float = 0.001
) -> tuple[Array, ...]:
    photographs = rng.permutation(N_ROWS) % len(labels)
    # The first feature says nothing, so that sorting the rows leaves them in random order.
    points = np.column_stack([rng.normal(0, 0.01, len(labels)), points])
    X = points[photographs] + rng.normal(0, change, (N_ROWS, points.shape[1]))
    return X, labels[photographs]


def _copies_stay_together(call: Call, rng: np.random.Generator) -> Finding | None:
    labels, order = even_labels(N_ROWS // 2, rng), rng.permutation(N_ROWS)
    photographs, signs = order // 2, 2 * (order[:, None] % 2) - 1

    def leak(more_features: Array, apart: float) -> float:
        """The score where each photograph has two copies, which differ in the further features."""
        steps = signs * apart / 2 / np.sqrt(more_features.shape[1])
        X = np.column_stack([contrary(labels)[photographs], more_features[photographs] + steps])
        return require_number(call(X, labels[photographs]))

    def evidence(score: float) -> str:
        return shared.leak_evidence(score, "a copy of it")

    anywhere = rng.normal(0, 0.1, (len(labels), 20))
    edges = rng.choice([-1, 1], (len(labels), 1)) * np.r_[0.0005, 0.005, np.arange(1, 21) / 40]
    if (score := leak(anywhere, 0)) > ROUNDING:
        return shared.ignored_groups(partial(_arrange, change=0), evidence(score), call, rng)
    if (score := leak(anywhere, 1e-9)) > ROUNDING:
        cause = (
            "You keep equal rows together, but not rows that differ by a hair, and the copies "
            "are slightly altered. Link rows whose distance is below a radius from 0.2 to 0.5."
        )
        return Finding(evidence(score), "only_equal_rows", cause)
    if (score := leak(edges, 1e-6)) > ROUNDING:
        cause = (
            "Your results are what one gets by grouping rows that round to the same values. Two "
            "copies can lie either side of a boundary, as 0.49 and 0.51 do, however close they "
            "are. Link rows by their distance instead."
        )
        return Finding(evidence(score), "groups_by_rounding", cause)
    if (score := leak(anywhere, 0.195)) > ROUNDING:
        cause = (
            "You keep very close copies together, but not those nearly 0.2 apart. Use a radius "
            "from 0.2 to 0.5, on the Euclidean distance between the rows as they are, unscaled."
        )
        return Finding(evidence(score), "radius_too_small", cause)
    families = rng.permutation(np.repeat(np.arange(36), [2, 3, 4, 5, 7, 19] * 6))
    labels = even_labels(36, rng)
    X = contrary(labels)[families] + rng.normal(0, 0.01, (N_ROWS, 36))
    if (score := require_number(call(X, labels[families]))) > ROUNDING:
        cause = (
            "You keep two copies together, but split some photographs that have more. Their "
            "number varies, so give all the rows within the radius of each other one group, and "
            "hold out whole groups."
        )
        return Finding(evidence(score), "splits_large_groups", cause)
    return None


def _look_alikes_help(call: Call, rng: np.random.Generator) -> Finding | None:
    def score(apart: float) -> float:
        return require_number(call(*_arrange(*shared.couples(N_ROWS // 2, apart, rng), rng)))

    if score(120) < ROUNDING:
        return shared.MORE_NEIGHBOURS
    if score(0.51) < ROUNDING:
        return Finding(
            "Where each photograph has a look-alike just over 0.5 away, you reported 0.",
            "radius_too_large",
            "You treat different photographs as copies, which hides from the model neighbours "
            "that it may fairly use. Link rows only up to a distance of 0.5, as the features "
            "stand. If you compare squared distances, square the radius too.",
        )
    return None


EXERCISE = Estimate(
    points=4,
    settings=shared.settings(_photographs, _arrange, "collections", "photographs"),
    measure=shared.accuracy_measures,
    probes=[
        Probe("a collection whose classes lie far apart", partial(shared.plain_accuracy, _arrange)),
        Probe("a collection in which some photographs appear only twice", _copies_stay_together),
        Probe("a collection of look-alikes that each appear twice", _look_alikes_help),
        Probe("a collection of easy and hard photographs", partial(shared.mean_of_folds, _arrange)),
        Probe("a collection of look-alikes", partial(shared.enough_folds, _arrange)),
    ],
    constants=[(1, shared.ALWAYS_RIGHT)],
    hints=[
        "There are groups here, but you have to find them before you split.",
        "Link rows that are closer than some radius between 0.2 and 0.5, and number the linked sets.",
        "`connected_components(radius_neighbors_graph(X, radius=0.3))[1]` gives the groups. "
        "Pass them to `cross_val_score` with `cv=GroupKFold(5)`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from ._shared_answers import accuracy_over, slips


def numbered(rows):
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()


def within(X, radius=0.3):
    return numbered((cdist(X, X) < radius).argmax(axis=1))


def one_row_a_photograph(X, y):
    kept = np.unique(within(X), return_index=True)[1]
    return accuracy_over(np.arange(len(kept)) % 3, X[kept], y[kept])


def ten_folds_of_clusters(X, y):
    return accuracy_over(DBSCAN(eps=0.2, min_samples=2).fit_predict(X) % 10, X, y)


def one_photograph_a_fold(X, y):
    return accuracy_over(within(X, 0.5), X, y)


def nearest_copy_only(X, y):
    return accuracy_over(cdist(X, X).argsort(axis=1)[:, :2].min(axis=1), X, y)


RIGHT = [one_row_a_photograph, ten_folds_of_clusters, one_photograph_a_fold]
CAUGHT = {
    "only_equal_rows": [lambda X, y: accuracy_over(numbered(X) % 5, X, y)],
    "groups_by_rounding": [lambda X, y: accuracy_over(numbered(X.round() + 0) % 5, X, y)],
    "radius_too_small": [lambda X, y: accuracy_over(within(X, 0.1) % 5, X, y)],
    "radius_too_large": [lambda X, y: accuracy_over(within(X, 0.7) % 5, X, y)],
    "splits_large_groups": [nearest_copy_only],
    **slips(within),
}
