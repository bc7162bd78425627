# %% [markdown]
# ## One disease or two?
#
# A laboratory has five measurements of each of 80 patients, and hopes to announce two subtypes of a disease. Its function `split_strength`, below, cuts the rows in two across their longest direction, and returns the share of their spread that the cut explains. You need not follow its code. To get a p-value, the laboratory compares this with reference data made by shuffling each column separately, which is what `rng.permuted` does. It finds subtypes in nearly every disease that it studies.
#
# Mend `cluster_split_p_value(X)`. It should return a p-value for the null hypothesis that the rows come from a single normal distribution: one cloud, which may be long and tilted. Keep `split_strength`, and use from 39 to 200 sets of reference data.
#
# The check counts a p-value of 0.05 or less as an announcement. You must seldom announce subtypes in a single cloud, and usually announce them when there are two well-separated groups. For example, on one long, tilted cloud the starter returns 0.025 nearly every time. Yours should spread out between 0 and 1 from one such cloud to the next, as p-values do when the null hypothesis is true.


# %%
def split_strength(X):
    centred = X - X.mean(axis=0)
    longest_direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    side = centred @ longest_direction > 0
    between = np.sum((side @ centred) ** 2) / (side.sum() * (1 - side.mean()))
    return between / np.sum(centred**2)


# %% tags=["starter"]
def cluster_split_p_value(X):
    rng = np.random.default_rng(0)
    references = [rng.permuted(X, axis=0) for _ in range(39)]
    strengths = np.array([split_strength(reference) for reference in references])
    return (1 + np.sum(strengths >= split_strength(X))) / (1 + len(strengths))


# %% tags=["solution"]
def cluster_split_p_value(X):
    rng = np.random.default_rng(0)
    references = rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), size=(39, len(X)))
    strengths = np.array([split_strength(reference) for reference in references])
    return (1 + np.sum(strengths >= split_strength(X))) / (1 + len(strengths))


# %% [markdown] tags=["solution"]
# Shuffling the columns removes any groups, but it also removes the tendency of measurements to rise together. The references come out round, a long cloud is easier to cut than a round one, and so one long, tilted cloud passes for subtypes. Drawing from a normal distribution with the data's covariance matrix keeps the length and the tilt. Good reference data keeps everything except the thing that you are testing for.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from evaltutor.checks import (
    Array,
    Bound,
    Finding,
    Mistake,
    Probe,
    Repair,
    Setting,
    Trial,
    mistake,
    require_number,
)
from evaltutor.worlds import Subtypes

N_ROWS = 80


def _upright(X: Array) -> Array:
    """The same cloud, turned so that its length lies along the first measurement."""
    axes = np.linalg.eigh(np.cov(X.T))[1][:, ::-1]
    return X @ (axes * np.sign(axes[0]))  # which way an axis points differs between machines


def _patients(description: str, world: Subtypes, *bounds: Bound, upright: bool = False) -> Setting:
    def draw(rng: np.random.Generator) -> Trial:
        X = world.sample(N_ROWS, rng).X
        return Trial((_upright(X) if upright else X,), None)

    return Setting(f"data sets of {description}", draw, 100, bounds, n_compared=0)


def _shaped(power: float, length: float = 10, upright: bool = False) -> Setting:
    """Clouds on which each kind of reference gives a p-value near 0, near 1, or far from both.

    Along its length the cloud is a bell for a `power` of 1, peaked above that, and split below.
    """

    def draw(rng: np.random.Generator) -> Trial:
        bell = ndtri((rng.permutation(N_ROWS) + 0.5) / N_ROWS)
        along = np.sign(bell) * np.abs(bell) ** power
        axes = np.linalg.qr(np.column_stack([np.ones(N_ROWS), along, rng.normal(size=(N_ROWS, 4))]))
        X = axes[0][:, 1:] * N_ROWS**0.5 * np.array([length, 1, 1, 1, 1])
        tilt = np.linalg.qr(np.column_stack([np.ones(5), rng.normal(size=(5, 4))]))[0]
        return Trial((X if upright else X @ tilt.T,), None)

    return Setting("clouds of a set shape", draw, 2, [], n_compared=2)


