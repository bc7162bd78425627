"""What the checks of several exercises here have in common."""

import numpy as np

from evaltutor.checks import Array, random_labels
from evaltutor.worlds import TwoBells


def labels_and_probs(rng: np.random.Generator) -> tuple[Array, Array]:
    """A last digit of 1, 3, 7 or 9 keeps off every bin's edge, where rounding would decide."""
    y_true = random_labels(rng)
    thousandths = 10 * rng.integers(0, 100, len(y_true)) + rng.choice([1, 3, 7, 9], len(y_true))
    return y_true, thousandths / 1000


def gaps(y_true: Array, probs: Array, groups: Array) -> Array:
    """Stated minus observed, in each group that has rows."""
    _, index, counts = np.unique(groups, return_inverse=True, return_counts=True)
    return np.bincount(index, probs - y_true) / counts


def true_chances(world: TwoBells, n_rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
    sample = world.sample(n_rows, rng)
    return sample.y, world.probability(sample.X[:, 0])


def bins_of(probs: Array, n_bins: int) -> Array:
    return np.minimum((n_bins * probs).astype(int), n_bins - 1)


def invented_labels(probs: Array, rounds: int) -> Array:
    return np.random.default_rng(len(probs)).random((rounds, len(probs))) < probs
