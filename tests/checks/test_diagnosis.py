"""How a check by simulation names a mistake, shows its progress, and tells slow from stuck."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from evaltutor.checks import (
    EVIDENCE,
    Bound,
    Estimate,
    Finding,
    Mistake,
    Probe,
    Setting,
    Trial,
    pace,
    score_measures,
    waiting,
)
from evaltutor.checks.answer import Answer, local_answer


def skewed_sample(rng):
    mean = rng.uniform(1, 2)
    return Trial((rng.exponential(mean, 200),), mean)


def uses_the_last_row(call, rng):
    if call(np.append(np.zeros(199), 200)) < 0.5:
        return Finding("The last row changed nothing.", "skips_a_row", "Use every row.")
    return None


CLOSE = Bound("error", "off", EVIDENCE, -0.08, 0.08, usual_causes="The usual causes are many.")
MEAN = Estimate(
    name="mean",
    points=1,
    settings=[Setting("samples", skewed_sample, 200, [CLOSE])],
    measure=score_measures,
    probes=[Probe("a sample with one large value", uses_the_last_row)],
    references=[np.mean],
    mistakes=[
        Mistake(np.median, "That is the median."),
        Mistake(np.max, "That is an extreme.", "extreme"),
        Mistake(lambda x: np.sort(x)[-2], "That is an extreme.", "extreme"),
    ],
)


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        (lambda x: sum(x) / len(x), None, "held up"),
        (lambda x: np.sort(x)[100], "median", "That is the median."),
        (lambda x: 0.99 * x.max(), "extreme", "That is an extreme."),
        (lambda x: x[:-1].mean(), "skips_a_row", "Use every row."),
        (lambda x: 0.85 * x.mean(), "off", "The usual causes"),
        (lambda x: -x.mean() if x.min() else 1, "off", "The usual causes"),
        (lambda x: 1.5, "constant", "for every data set"),
    ],
)
def test_an_answer_is_told_its_own_mistake_or_none(answer, mistake, words):
    verdict = MEAN.judge(local_answer(answer))
    assert verdict.mistake == mistake and words in verdict.message
    assert ("usual causes" in verdict.message) == (mistake == "off")


@pytest.mark.parametrize(("compare_average", "mistake"), [(False, "off"), (True, "median")])
def test_a_noisy_answer_is_matched_by_its_average(compare_average, mistake):
    setting = replace(MEAN.settings[0], n_compared=200, compare_average=compare_average)
    noisy_median = local_answer(lambda x: np.median(x) + (0.6 if x[0] < x[1] else -0.6))
    assert replace(MEAN, settings=[setting], probes=[]).judge(noisy_median).mistake == mistake


@pytest.mark.parametrize(("value", "mistake"), [(0, "centred"), (1.5, "constant")])
def test_a_constant_that_comes_from_a_known_mistake_is_explained(value, mistake):
    exercise = replace(MEAN, constants=[(0, Finding("Always 0.", "centred", "Do not centre."))])
    assert exercise.judge(local_answer(lambda x: value)).mistake == mistake


def test_the_message_counts_the_data_sets_that_were_tried():
    answer = Mock(side_effect=np.mean)
    message = MEAN.judge(local_answer(lambda x: answer(x))).message
    assert f"On {answer.call_count - 1} samples" in message and answer.call_count < 200


def test_progress_is_one_output_that_the_verdict_replaces(monkeypatch):
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    monkeypatch.setattr(waiting, "SECONDS_A_FRAME", 0)
    output = waiting.Waiting(display := Mock())
    MEAN.judge(output.watch("mean", local_answer(lambda x: x.mean())))
    output.show("the verdict")
    frames = [str(call.args[0]) for call in display.return_value.update.call_args_list]
    assert display.call_count == 1 and frames[-1] == "the verdict"
    assert "Checking mean. Your function is on number 5 of the samples." in frames


@pytest.mark.parametrize(
    ("finished", "cut_short", "advice"),
    [([2, 3, 2], 1, pace.SLOW), ([0.01, 0.01], 30, pace.STUCK), ([], 30, pace.STUCK)],
)
def test_a_slow_answer_is_not_taken_for_an_endless_loop(monkeypatch, finished, cut_short, advice):
    clock = [0]
    monkeypatch.setattr(pace, "monotonic", lambda: clock[0])

    def call(seconds, is_stopped):
        clock[0] += seconds
        if is_stopped:
            raise TimeoutError

    record = pace.Pace()
    watched = record.watch(Answer(call)).call
    for seconds in finished:
        watched(seconds, False)
    with pytest.raises(TimeoutError):
        watched(cut_short, True)
    assert record.advice == advice
