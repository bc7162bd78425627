# %% [markdown]
# ## An interval for this week's faithfulness
#
# Every week, a judge passes or fails a random sample of your system's answers. Write `rag_faithfulness_interval(passed, audit_passed, audit_faithful)`, which returns a 95% confidence interval `(low, high)` for the system's true faithfulness this week.
#
# `passed` holds this week's verdicts, with 1 for a pass and 0 for a fail. The other two arrays describe an audit of an earlier version, whose faithfulness was different. `audit_passed` holds the judge's verdicts, and `audit_faithful` the trusted labels, with 1 for a faithful answer. The judge's recall and specificity have not changed since. Either the audit or this week's sample may be the smaller one.
#
# The check runs many simulated weeks. Your intervals must be centred near the truth on average, and hold it about 95% of the time. Their average width may be at most 1.3 times the width needed for 95% coverage. If you use the bootstrap, take 1,000 resamples.
#
# For example, suppose that the judge passes 70% of 4,000 answers. In the audit it passed 135 of 150 faithful answers and 30 of 100 hallucinated ones. A good interval is about `(0.59, 0.74)`.


# %%
def rag_faithfulness_interval(passed, audit_passed, audit_faithful):
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)

    def resampled_means(values):
        return rng.binomial(len(values), values.mean(), size=1000) / len(values)

    pass_rates = resampled_means(passed)
    recalls = resampled_means(audit_passed[audit_faithful == 1])
    false_positive_rates = resampled_means(audit_passed[audit_faithful == 0])
    corrected = (pass_rates - false_positive_rates) / (recalls - false_positive_rates)
    return np.quantile(np.clip(corrected, 0, 1), [0.025, 0.975])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# The Rogan-Gladen correction rests on three estimated shares, so all three are resampled. Whichever comes from the fewest rows tends to set the width. Prediction-powered inference does not apply, because the audit is not a sample of this week's answers. At work you can also pass the three arrays of verdicts to `scipy.stats.bootstrap`, which resamples each of them separately.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    COVERAGE,
    WIDTHS,
    Array,
    Bound,
    Estimate,
    Mistake,
    Setting,
    Trial,
    interval_measures,
)
from evaltutor.worlds import HelpDesk

Interval = tuple[float, float]


def _around(centre: float, margin: float) -> Interval:
    return centre - margin, centre + margin


def _rogan_gladen(rate: float, recall: float, false_pass: float) -> float:
    return (rate - false_pass) / (recall - false_pass)


def _interval(
    passed: Array,
    audit_passed: Array,
    faithful: Array,
    z: float = 1.96,
    correct: Callable[[float, float, float], float] = _rogan_gladen,
    sizes: Callable[[Array], Any] = lambda sizes: sizes,
    combine: Callable[[Array], float] | None = None,
    counted: tuple[int, int, int] = (1, 1, 1),
    is_scaled: bool = True,
    is_weighted: bool = True,
) -> Interval:
    """The delta method, on the pass rate, the recall and the false positive rate."""
    samples = passed, audit_passed[faithful == 1], audit_passed[faithful == 0]
    shares = np.array([each.mean() for each in samples])
    errors = np.sqrt(shares * (1 - shares) / sizes(np.array([len(each) for each in samples])))
    centre, gap = correct(*shares), shares[1] - shares[2]
    slopes = np.array([correct(*(shares + step)) - centre for step in 1e-6 * np.eye(3)]) / 1e-6
    parts = errors * counted * (abs(slopes) if is_weighted else 1 / gap) * (1 if is_scaled else gap)
    return _around(centre, z * (combine(parts) if combine else float(np.linalg.norm(parts))))


