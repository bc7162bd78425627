# %% [markdown]
# ## A hundred votes to correct a judge
#
# You can afford a judge on 1,500 questions, and people on 100 of them, drawn at random. Write `judge_audited_win_rate(judge, people)`, which estimates the win rate that people would give the new system on all 1,500.
#
# `judge` holds 1 where the new answer won in both orders, 0 where it lost in both, and 0.5 where the verdict flipped. `people` holds 1 for a vote for the new answer, 0 for the old, and -1 where nobody voted. The judge mostly agrees with people, but is biased one way by an unknown amount.
#
# Over many simulated data sets, your estimates must be right on average, and their average distance from the truth must be at most 0.027. The 100 votes alone are too noisy for that.
#
# For example, if the judge averages 0.60 overall, and on the audited questions the judge averages 0.63 and people 0.55, a good estimate is 0.52.


# %%
def judge_audited_win_rate(judge, people):
    ### BEGIN SOLUTION
    audited = people != -1
    return judge.mean() + np.mean(people[audited] - judge[audited])
    ### END SOLUTION


# %% [markdown] tags=["solution"]
# This is prediction-powered inference. The audit has only to measure the judge's bias. When judge and people mostly agree, their difference varies less than the votes do, so 100 questions go further. The lesson took the judge's mean over the unaudited questions only, which keeps the interval simple, and either version passes here. At work, `ppi_py.ppi_mean_pointestimate` gives the estimate and `ppi_py.ppi_mean_ci` its interval. Weighting people's win rate in each of the judge's three groups by the group's size, as in lesson 19, works too.

# %% tags=["check"]
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evaltutor.checks import (
    Array,
    Bound,
    Estimate,
    Finding,
    Mistake,
    Probe,
    Setting,
    Trial,
    require_number,
    score_measures,
)
from evaltutor.worlds import JudgedAnswers


def _audited(rng: np.random.Generator, lean: float) -> Trial:
    world = JudgedAnswers(rng.uniform(0.3, 0.7), 0.2, 0, lean * rng.uniform(0.15, 0.3), 0.1)
    rows = world.sample(1500, rng)
    people = np.full(1500, -1)
    audited = rng.choice(1500, 100, replace=False)
    people[audited] = rows.y[audited]
    return Trial((rows.X.mean(axis=1), people), float(rows.y.mean()))


def _exact_miniature(call: Callable[..., Any], rng: np.random.Generator) -> Finding | None:
    """With no luck in the audit, sound methods agree, so a faint bias shows."""
    judge = np.tile(np.repeat([1, 1, 0.5, 0.5, 0, 0], [44, 22, 3, 9, 3, 19]), 15)
    people = np.repeat([1, 0, 1, 0, 1, 0, -1], [44, 22, 3, 9, 3, 19, 1400])
    orders = [rng.permutation(1500) for _ in range(12)]  # evens out a method's own luck
    reported = np.mean([require_number(call(judge[each], people[each])) for each in orders])
    if abs(reported - 0.5) <= 0.012:
        return None
    return Finding(
        "The check built an audit that is an exact miniature of all 1,500 questions. The judge "
        f"averages 0.72 on both, and the audit's votes average 0.50, but you reported {reported:.3f}.",
        "misses_exact_audit",
        usual_causes="The usual causes are correcting only part of the bias, correcting some "
        "questions twice, or treating the flipped verdicts differently inside and outside the audit.",
    )


def _corrected(judge: Array, people: Array, times: float = 1) -> float:
    return float(judge.mean() + times * np.mean((people - judge)[people >= 0]))


def _by_verdict(
    judge: Array,
    people: Array,
    verdicts: tuple[float, ...] = (0, 0.5, 1),
    weigh: Callable[[Array], float] = np.sum,
) -> float:
    """People's win rate under each of the judge's verdicts, averaged by the verdicts' weights."""
    groups = [judge == each for each in verdicts if np.any(people[judge == each] >= 0)]
    rates = [people[group & (people >= 0)].mean() for group in groups]
    return float(np.average(rates, weights=[weigh(group) for group in groups]))


