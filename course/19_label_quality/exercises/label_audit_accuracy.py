# %% [markdown]
# ## Make the audit count
#
# An expert has relabelled a few hundred of your 4,000 test rows, and a colleague has written those labels over the old ones and measured accuracy again. Mend `label_audit_accuracy(labels, y_pred, expert)`, so that it returns an honest estimate of the model's accuracy against the *truth*, over all the rows.
#
# `labels` and `y_pred` hold 0 or 1. `expert` holds the true class on reviewed rows, and -1 on the others. The audit used stratified sampling. The expert got a random sample of the disputed rows, where the label and the prediction differ, and a separate random sample of the rows where they match. Each sample has at least 100 rows, and the two sizes vary. You do not know how the wrong labels came about.
#
# The check runs many simulated data sets. Your estimates must be right on average, and close to each data set's own true accuracy.
#
# For example, suppose that label and prediction match on 80% of rows. If the model is truly right on 90% of the reviewed matches and on 25% of the other reviewed rows, a good estimate is 0.77.


# %% tags=["starter"]
def label_audit_accuracy(labels, y_pred, expert):
    patched = np.where(expert == -1, labels, expert)
    return np.mean(y_pred == patched)


# %% tags=["solution"]
def label_audit_accuracy(labels, y_pred, expert):
    estimate = 0
    for stratum in (labels == y_pred, labels != y_pred):
        reviewed = stratum & (expert != -1)
        estimate += stratum.mean() * np.mean(y_pred[reviewed] == expert[reviewed])
    return estimate


# %% [markdown] tags=["solution"]
# Patching mends a few hundred labels and trusts all the rest. A reviewed row should also speak for the unreviewed rows of its stratum. Pooling the reviewed rows is no better, since disputed rows are far more common among them than in the test set. At work, pass the reviewed rows to `accuracy_score`, with each one's `sample_weight` set to its stratum's size divided by the number reviewed in that stratum.

# %% tags=["check"]
import numpy as np

from evaltutor.checks import Array, Bound, Mistake, Repair, Setting, Trial, mistake, score_measures
from evaltutor.worlds import NoisyLabels

N_ROWS = 4000


def _audit(
    truth: Array, labels: Array, y_pred: Array, sizes: Array, rng: np.random.Generator
) -> Trial:
    expert = np.full(N_ROWS, -1)
    for stratum, size in zip((labels == y_pred, labels != y_pred), sizes, strict=True):
        chosen = rng.permutation(np.flatnonzero(stratum))[:size]
        expert[chosen] = truth[chosen]
    return Trial((labels, y_pred, expert), float(np.mean(y_pred == truth)))


def _audited(rng: np.random.Generator, copied: float) -> Trial:
    accuracy = rng.uniform(0.6, 0.85)
    noise = rng.uniform(0.4, 0.6) * (1 - accuracy) if copied else rng.uniform(0.15, 0.25)
    rows = NoisyLabels(noise, copied, accuracy).rows(N_ROWS, rng)
    return _audit(rows.truth, rows.labels, rows.old, rng.integers([250, 100], [450, 200]), rng)


def _mostly_disputes(rng: np.random.Generator) -> Trial:
    """Patching changes many labels here, and the model is much weaker on one class."""
    truth = (rng.random(N_ROWS) < 0.4).astype(int)
    y_pred = truth ^ (rng.random(N_ROWS) < rng.uniform([0.04, 0.3], [0.12, 0.5])[truth])
    labels = truth ^ (rng.random(N_ROWS) < rng.uniform(0.12, 0.18))
    return _audit(truth, labels, y_pred, rng.integers([120, 450], [170, 600]), rng)


def _by_stratum(values: Array, match: Array, seen: Array, share: float | None = None) -> float:
    """The mean of `values` on each stratum's reviewed rows, with the weight `share` on matches."""
    weight = match.mean() if share is None else share
    return float(weight * values[seen & match].mean() + (1 - weight) * values[seen & ~match].mean())


def _stratified(labels: Array, y_pred: Array, expert: Array, share: float | None = None) -> float:
    return _by_stratum(y_pred == expert, labels == y_pred, expert >= 0, share)