def _week(rng: np.random.Generator, n_judged: int, n_audited: int, has_improved: bool) -> Trial:
    recall, specificity = rng.uniform(0.8, 0.92), rng.uniform(0.65, 0.8)
    judge = {"judge_recall": recall, "judge_specificity": specificity}
    worse = HelpDesk(reading=rng.uniform(0.3, 0.45), **judge)
    better = HelpDesk(reading=rng.uniform(0.75, 0.9), **judge)
    earlier, now = (worse, better) if has_improved else (better, worse)
    audit, judged = earlier.sample(n_audited, rng), now.sample(n_judged, rng)
    arguments = judged.X[:, 0], audit.X[:, 0], audit.y
    low, high = _interval(*arguments)
    return Trial(arguments, (now.true_faithfulness(), high - low))


def _measures(returned: object, hidden: tuple[float, float]) -> dict[str, float]:
    truth, needed = hidden
    measures = interval_measures(returned, truth)
    centre = float(np.mean(np.asarray(returned, dtype=float)))
    return measures | {
        "needed": needed,
        "times_needed": measures["width"] / needed,
        "centre": centre,
        "error": centre - truth,
    }


def _signature(returned: object, hidden: tuple[float, float]) -> list[float]:
    measures = _measures(returned, hidden)
    # A bootstrap shifts the centre a little, and wrong centres lie far off, so it counts for less.
    return [0.4 * measures["error"] / measures["needed"], measures["times_needed"]]


def _adds_audits_bias(passed: Array, audit_passed: Array, faithful: Array) -> Interval:
    gaps = faithful - audit_passed
    variance = passed.var() / len(passed) + gaps.var() / len(gaps)
    return _around(passed.mean() + gaps.mean(), 1.96 * np.sqrt(variance))


def _share_of(values: Array) -> Interval:
    return _around(values.mean(), 1.96 * values.std() / np.sqrt(len(values)))


def _by_precision(passed: Array, audit_passed: Array, faithful: Array) -> Interval:
    return _interval(passed, faithful, audit_passed, correct=lambda p, a, b: p * a + (1 - p) * b)