def _by_ratio(judge: Array, people: Array, power: int = 1) -> float:
    return float(judge.mean() * (people[people >= 0].sum() / judge[people >= 0].sum()) ** power)


def _patched(judge: Array, people: Array) -> float:
    return float(np.where(people >= 0, people, judge).mean())


def _gap(judge: Array, people: Array) -> float:
    return float(np.mean((people - judge)[people >= 0]))


_LIKE = "Your results are what one gets by "
_SLIPS: list[tuple[str, str, list[Callable[..., float]]]] = [
    (
        "trusts_the_judge",
        _LIKE
        + "averaging the judge's verdicts, bias and all. Measure the bias on the audited questions, and take it off.",
        [partial(_corrected, times=0)],
    ),
    (
        "corrects_only_the_audit",
        _LIKE
        + "letting the 100 votes count only for their own questions. The judge is just as biased on the other 1,400. Apply the audit's average correction to all of them.",
        [_patched, lambda j, p: np.append(j, p[p >= 0]).mean()],
    ),
    (
        "people_alone",
        _LIKE
        + "using the 100 votes alone, which is unbiased but noisy. If you did use the judge, it has cancelled out. Measure its bias on the audited questions only, and take that off its mean over all 1,500.",
        [lambda j, p: p[p >= 0].mean()],
    ),
    (
        "correction_reversed",
        _LIKE
        + "correcting in the wrong direction, which doubles the bias. Where the judge is above people on the audit, the estimate must go down.",
        [partial(_corrected, times=-1), partial(_by_ratio, power=-1)],
    ),
    (
        "partial_correction",
        _LIKE
        + "giving some of the weight to the uncorrected judge. That share of its bias stays in. Take off the whole gap that the audit shows.",
        [
            *(partial(_corrected, times=each) for each in (0.5, 0.7, 0.8)),
            lambda j, p: (j.mean() + p[p >= 0].mean()) / 2,
        ],
    ),
    (
        "audit_left_uncorrected",
        _LIKE
        + "correcting only the 1,400 unaudited questions and keeping the judge's verdicts on the rest. A little of the bias stays in. Correct all 1,500, or use people's votes where you have them.",
        [partial(_corrected, times=14 / 15)],
    ),
    (
        "corrects_audit_twice",
        _LIKE
        + "putting people's votes in place of the audited verdicts, and then correcting all 1,500. The audited questions are corrected twice. Add the correction to the judge's own mean.",
        [lambda j, p: _patched(j, p) + _gap(j, p)],
    ),
    (
        "assumes_the_direction",
        _LIKE
        + "always correcting in one direction. The judge may favour either system, so keep the sign of the gap between people and the judge.",
        [
            lambda j, p: j.mean() - abs(_gap(j, p)),
            lambda j, p: j.mean() + min(_gap(j, p), 0),
            lambda j, p: j.mean() - np.abs(p - j)[p >= 0].mean(),
        ],
    ),
    (
        "fixed_correction",
        _LIKE
        + "taking a fixed amount off the judge's mean. The bias differs from one judge to the next, so measure it on the audit.",
        [lambda j, p: j.mean() - 0.08],
    ),
    (
        "unaudited_taken_for_votes",
        _LIKE
        + "counting the -1 entries as votes. They mean that nobody voted. Compare people with the judge only where `people != -1`.",
        [lambda j, p: p.mean(), lambda j, p: np.mean(p == 1), lambda j, p: np.mean(p != 0)],
    ),
    (
        "drops_votes_for_old",
        _LIKE
        + "keeping only the votes for the new answer. A 0 is a vote too, so the audit is `people >= 0`.",
        [lambda j, p: _corrected(j, np.where(p == 1, 1, -1))],
    ),
    (
        "drops_flips",
        _LIKE
        + "leaving out the flipped verdicts, in the audit or everywhere. Those are the close questions, where much of the bias lies. Keep them, at 0.5, and compare them with people's votes too.",
        [
            lambda j, p: _corrected(j, np.where(j == 0.5, -1, p)),
            lambda j, p: _corrected(j[j != 0.5], p[j != 0.5]),
            lambda j, p: j[j != 0.5].mean() + _gap(j, p),
            partial(_by_verdict, verdicts=(0, 1)),
            lambda j, p: _by_verdict(j, np.where((j == 0.5) & (p >= 0), 0.5, p)),
        ],
    ),
    (
        "rounds_flips",
        _LIKE
        + "rounding the flipped verdicts to 0 or 1 in one average and not in the other. The correction then belongs to a different judge. Keep them at 0.5 in both.",
        [
            lambda j, p: j.mean() + _gap(np.floor(j), p),
            lambda j, p: j.mean() + _gap(np.ceil(j), p),
            lambda j, p: np.floor(j).mean() + _gap(j, p),
            lambda j, p: np.ceil(j).mean() + _gap(j, p),
        ],
    ),
    (
        "verdicts_weighted_equally",
        _LIKE
        + "giving the judge's three verdicts equal weight. Weight people's win rate under each verdict by that verdict's share of all 1,500 questions.",
        [partial(_by_verdict, weigh=lambda _: 1)],
    ),
]