def _announcement(returned: Any, _: None) -> dict[str, float]:
    p_value = require_number(returned, 0, 1)
    return {"announced": float(p_value <= 0.05), "middling": float(0.1 < p_value < 0.9)}


def _low_or_high(returned: float, _: None) -> int:
    """Only this much of a p-value is the same whatever the seed and the number of references."""
    return int(returned > 0.05) + int(returned > 0.93)


def _strengths(tables: Array) -> Array:
    """`split_strength` of each table in a stack."""
    centred = tables - tables.mean(axis=1, keepdims=True)
    side = centred @ np.linalg.eigh(centred.swapaxes(1, 2) @ centred)[1][..., -1:] > 0
    share = side.mean(axis=(1, 2))
    between = np.sum((side.swapaxes(1, 2) @ centred) ** 2, axis=(1, 2)) / (share * (1 - share))
    return np.asarray(between / side.shape[1] / np.sum(centred**2, axis=(1, 2)))


def _p_value(X: Array, draw: Callable[[np.random.Generator], Array]) -> float:
    strengths = _strengths(draw(np.random.default_rng(int(abs(X[0, 0]) * 1e6))))
    return float((1 + np.sum(strengths >= _strengths(X[None]))) / (1 + len(strengths)))


def _normal(X: Array, covariance: Array | None = None) -> float:
    spread = np.cov(X.T) if covariance is None else covariance
    return _p_value(X, lambda rng: rng.multivariate_normal(np.zeros(5), spread, (59, N_ROWS)))


def _box(X: Array) -> float:
    return _p_value(X, lambda rng: rng.uniform(X.min(axis=0), X.max(axis=0), (59, *X.shape)))


def _shuffled(X: Array) -> float:
    return _p_value(X, lambda rng: rng.permuted(np.tile(X, (59, 1, 1)), axis=1))


def _strength_along(X: Array) -> float:
    """The share that the cut explains of the spread along the cloud, which is 2 / pi for a bell."""
    spreads = np.linalg.eigvalsh(np.cov(X.T))
    return float(_strengths(X[None])[0] * spreads.sum() / spreads[-1])


def _one_reference(X: Array, strength: float) -> float:
    return 1 if strength >= _strength_along(X) else 1 / 40


def _t_test(X: Array) -> float:
    strength = _strength_along(X)
    return float(2 * ndtr(-np.sqrt((N_ROWS - 2) * strength / (1 - strength))))


_LIKE = "Your p-values behave like those from "
_COVARIANCE = " Draw them from a normal distribution with the data's whole covariance matrix."


@mistake(
    _LIKE + "references made by shuffling each column. That loses the tendency of measurements to "
    "rise together, so one tilted cloud is easier to cut than its references." + _COVARIANCE
)
def shuffles_columns(X: Array) -> float:
    return _shuffled(X)


@mistake(
    _LIKE + "references whose columns are drawn independently of each other. These keep each "
    "measurement's spread but lose the tilt, so one tilted cloud passes for subtypes." + _COVARIANCE
)
def independent_columns(X: Array) -> float:
    return _normal(X, np.diag(X.var(axis=0)))


@mistake(
    _LIKE + "references that have the data's correlations but not its scales. A cloud that is long "
    "because one measurement varies more than the others then passes for subtypes." + _COVARIANCE
)
def loses_scales(X: Array) -> float:
    return _normal(X, np.corrcoef(X.T))


@mistake(
    _LIKE + "standardising the columns before the test. Groups that differ in one measurement then "
    "no longer lie along the longest direction, and the cut misses them. Use `X` as it is."
)
def standardises(X: Array) -> float:
    return _normal(X / X.std(axis=0))


@mistake(
    "Your test finds subtypes in any long cloud, whatever its shape. A long cloud is easy to cut, "
    "so the data must be compared with references that are just as long, each cut afresh."
    + _COVARIANCE
)
def too_round(X: Array) -> float:
    return _normal(X, np.eye(5))