def _row_weights(labels: Array, y_pred: Array, expert: Array, power: int) -> float:
    """Each reviewed row weighs its stratum's size to this power, whatever the number reviewed."""
    match, seen = labels == y_pred, expert >= 0
    weights = np.where(match, match.mean(), 1 - match.mean()) ** power
    return float(np.average((y_pred == expert)[seen], weights=weights[seen]))


def _undo_flips(labels: Array, y_pred: Array, rate: float) -> float:
    return float(np.clip((np.mean(labels == y_pred) - rate) / (1 - 2 * rate), 0, 1))


_LIKE = "Your results are what one gets by "
_SHARES = " Weight each stratum by its share of all the rows, going by the original labels."


@mistake(
    _LIKE
    + "writing the expert's labels over the old ones and trusting the rest. Most wrong labels "
    "were never reviewed, so let each reviewed row speak for the unreviewed rows of its stratum."
)
def patches_labels(labels: Array, y_pred: Array, expert: Array) -> float:
    return float(np.mean(y_pred == np.where(expert < 0, labels, expert)))


@mistake(
    _LIKE + "measuring accuracy against the old labels. Some of those are wrong, and only `expert` "
    "can tell you how often the model is truly right."
)
def ignores_expert(labels: Array, y_pred: Array, _: Array) -> float:
    return float(np.mean(y_pred == labels))


@mistake(
    _LIKE + "pooling the reviewed rows. The audit has another mix of matching and disputed rows "
    "than the test set has." + _SHARES
)
def pools_samples(labels: Array, y_pred: Array, expert: Array) -> float:
    return _row_weights(labels, y_pred, expert, 0)


@mistake(
    _LIKE + "taking the model to be right wherever it matches the label. Both can be wrong "
    "together, so use the reviewed matches to measure how often that happens."
)
def trusts_matches(labels: Array, y_pred: Array, expert: Array) -> float:
    return _by_stratum((y_pred == expert) | (y_pred == labels), labels == y_pred, expert >= 0)


@mistake(
    _LIKE + "counting every disputed row as the model's mistake. Often it is the label that is "
    "wrong, so use the reviewed disputes to measure how often."
)
def disputes_are_mistakes(labels: Array, y_pred: Array, expert: Array) -> float:
    return _by_stratum((y_pred == expert) & (y_pred == labels), labels == y_pred, expert >= 0)


@mistake(_LIKE + "using only the reviewed matches, where the model does best." + _SHARES)
def matches_only(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, 1)


@mistake(_LIKE + "using only the reviewed disputes, where the model does worst." + _SHARES)
def disputes_only(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, 0)


@mistake(_LIKE + "giving the two strata equal weight, though one is much larger." + _SHARES)
def equal_strata(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, 0.5)


@mistake(_LIKE + "giving each stratum the other one's weight." + _SHARES)
def swaps_shares(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, np.mean(labels != y_pred))


@mistake(_LIKE + "using the example's 80% of matches for every data set." + _SHARES)
def fixed_shares(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, 0.8)


@mistake(
    _LIKE + "taking the strata's shares from the patched labels. Patching moves rows between the "
    "strata, but the samples were drawn before that." + _SHARES
)
def shares_after_patching(labels: Array, y_pred: Array, expert: Array) -> float:
    return _stratified(labels, y_pred, expert, patches_labels.function(labels, y_pred, expert))


@mistake(
    _LIKE + "weighting each reviewed row by its stratum's size alone. The two samples differ in "
    "size, so divide that weight by the number reviewed in the stratum."
)
def ignores_sample_sizes(labels: Array, y_pred: Array, expert: Array) -> float:
    return _row_weights(labels, y_pred, expert, 1)


@mistake(
    _LIKE + "weighting each reviewed row by its chance of being reviewed. A row from a thinly "
    "sampled stratum stands for more rows, so the weight is one over that chance."
)
def weights_upside_down(labels: Array, y_pred: Array, expert: Array) -> float:
    match, seen = labels == y_pred, expert >= 0
    chances = np.where(match, seen[match].mean(), seen[~match].mean())
    return float(np.average((y_pred == expert)[seen], weights=chances[seen]))


@mistake(
    _LIKE
    + "comparing the predictions with the -1 entries too, so that every unreviewed row counts "
    "as a mistake. Measure each stratum's accuracy on its reviewed rows alone."
)
def unreviewed_are_mistakes(_: Array, y_pred: Array, expert: Array) -> float:
    return float(np.mean(y_pred == expert))