_EVIDENCE = "On {setting} you reported {reported:.3f} on average. The truth is {truth:.3f}."
_CAUSES = (
    "The usual causes are trusting the judge outside the audit, correcting it in the wrong "
    "direction or by a fixed amount, or counting the -1 entries as votes."
)
_BOUNDS = [
    Bound("error", "too_high", _EVIDENCE, at_most=0.015, usual_causes=_CAUSES),
    Bound("error", "too_low", _EVIDENCE, at_least=-0.015, usual_causes=_CAUSES),
    Bound(
        "distance",
        "too_noisy",
        "On {setting} you were about right on average, but typically {distance:.4f} from the truth, where 0.027 is allowed.",
        at_most=0.027,
        usual_causes="The usual causes are leaning on the people's votes alone, rounding the flipped verdicts, or an answer that hardly depends on the data.",
    ),
]

EXERCISE = Estimate(
    points=4,
    measure=score_measures,
    summary=_EVIDENCE,
    settings=[
        Setting(
            "data sets whose judge favours the new system",
            lambda rng: _audited(rng, 1),
            500,
            _BOUNDS,
            n_compared=12,
        ),
        Setting(
            "data sets whose judge favours the old system",
            lambda rng: _audited(rng, -1),
            500,
            _BOUNDS,
            n_compared=12,
        ),
    ],
    probes=[Probe("an audit that is an exact miniature of all the questions", _exact_miniature)],
    references=[_corrected, _by_verdict, _by_ratio],
    mistakes=[Mistake(each, why, name) for name, why, versions in _SLIPS for each in versions],
    hints=[
        "The judge's average is precise but biased. What can the audited questions tell you about that?",
        "On the audited questions, find how far people are from the judge on average.",
        "With `seen = people != -1`, add `np.mean(people[seen] - judge[seen])` to `judge.mean()`.",
    ],
)

# %% tags=["answers"]
from itertools import cycle

import numpy as np


def by_regression(judge, people):
    return np.polyval(np.polyfit(judge[people >= 0], people[people >= 0], 1), judge.mean())


def as_in_the_lesson(judge, people):
    audited = people >= 0
    return judge[~audited].mean() + np.mean(people[audited] - judge[audited])


def smoothed_by_verdict(judge, people):
    def rate(value):
        votes = people[(judge == value) & (people >= 0)]
        return (votes.sum() + 0.5) / (len(votes) + 1)

    return sum(np.mean(judge == value) * rate(value) for value in (0, 0.5, 1))


ERRORS = cycle([-0.05, 0.05])


def noisy(*data):
    return by_regression(*data) + next(ERRORS)


RIGHT = [by_regression, as_in_the_lesson, smoothed_by_verdict]
CAUGHT = {"too_noisy": [noisy]}