@mistake(
    _LIKE + "references that are longer than the data, as when noise is multiplied by the "
    "covariance matrix itself and not by its square root. Those are so easy to cut that real "
    "subtypes do not stand out. `rng.multivariate_normal` takes the covariance matrix as it is."
)
def too_long(X: Array) -> float:
    return _normal(X, np.cov(X.T) @ np.cov(X.T))


@mistake(
    _LIKE + "references spread evenly over a box that is lined up with the cloud. A box is easier "
    "to cut than a bell, so the p-values are too large for this null hypothesis." + _COVARIANCE
)
def uniform_references(X: Array) -> float:
    return _box(_upright(X))


@mistake(
    _LIKE + "references that reuse the data's own values along its length, as resampling the rows "
    "or shuffling the principal components does. Any groups are then in the references too, so "
    "the data never stands out." + _COVARIANCE
)
def keeps_the_groups(X: Array) -> float:
    return _p_value(X, lambda rng: X[rng.integers(N_ROWS, size=(59, N_ROWS))])


@mistake(
    "Your p-values are large where the split is strong, and small where it is weak. Count the "
    "references whose strength is at least the data's, not those below it."
)
def wrong_tail(X: Array) -> float:
    return 1 - _normal(X)


@mistake(
    "Your p-values never get down to 0.05, even for the clearest groups. The smallest possible is "
    "1 / (1 + the number of references), so use at least 39 references, and add only that 1."
)
def too_few_references(X: Array) -> float:
    return max(_normal(X), 0.1)


@mistake(
    _LIKE + "references with many more rows than the data. Their strengths vary less than that of "
    "80 patients does, so ordinary luck looks significant. Give each reference `len(X)` rows."
)
def large_references(X: Array) -> float:
    return float(ndtr((2 / np.pi - _strength_along(X)) / 0.011))  # the spread for 1,000 rows


@mistake(
    _LIKE
    + "references with the spread that is left within the two halves. Cutting shortens even a "
    "single cloud, so these are rounder than the data, and harder to cut." + _COVARIANCE
)
def spread_within_halves(X: Array) -> float:
    along = _upright(X)[:, 0]
    side = along > along.mean()
    return _normal(X, (np.cov(X[side].T) + np.cov(X[~side].T)) / 2)


