"""An assignment that names practice questions."""

import nbformat
import pytest

from evaltutor.checks import registry
from evaltutor.grading.assignments.assignment import read_assignment
from evaltutor.grading.assignments.key_file import read_key
from evaltutor.grading.errors import BadInput
from evaltutor.grading.work import Work
from evaltutor.grading.worker import grade_work
from tests.grading.assignments.test_versions import assign

NUMBER, CHOICE = "alerts_raised", "detector_or_nothing"
ASSIGNMENT = f"""format = 1
title = "Practice"
secret = "a phrase that only the instructor knows"
exercises = ["{NUMBER}", "{CHOICE}"]
"""


def test_each_student_is_asked_and_marked_on_their_own_version(tmp_path):
    assign(tmp_path, assignment=ASSIGNMENT)
    assignment = read_assignment(tmp_path / "hw.toml")
    ann, bo = read_key(tmp_path / "hw.key.json").values()
    assert ann.keys[NUMBER] != bo.keys[NUMBER] and ann.keys[CHOICE] != bo.keys[CHOICE]
    for version in (ann, bo):
        cells = nbformat.read(tmp_path / "notebooks" / f"{version.student}.ipynb", 4).cells
        text = "\n".join(cell.source for cell in cells)
        number, choice = (registry.find(n).with_key(version.keys[n]) for n in (NUMBER, CHOICE))
        assert number.question in text and choice.question in text
        assert all(f"**({k})** {option.text}" in text for k, option in choice.by_letter.items())
        assert number.explanation not in text and "Flagging nothing makes" not in text
        # A notebook that calls these is graded like any other.
        answers = "from evaltutor import course_progress, review\nreview()\ncourse_progress()\n"
        answers += f"{NUMBER} = {number.value}\n{CHOICE} = {choice.right_letter!r}"
        marked = grade_work(assignment, Work({1: answers}, {}), version.keys, [], fork=False)
        assert marked["points"] == 4 and marked["cell_errors"] == []


def test_a_question_with_a_plot_is_refused(tmp_path):
    (tmp_path / "hw.toml").write_text(ASSIGNMENT.replace(NUMBER, "precision_from_roc"))
    with pytest.raises(BadInput, match="`precision_from_roc` shows a plot"):
        read_assignment(tmp_path / "hw.toml")