_LIKE = "Your results are what one gets by "
_FORMULA = "The corrected rate is `(pass_rate + specificity - 1) / (recall + specificity - 1)`."
_ALL_THREE = "Resample the pass rate, the recall and the specificity, each from its own rows."
_SLIPS: list[tuple[str, str, list[Callable[..., Interval]]]] = [
    (
        "uncorrected",
        "Your intervals are centred on the judge's pass rate, which includes its mistakes. "
        + _FORMULA,
        [lambda passed, *_: _share_of(passed)],
    ),
    (
        "audit_alone",
        "Your intervals describe the audited version, whose faithfulness was different. Take only the recall and the specificity from the audit, and use them to correct this week's pass rate.",
        [lambda _, __, faithful: _share_of(faithful)],
    ),
    (
        "carries_over_bias",
        _LIKE
        + "carrying the audit's overall bias over to this week, as prediction-powered inference does. That bias changes with the faithfulness, and only the recall and the specificity stay the same. "
        + _FORMULA,
        [
            _adds_audits_bias,
            lambda passed, judged, faithful: _share_of(passed * faithful.mean() / judged.mean()),
        ],
    ),
    (
        "carries_over_precision",
        _LIKE
        + "using the share of the audit's passes and fails that were faithful. Those shares change with the faithfulness. Split the audit by its trusted labels, to get the recall and the specificity, which do not.",
        [_by_precision, lambda passed, judged, faithful: _interval(passed, faithful, judged)],
    ),
    (
        "recall_and_specificity_swapped",
        _LIKE
        + "swapping the recall and the specificity. The recall is the share of faithful answers that pass, and the specificity is the share of the others that fail. "
        + _FORMULA,
        [partial(_interval, correct=lambda p, r, f: _rogan_gladen(p, 1 - f, 1 - r))],
    ),
    (
        "one_kind_of_error",
        _LIKE + "correcting for only one of the judge's two kinds of mistake. " + _FORMULA,
        [
            partial(_interval, correct=lambda p, r, f: p / r),
            partial(_interval, correct=lambda p, r, f: (p - f) / (1 - f)),
        ],
    ),
    (
        "correction_not_divided",
        _LIKE + "taking off the false passes without the right division afterwards. " + _FORMULA,
        [
            partial(_interval, correct=lambda p, r, f: p - f),
            partial(_interval, correct=lambda p, r, f: (p - f) / r),
        ],
    ),
    (
        "judge_taken_as_known",
        _LIKE
        + "treating the recall and the specificity as exact. They are estimates, and a small audit leaves them uncertain. "
        + _ALL_THREE,
        [partial(_interval, counted=(1, 0, 0))],
    ),
    (
        "pass_rate_taken_as_known",
        _LIKE
        + "treating this week's pass rate as exact. It comes from a sample, which may be the smaller one. "
        + _ALL_THREE,
        [partial(_interval, counted=(0, 1, 1))],
    ),
    (
        "recall_taken_as_known",
        _LIKE + "treating the recall as exact, though it is an estimate too. " + _ALL_THREE,
        [partial(_interval, counted=(1, 0, 1))],
    ),
    (
        "specificity_taken_as_known",
        _LIKE + "treating the specificity as exact, though it is an estimate too. " + _ALL_THREE,
        [partial(_interval, counted=(1, 1, 0))],
    ),
    (
        "whole_audit_as_size",
        _LIKE
        + "using the size of the whole audit for both the recall and the specificity. Each rests on only part of it: the faithful answers, or the others. Use those two counts.",
        [partial(_interval, sizes=lambda n: np.array([n[0], n[1] + n[2], n[1] + n[2]]))],
    ),
    (
        "one_size_for_both",
        _LIKE
        + "giving the audit and this week's sample the same size. The luck in a share depends on how many rows it really has, so keep each sample at its own size.",
        [
            partial(_interval, sizes=lambda n: n * [(n[1] + n[2]) / n[0], 1, 1]),
            partial(_interval, sizes=lambda n: n[0] * n / [n[0], n[1] + n[2], n[1] + n[2]]),
            partial(_interval, sizes=lambda n: n[0]),
            partial(
                _interval,
                sizes=lambda n: min(n[0], n[1] + n[2]) * n / [n[0], n[1] + n[2], n[1] + n[2]],
            ),
        ],
    ),
    (
        "margin_not_corrected",
        _LIKE
        + "correcting the centre and not the margin. The correction divides by `recall + specificity - 1`, which stretches the errors too. Divide the margin by it, or correct each resample.",
        [
            partial(_interval, is_scaled=False),
            partial(_interval, is_scaled=False, counted=(1, 0, 0)),
        ],
    ),
    (
        "errors_not_weighted",
        _LIKE
        + "counting the errors of the recall and the specificity in full. The first acts only on the faithful answers, and the second on the rest. Multiply each standard error by that share, or correct each resample.",
        [partial(_interval, is_weighted=False)],
    ),
    (
        "level_too_low",
        "Your intervals are too narrow by the same factor on all kinds of week, as when the level is below 95%. Leave 2.5% out at each end: take the quantiles 0.025 and 0.975, or 1.96 standard errors.",
        [partial(_interval, z=z) for z in (1.645, 1.28, 1)],
    ),
    (
        "level_too_high",
        "Your intervals are as wide as 99% intervals. For 95%, take the quantiles 0.025 and 0.975, or 1.96 standard errors.",
        [partial(_interval, z=2.576)],
    ),
    (
        "worst_ends",
        _LIKE
        + "adding up three separate margins, or combining their worst ends. All three estimates are seldom that unlucky at once. Add the variances, or resample all three together.",
        [partial(_interval, combine=np.sum)],
    ),
    (
        "error_of_the_resamples_mean",
        "Your intervals have almost no width, as when the spread of the resamples is divided by the square root of their number. That spread is already the standard error. Take the resamples' quantiles 0.025 and 0.975.",
        [partial(_interval, z=1.96 / np.sqrt(1000))],
    ),
]

