"""`repair` and `estimate` exercises, from both sides, and the margins by which they are fair."""

from dataclasses import replace

import numpy as np
import pytest

from evaltutor.checks.answer import local_answer
from evaltutor.checks.exercise import NotPassed
from evaltutor.checks.statistical import Simulation, Statistical
from tests.course import each_exercise, judge, other_answers, solution, starter
from tools import ROOT

MARGIN = 4
SEEDS = (1, 2, 3)


def caught(exercise):
    by_mistake = other_answers(exercise, "CAUGHT")
    return [(mistake, answer) for mistake, answers in by_mistake.items() for answer in answers]


def known_mistakes(exercise):
    return [(mistake.name, mistake.function) for mistake in exercise.mistakes]


@each_exercise(Statistical)
def test_every_cause_has_a_wrong_answer_that_shows_it(exercise):
    bounds = [bound for setting in exercise.settings for bound in setting.bounds]
    shown = {mistake for mistake, _ in caught(exercise) + known_mistakes(exercise)}
    assert {bound.mistake for bound in bounds if not bound.usual_causes} <= shown
    assert len(other_answers(exercise, "RIGHT")) >= 2
    assert bool(exercise.references) == bool(exercise.mistakes)


@each_exercise(Statistical)
def test_constants_and_nonsense_fail_without_a_crash(exercise):
    for constant in (0, 0.5, (0, 1), (-np.inf, np.inf), np.nan, "text", [[0, 1], None], {"a": 1}):
        assert judge(exercise, lambda *_, c=constant: c).status == "failed"


def remembering(function):
    """The answer, which is not run twice on the same objects."""
    answer, replies = local_answer(function), {}

    def call(*arguments):
        if (key := tuple(map(id, arguments))) not in replies:
            replies[key] = answer.call(*arguments), arguments  # kept, so that no id is reused
        return replies[key][0]

    return replace(answer, call=call)


def nearest_cut(runs, place, setting):
    """The least room at a setting's cuts, in standard errors of one full check, and where."""
    for n_trials in (max(setting.n_trials // 3, 4), setting.n_trials):
        results, rooms = [run.measures(place, n_trials) for run in runs], []
        for bound in setting.bounds:
            values = np.concatenate([result[bound.measure] for result in results])
            with np.errstate(all="ignore"):
                error = np.nan_to_num(values.std(ddof=1)) / np.sqrt(setting.n_trials)
                room = bound.room(values.mean()) / (error + 1e-12)
            cuts = f"[{bound.at_least:g}, {bound.at_most:g}]"
            where = f"{bound.measure} {values.mean():.3f} in {cuts} on {setting.description}"
            rooms.append((room, where))
        if abs(min(rooms)[0]) > 2 * MARGIN:  # a third of the data sets is then enough to be sure
            break
    return min(rooms)


def margin_of(exercise, answer, is_right):
    """Standard errors from the deciding cut, on the answer's own side of it, and where."""
    runs, rooms = [Simulation(exercise, answer.call, seed) for seed in SEEDS], []
    try:
        if not is_right and all(run.probe() for run in runs):
            return np.inf, "found by a probe"
        for place, setting in enumerate(exercise.settings):
            if setting.bounds and (is_right or all(room > -MARGIN for room, _ in rooms)):
                rooms.append(nearest_cut(runs, place, setting))
    except NotPassed:
        return -np.inf if is_right else np.inf, "refused outright"
    room, where = min(rooms)
    return room if is_right else -room, where


@pytest.mark.slow
@each_exercise(Statistical)
def test_margins_on_both_sides(exercise):
    right = [solution(exercise), *exercise.references, *other_answers(exercise, "RIGHT")]
    answers = [("passed", answer) for answer in right]
    answers += caught(exercise) + known_mistakes(exercise)
    if exercise.kind == "repair":
        answers.append((judge(exercise, starter(exercise)).mistake, starter(exercise)))
    lines, faults = [f"{exercise.name}: standard errors from the nearest cut"], []
    for expected, function in answers:
        answer = remembering(function)
        verdicts = [exercise.judge(answer, seed) for seed in SEEDS]
        mistakes = ["passed" if v.status == "passed" else v.mistake or v.message for v in verdicts]
        margin, where = margin_of(exercise, answer, expected == "passed")
        name = getattr(function, "__name__", "another answer")
        lines.append(f"  {min(margin, 99):5.1f}  {expected:<24} {name}: {where}")
        if (margin < MARGIN and expected != "constant") or set(mistakes) != {expected}:
            faults.append(f"{lines[-1]} (verdicts: {mistakes})")
    report = ROOT / "build" / "margins" / f"{exercise.name}.txt"
    report.parent.mkdir(parents=True, exist_ok=True)
    report.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert not faults, "\n".join(faults)
