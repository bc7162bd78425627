"""Every exercise, from both sides."""

from unittest.mock import Mock

import numpy as np
import pytest

from evaltutor.checks import registry
from evaltutor.checks.decide import Calculation, Choice
from evaltutor.checks.implement import Implement
from tests.course import (
    each_exercise,
    each_lesson,
    judge,
    other_answers,
    solution,
    starter,
)


@each_exercise()
def test_solution_earns_every_point(exercise):
    verdict = judge(exercise, solution(exercise))
    assert (verdict.status, verdict.points) == ("passed", exercise.points), verdict.message
    assert exercise.points > 0


@each_exercise()
def test_starter_earns_nothing(exercise):
    verdict = judge(exercise, starter(exercise))
    if exercise.kind == "repair":
        assert (verdict.status, verdict.points) == ("failed", 0)
        known = [mistake.name for mistake in exercise.mistakes]
        assert verdict.mistake in [*known, *other_answers(exercise, "CAUGHT")]
    else:
        assert (verdict.status, verdict.points) == ("not_attempted", 0)


def assert_judged_rightly(exercise, seed):
    others = other_answers(exercise, "RIGHT")
    assert len(others) >= 2
    for answer in [solution(exercise), *others]:
        verdict = judge(exercise, answer, seed)
        assert verdict.status == "passed", (answer, verdict.message)
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        verdict = judge(exercise, mistake.function, seed)
        assert (verdict.status, verdict.mistake) == ("failed", mistake.name), verdict.message
    for answer in other_answers(exercise, "WRONG"):
        assert judge(exercise, answer, seed).status == "failed", answer


@each_exercise(Implement)
def test_right_answers_pass_and_known_mistakes_are_named(exercise):
    assert_judged_rightly(exercise, seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
@each_exercise(Implement)
def test_verdicts_hold_on_other_seeds(exercise, seed):
    assert_judged_rightly(exercise, seed)


@each_exercise(Implement)
def test_an_unrelated_error_is_not_taken_for_a_known_mistake(exercise):
    for kind in (TypeError, ValueError, IndexError, AttributeError, NameError):
        verdict = judge(exercise, Mock(side_effect=kind))
        assert (verdict.status, verdict.mistake) == ("error", None)


@each_exercise(Implement)
def test_constants_and_nonsense_fail_without_a_crash(exercise):
    for constant in (0, 0.5, np.nan, "text", [[0, 1], None], {"a": object()}):
        assert judge(exercise, lambda *_, c=constant: c).status == "failed"


@each_exercise(Choice)
def test_each_option_gets_its_own_explanation(exercise):
    verdicts = [judge(exercise, letter) for letter in exercise.by_letter]
    assert sum(verdict.status == "passed" for verdict in verdicts) == 1
    assert len({verdict.message for verdict in verdicts}) == len(verdicts) >= 3
    assert [v.mistake for v in verdicts] == [option.mistake for option in exercise.options]
    assert judge(exercise, f" ({exercise.right_letter.upper()}) ").status == "passed"
    assert judge(exercise, list(exercise.by_letter)).status == "failed"


@each_exercise(Calculation)
def test_each_wrong_number_is_named(exercise):
    assert judge(exercise, np.float64(solution(exercise))).status == "passed"
    assert judge(exercise, exercise.value + 3 * exercise.tolerance + 1e-6).status == "failed"
    assert exercise.wrong
    for wrong in exercise.wrong:
        assert judge(exercise, wrong.value).mistake == wrong.mistake


def test_names_are_unique_in_the_course():
    assert len(registry.index()) == len(registry.all_exercises())


@each_lesson
def test_course_toml_lists_every_exercise_in_the_folder(lesson):
    files = [path.stem for path in lesson.path.glob("exercises/[!_]*.py")]
    questions = [each.name for each in registry.questions_of(lesson)]
    assert sorted(files + questions) == sorted(lesson.exercises)