@mistake(
    _LIKE
    + "leaving out the rows where the expert said 0. That is a class like 1, and the reviewed "
    "rows are those with `expert != -1`."
)
def drops_class_zero(labels: Array, y_pred: Array, expert: Array) -> float:
    return _by_stratum(y_pred == expert, labels == y_pred, expert > 0)


@mistake(
    _LIKE + "comparing the expert with the labels, which measures how good the labels are. Compare "
    "the expert with `y_pred`."
)
def scores_the_labels(labels: Array, y_pred: Array, expert: Array) -> float:
    return _by_stratum(labels == expert, labels == y_pred, expert >= 0)


@mistake(
    _LIKE
    + "correcting the old accuracy by the mean change on all reviewed rows together. The audit "
    "has another mix of matching and disputed rows than the test set has." + _SHARES
)
def pools_corrections(labels: Array, y_pred: Array, expert: Array) -> float:
    match, seen = labels == y_pred, expert >= 0
    return float(match.mean() + (y_pred == expert)[seen].mean() - match[seen].mean())


@mistake(
    _LIKE + "estimating one rate of wrong labels and undoing it with a formula. That assumes that "
    "wrong labels have nothing to do with the model's mistakes, which you do not know. Measure the "
    "model against the expert in each stratum instead."
)
def assumes_random_flips(labels: Array, y_pred: Array, expert: Array) -> float:
    return _undo_flips(labels, y_pred, _by_stratum(labels != expert, labels == y_pred, expert >= 0))


def _pooled_flips(labels: Array, y_pred: Array, expert: Array) -> float:
    return _undo_flips(labels, y_pred, np.mean((labels != expert)[expert >= 0]))


_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are trusting labels that were not reviewed, and weighting the two samples by "
    "something other than their strata's shares of all the rows."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.012, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.012, usual_causes=_CAUSES),
    Bound(
        "distance",
        "does_not_follow_truth",
        "On {setting} you were right on average, but typically {distance:.3f} from the truth, "
        "further than this audit need be.",
        at_most=0.035,
        usual_causes="The usual causes are an answer that hardly depends on the data, or using "
        "only a few of the reviewed rows.",
    ),
]

EXERCISE = Repair(
    points=5,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(f"data sets {kind}", draw, 400, _BOUNDS, n_compared=6)
        for kind, draw in {
            "whose labels often copy the model's mistakes": lambda rng: _audited(rng, 0.9),
            "whose labels are wrong at random": lambda rng: _audited(rng, 0),
            "whose audit took mostly disputed rows": _mostly_disputes,
        }.items()
    ],
    references=[_stratified],
    mistakes=[Mistake(_pooled_flips, assumes_random_flips.explanation, assumes_random_flips.name)],
    hints=[
        "After patching, most labels are still unchecked. What does the audit say about those?",
        "Take matching and disputed rows separately. In each, how often was the model truly right?",
        "Multiply each stratum's share of all rows by the accuracy on its reviewed rows, and add.",
    ],
)

# %% tags=["answers"]
import numpy as np


def weighted_rows(labels, y_pred, expert):
    group, seen = (labels == y_pred).astype(int), expert >= 0
    weights = np.bincount(group) / np.bincount(group[seen])
    return np.average((y_pred == expert)[seen], weights=weights[group[seen]])


def four_cells(labels, y_pred, expert):
    cells = [(labels == a) & (y_pred == b) for a in (0, 1) for b in (0, 1)]
    return sum(c.mean() * np.mean((y_pred == expert)[c & (expert >= 0)]) for c in cells)


def smoothed_corrections(labels, y_pred, expert):
    def wrong_labels(group):
        seen = group & (expert >= 0)
        return group.mean() * (np.sum((labels != expert)[seen]) + 1) / (seen.sum() + 2)

    match = labels == y_pred
    return match.mean() - wrong_labels(match) + wrong_labels(~match)


def ten_of_each(labels, y_pred, expert):
    strata = labels == y_pred, labels != y_pred
    return sum(s.mean() * (y_pred == expert)[s & (expert >= 0)][:10].mean() for s in strata)


RIGHT = [weighted_rows, four_cells, smoothed_corrections]
CAUGHT = {"does_not_follow_truth": [ten_of_each]}