def _obvious_groups(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    p_values = [require_number(call(Subtypes(gap=20).sample(N_ROWS, rng).X)) for _ in range(12)]
    if (n_middling := sum(0.15 < p_value < 0.93 for p_value in p_values)) < 3:
        return None
    return Finding(
        f"On {n_middling} of 12 data sets with two groups very far apart, your p-value was neither "
        "small nor close to 1.",
        keeps_the_groups.name,
        "So some of your references split as well as these data do. That is what one gets from "
        "references that keep the groups, as reordered or resampled rows do." + _COVARIANCE,
    )


_ONE_REFERENCE = (
    "Your p-values jump from one end to the other with nothing between, as if the data were "
    "compared with a single reference. That happens when the generator is seeded again for each "
    "reference, which makes them all the same. Make one generator, and draw every reference from it."
)
_EVIDENCE = "On {setting} you announced subtypes {announced:.0%} of the time."
# With a fixed seed, the same 39 references serve every data set, and their luck never averages out.
_INVENTS = Bound(
    "announced",
    "invents_subtypes",
    f"{_EVIDENCE} There are none, so that should happen about 5% of the time at most.",
    at_most=0.25,
    promised=0.05,
    usual_causes="The usual causes are references that are rounder than the data, references that "
    "are not cut afresh, and a t-test between the two halves.",
)
_SPREADS_OUT = Bound(
    "middling",
    "not_a_p_value",
    "On {setting}, only {middling:.0%} of your p-values lay between 0.1 and 0.9. When the null "
    "hypothesis is true, about 80% should.",
    at_least=0.5,
    usual_causes="The usual causes are references that are all the same, and references that are "
    "not normal or not as long as the data.",
)
_MISSES = Bound(
    "announced",
    "misses_subtypes",
    f"{_EVIDENCE} These subtypes are real and easy to find.",
    at_least=0.6,
    usual_causes="The usual causes are references that keep the groups, too few references to "
    "reach 0.05, and counting the references that do worse instead of at least as well.",
)
_LONG, _TWO = Subtypes(stretch=15, gap=0), Subtypes(gap=5)


def _many_values(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    p_values = sorted({require_number(call(_LONG.sample(N_ROWS, rng).X)) for _ in range(24)})
    if len(p_values) != 2 or p_values[0] > 0.05 or p_values[1] < 0.95:
        return None
    evidence = (
        f"On 24 single clouds, your p-value was always {p_values[0]:.3f} or {p_values[1]:.3f}."
    )
    return Finding(evidence, "one_reference", _ONE_REFERENCE)


EXERCISE = Repair(
    points=4,
    settings=[
        _patients("one long, tilted cloud", _LONG, _INVENTS, _SPREADS_OUT),
        _patients("one cloud that is long in one measurement", _LONG, _INVENTS, upright=True),
        _patients("one slightly long cloud", Subtypes(stretch=2, gap=0), _INVENTS),
        _patients("one round cloud", Subtypes(gap=0), _INVENTS),
        _patients("two separate groups", _TWO, _MISSES),
        _patients("two groups that differ in one measurement", _TWO, _MISSES, upright=True),
        *(_shaped(power) for power in (1.4, 1, 0.92, 0.68, 0.2)),
        *(_shaped(power, upright=True) for power in (1.4, 0.2)),
        *(_shaped(power, length=2) for power in (1.8, 1)),
        _shaped(0.2, length=1.5),
    ],
    measure=_announcement,
    signature=_low_or_high,
    summary=_EVIDENCE,
    probes=[
        Probe("two groups that lie very far apart", _obvious_groups),
        Probe("one long, tilted cloud", _many_values),
    ],
    references=[_normal],
    mistakes=[
        Mistake(_t_test, too_round.explanation, too_round.name),
        Mistake(_box, independent_columns.explanation, independent_columns.name),
        Mistake(
            lambda X: _shuffled(_upright(X)), keeps_the_groups.explanation, keeps_the_groups.name
        ),
        *(
            Mistake(partial(_one_reference, strength=strength), _ONE_REFERENCE, "one_reference")
            for strength in (0.625, 0.655, 0.7)
        ),
    ],
    hints=[
        "Picture one long, tilted cloud. What shape has it after each column is shuffled?",
        "The references should have no groups, but be as long and as tilted as the data.",
        "Draw each one with `rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), size=len(X))`.",
    ],
)

# %% tags=["answers"]
import numpy as np
from scipy.stats import norm


def cut(tables):
    """The exercise's `split_strength`, for a stack of tables at once."""
    centred = tables - tables.mean(axis=1, keepdims=True)
    side = centred @ np.linalg.eigh(centred.swapaxes(1, 2) @ centred)[1][..., -1:] > 0
    share = side.mean(axis=(1, 2))
    between = np.sum(np.sum(side * centred, axis=1) ** 2, axis=1) / (share * (1 - share))
    return between / side.shape[1] / np.sum(centred**2, axis=(1, 2))


def counted(strengths, own):
    return (1 + np.sum(strengths >= own)) / (1 + len(strengths))


def against(name, draw, n_references=39, p_value=counted):
    def test(X):
        rng = np.random.default_rng(int(abs(X[0, 0]) * 1e6))
        return p_value(cut(draw(X, n_references, rng)), cut(X[None])[0])

    test.__name__ = name
    return test


def bell(X, n, rng):
    return rng.multivariate_normal(X.mean(axis=0), np.cov(X.T), (n, len(X)))


def upright_bell(X, n, rng):
    return rng.normal(size=(n, *X.shape)) * np.sqrt(np.linalg.eigvalsh(np.cov(X.T)))


RIGHT = [
    against("plain_share", bell, 40, lambda s, own: np.mean(s >= own)),
    against("upright_references", upright_bell, 59),
    against("normal_curve", bell, 50, lambda s, own: norm.sf(own, s.mean(), s.std())),
]
CAUGHT = {
    "too_few_references": [against("nine_references", bell, 9)],
}
