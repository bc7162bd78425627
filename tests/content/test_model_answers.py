"""Answers that models wrote from the statements alone, with no sight of the checks or solutions."""

import runpy
import tomllib
from pathlib import Path

import pytest

from evaltutor.checks.statistical import Statistical
from tests.course import each_exercise, judge

FOLDER = Path(__file__).with_name("model_answers")
SETS = sorted(path.name for path in FOLDER.iterdir() if path.is_dir())


@pytest.mark.slow
@pytest.mark.parametrize("answer_set", SETS)
@each_exercise(Statistical)
def test_right_answers_pass_and_wrong_ones_are_told_their_mistake(exercise, answer_set):
    told = tomllib.loads((FOLDER / answer_set / "told.toml").read_text(encoding="utf-8"))
    names = runpy.run_path(str(FOLDER / answer_set / f"{exercise.name}.py"))
    right = [name for name in names if name.startswith("right_")]
    expected = dict.fromkeys(right, "passed") | told[exercise.name]
    found = {}
    for name in (name for name in names if name.startswith(("right_", "wrong_"))):
        verdict = judge(exercise, names[name])
        found[name] = verdict.mistake or verdict.status
    assert len(right) == 2 and found == expected