_NARROW = (
    "The usual causes are a level below 95%, or leaving out the luck in the pass rate, the recall "
    "or the specificity."
)
_BOUNDS = [
    Bound(
        "error",
        "off_centre",
        "On {setting}, your intervals were centred on {centre:.2f} on average. The truth is {truth:.2f}.",
        at_least=-0.05,
        at_most=0.05,
        usual_causes="The usual causes are a slip in the Rogan-Gladen formula, mixing up the specificity and the false positive rate, or resampling the audit's verdicts apart from their labels.",
    ),
    Bound("times_needed", "too_narrow", WIDTHS, at_least=0.9, usual_causes=_NARROW),
    Bound(
        "times_needed",
        "too_wide",
        WIDTHS + "Yours were {times_needed:.2f} times as wide, and 1.3 is allowed.",
        at_most=1.3,
        usual_causes="The usual causes are a level above 95%, resamples smaller than the samples, or adding margins where variances should be added.",
    ),
    Bound(
        "coverage",
        "covers_too_rarely",
        COVERAGE,
        at_least=0.87,
        promised=0.95,
        usual_causes="The usual causes are a centre that is a little off, or one that uses only some of the rows.",
    ),
]


def _weeks(n_judged: int, n_audited: int, has_improved: bool, is_marked: bool = True) -> Setting:
    """Mistakes are told apart on large samples, where a bootstrap and a formula agree closely."""
    return Setting(
        f"weeks with {n_judged:,} verdicts and an audit of {n_audited:,}",
        lambda rng: _week(rng, n_judged, n_audited, has_improved),
        300,
        _BOUNDS if is_marked else [],
        n_compared=0 if is_marked else 6,
    )


EXERCISE = Estimate(
    points=5,
    measure=_measures,
    signature=_signature,
    summary=COVERAGE,
    settings=[
        _weeks(3000, 300, has_improved=False),
        _weeks(200, 3000, has_improved=True),
        _weeks(1500, 500, has_improved=True),
        _weeks(5000, 1500, has_improved=False, is_marked=False),
        _weeks(5000, 1500, has_improved=True, is_marked=False),
        _weeks(150, 6000, has_improved=True, is_marked=False),
    ],
    references=[_interval],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "Which three shares go into the corrected rate? Which of them would differ in another sample?",
        "Resample this week's verdicts, the audit's faithful answers and its hallucinated ones. Apply the Rogan-Gladen correction to each resample.",
        "`rng.binomial(len(values), values.mean(), size=1000) / len(values)` gives 1,000 resampled means. Make three such arrays, correct, and take the quantiles 0.025 and 0.975.",
    ],
)

# %% tags=["answers"]
import numpy as np

from evaltutor.stats import wilson_interval


def three_samples(passed, audit_passed, faithful):
    return passed, audit_passed[faithful == 1], audit_passed[faithful == 0]


def corrected(rate, high, low):
    return (rate - low) / (high - low)


def resamples_whole_audit(passed, audit_passed, faithful, ends=(2.5, 97.5)):
    rng = np.random.default_rng(1)
    cells = [np.mean(2 * faithful + audit_passed == cell) for cell in range(4)]
    tn, fp, fn, tp = rng.multinomial(len(faithful), cells, 1000).T
    rates = rng.binomial(len(passed), passed.mean(), 1000) / len(passed)
    return np.percentile(corrected(rates, tp / (tp + fn), fp / (fp + tn)), ends)


def by_beta(*data):
    rng = np.random.default_rng(2)
    shares = (rng.beta(1 + s.sum(), 1 + len(s) - s.sum(), 1000) for s in three_samples(*data))
    return np.percentile(corrected(*shares), [2.5, 97.5])


def worst_ends(*data):
    rate, high, low = (wilson_interval(each.sum(), len(each)) for each in three_samples(*data))
    return corrected(rate[0], high[1], low[1]), corrected(rate[1], high[0], low[0])


RIGHT = [resamples_whole_audit, by_beta]
CAUGHT = {
    "level_too_low": [lambda *data: resamples_whole_audit(*data, ends=(5, 95))],
    "worst_ends": [worst_ends],
}
