# %% [markdown]
# ## Repair: grouped, and still too good
#
# A clinic will use a one-nearest-neighbour model to screen people it has never seen. In its study, each person came for two visits and made two recordings at each. `X` and `y` hold the features and the 0/1 labels. `people` and `visits` hold each row's person and visit, and no two visits share a number.
#
# A colleague has heard of group leakage, and wrote the function below. Mend it, so that it returns an honest cross-validated accuracy for that use, as one number. Keep the model and the features as they are, and use three folds or more. The check runs it on many simulated studies. For example, where the features say nothing about the illness, your answers should average about 0.5.


# %% tags=["starter"]
def group_honest_accuracy(X, y, people, visits):
    model = KNeighborsClassifier(n_neighbors=1)
    return cross_val_score(model, X, y, cv=GroupKFold(5), groups=visits).mean()


# %% tags=["solution"]
def group_honest_accuracy(X, y, people, visits):
    model = KNeighborsClassifier(n_neighbors=1)
    return cross_val_score(model, X, y, cv=GroupKFold(5), groups=people).mean()


# %% [markdown] tags=["solution"]
# Grouping by visit measures how the model does on another visit by someone it knows. The clinic will meet new people, so people are the groups. Each visit belongs to one person, so visits stay whole as well.

# %% tags=["check"]
from functools import partial

import numpy as np

from evaltutor.checks import Array, Finding, Probe, Repair, Trial, require_number
from evaltutor.worlds import People

from . import _shared as shared
from ._shared import N_ROWS, N_UNITS, ROUNDING, ROWS_EACH, Call, contrary, even_labels


def _visits(people: Array, rng: np.random.Generator) -> Array:
    """Each person's four rows make two visits of two."""
    visits = np.empty(N_ROWS, int)
    visits[np.argsort(people, kind="stable")] = np.repeat(rng.permutation(N_ROWS // 2), 2)
    return visits


def _study(signal: float, rng: np.random.Generator) -> Trial:
    # With more noise in the rows, a leak's score varies, unlike a score on the training rows.
    world = People(rows_each=ROWS_EACH, row_noise=0.3 if signal else 0.1, signal=signal)
    rows = world.sample(N_ROWS, rng)
    visits = _visits(np.asarray(rows.groups), rng)
    return Trial((rows.X, rows.y, rows.groups, visits), shared.true_accuracy(world, rows, rng))


def _arrange(points: Array, labels: Array, rng: np.random.Generator) -> tuple[Array, ...]:
    people = rng.permutation(N_ROWS) // ROWS_EACH
    X = points[people] + rng.normal(0, 0.001, (N_ROWS, points.shape[1]))
    return X, labels[people], people, _visits(people, rng)


def _people_stay_whole(call: Call, rng: np.random.Generator) -> Finding | None:
    labels = even_labels(N_UNITS, rng)
    X, y, people, visits = _arrange(contrary(labels), labels, rng)
    if (score := require_number(call(X, y, people, visits))) < ROUNDING:
        return None
    evidence = shared.leak_evidence(score, "the same person")
    labels_of_visits = np.bincount(visits, y) / 2
    if require_number(call(contrary(labels_of_visits)[visits], y, people, visits)) > ROUNDING:
        return shared.ignored_groups(_arrange, evidence, call, rng)
    return Finding(
        evidence,
        "groups_by_visit",
        "Your folds keep each visit whole, but not each person, so the model recognises people "
        "from their other visit. The clinic will meet new people, so the groups must be `people` "
        "alone. A visit's number does not say whose it is.",
    )


def _one_neighbour(call: Call, rng: np.random.Generator) -> Finding | None:
    # A person's rows lie far apart here, or they would all vote the same way.
    for _ in range(4):
        X, y = shared.couples(N_ROWS, 120, rng)
        people = np.argsort(np.argsort(y, kind="stable")) // ROWS_EACH
        people = rng.permutation(N_UNITS)[people]
        if require_number(call(X, y, people, _visits(people, rng))) > ROUNDING:
            return None
    return shared.MORE_NEIGHBOURS


EXERCISE = Repair(
    points=3,
    settings=shared.settings(_study, _arrange, "studies", "people"),
    measure=shared.accuracy_measures,
    probes=[
        Probe("a study whose classes lie far apart", partial(shared.plain_accuracy, _arrange)),
        Probe("a study in which any leak shows", _people_stay_whole),
        Probe("a study in which only the nearest row helps", _one_neighbour),
        Probe("a study of easy and hard people", partial(shared.mean_of_folds, _arrange)),
        Probe("a study of look-alikes", partial(shared.enough_folds, _arrange)),
    ],
    constants=[(1, shared.ALWAYS_RIGHT)],
    hints=[
        "What will be new when the clinic uses the model?",
        "When one visit is held out, where is the same person's other visit?",
        "`GroupKFold` keeps together whatever you pass as `groups`. Pass it the people.",
    ],
)

# %% tags=["answers"]
import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from ._shared_answers import accuracy_over, five_random_splits, slips


def three_folds_of_people(X, y, people, visits):
    return accuracy_over(people % 3, X, y)


def one_person_a_fold(X, y, people, visits):
    return accuracy_over(people, X, y)


def one_row_a_person(X, y, people, visits):
    kept = np.unique(people, return_index=True)[1]
    return accuracy_over(people[kept] % 5, X[kept], y[kept])


def random_splits_of_people(X, y, people, visits):
    return five_random_splits(X, y, people)


def stratified_people(X, y, people, visits):
    folds = StratifiedGroupKFold(3, shuffle=True, random_state=0)
    return cross_val_score(KNeighborsClassifier(1), X, y, cv=folds, groups=people).mean()


def half_the_people_split(X, y, people, visits):
    return accuracy_over(np.where(people % 2, people, visits) % 5, X, y)


RIGHT = [
    three_folds_of_people,
    one_person_a_fold,
    one_row_a_person,
    random_splits_of_people,
    stratified_people,
]
CAUGHT = {"groups_by_visit": [half_the_people_split], **slips(lambda X, people, visits: people)}
