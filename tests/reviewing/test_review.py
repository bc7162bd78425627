"""`review` and `course_progress`, driven through their buttons."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from evaltutor.checks.decide import Choice
from evaltutor.record.event import Event
from evaltutor.record.log import Record
from evaltutor.record.storage import FileStorage
from evaltutor.reviewing import panel as panel_module
from evaltutor.reviewing.course_progress import progress_html
from evaltutor.reviewing.panel import ReviewPanel, review
from evaltutor.reviewing.placement import core_lessons
from evaltutor.reviewing.selection import Selector
from evaltutor.reviewing.typed_number import readings_of
from evaltutor.syllabus import lessons
from evaltutor.widgets import still


@pytest.fixture
def record(tmp_path):
    return Record(FileStorage(tmp_path / "record"))


def did(record, lesson, name, mistake=None, days_ago=0):
    time = datetime.now(UTC) - timedelta(days=days_ago)
    fields = {"lesson": lesson, "name": name, "passed": not mistake, "mistake": mistake}
    record.add(Event(time=time, kind="exercise", **fields))


def sit(record, *only):
    return ReviewPanel(record, Selector(np.random.default_rng(0), [lessons()[n] for n in only]))


def html(block):
    return "".join(each["data"]["text/html"] for each in block.outputs)


def type_in(panel, text):
    panel.number.value = str(text)
    panel.submit.click()


def answer(panel, mistake=None):
    """Give the right answer, or the one that shows `mistake`, and go on. Returns the feedback."""
    question = panel.turn.question
    if isinstance(question, Choice):
        panel.options[[each.mistake for each in question.options].index(mistake)].click()
    else:
        values = {each.mistake: each.value for each in question.wrong} | {None: question.value}
        type_in(panel, values[mistake])
    return go_on(panel)


def give_up(panel):
    panel.give_up.click()
    return go_on(panel)


def go_on(panel):
    feedback = html(panel.feedback)
    panel.onward.click()
    return feedback


def test_a_mistake_comes_first_with_new_numbers_until_it_is_avoided(record):
    did(record, "04", "roc_auc", days_ago=30)
    did(record, "01", "alert_hours", "rate_of_all_rows", days_ago=2)
    did(record, "01", "alert_hours", days_ago=2)
    panel = sit(record)
    first = panel.turn.question
    assert "You went wrong in <code>alert_hours</code> 2 days ago" in html(panel.question)
    feedback = answer(panel, "rate_of_all_rows")
    assert "to every payment" in feedback and f"The answer is {first.value}." in feedback
    assert panel.turn.question.name == first.name and panel.turn.question.value != first.value
    assert "Right." in answer(panel)
    assert panel.turn.lesson.number == "04" and "30 days ago" in panel.turn.reason


def test_the_draw_offers_the_very_mistake(record):
    did(record, "01", "two_detectors_choice", "must_beat_majority_accuracy")
    selector = Selector(np.random.default_rng(0))
    for _ in range(20):
        question = selector.next_turn(record.history()).question
        assert "must_beat_majority_accuracy" in question.mistake_names


def test_mistakes_that_no_question_shows_are_met_by_one_from_their_lesson(record):
    did(record, "04", "roc_auc", "divides_by_no_pairs")
    did(record, "04", "roc_point", "recall_first")
    panel = sit(record)
    assert panel.turn.lesson.number == "04" and "from the same lesson" in panel.turn.reason
    answer(panel)
    assert not record.history().open_mistakes()


def test_lessons_take_turns_from_the_one_passed_longest_ago(record):
    did(record, "01", "accuracy", days_ago=3)
    did(record, "04", "roc_auc", days_ago=9)
    panel, asked = sit(record), []
    for _ in range(4):
        asked.append(panel.turn)
        answer(panel)
    assert [each.lesson.number for each in asked] == ["04", "01", "04", "01"]
    assert len({each.question.name for each in asked}) == 4


def test_naming_lessons_keeps_to_them_and_skips_the_placement_test(record):
    assert sit(record, "04").turn.kind == "review"
    did(record, "01", "accuracy", "error_rate")
    assert sit(record, "04").turn.lesson.number == "04"


def test_a_beginner_is_placed_at_the_start_after_three_questions_and_a_restart(record):
    did(record, "00", "count_mistakes")
    give_up(sit(record))
    panel = sit(record)
    assert "question 2 of" in panel.turn.reason
    assert "is over" not in give_up(panel)
    ending = give_up(panel)
    assert 'Start at <a href="../notebooks/01_accuracy_trap.ipynb">' in ending
    assert all(each.folder in ending for each in core_lessons())
    assert panel.turn.kind == "review"
    did(record, "01", "accuracy")
    for _ in range(3):  # lessons 02 and 03 were missed too, but have not been reached
        assert (panel := sit(record)).turn.lesson.number == "01"
        answer(panel)


@pytest.mark.parametrize(("missed", "start"), [("06", "06"), (None, "04b")])
def test_placement_names_the_first_lesson_that_is_needed(record, missed, start):
    panel = sit(record)
    for lesson in core_lessons():
        assert panel.turn.lesson is lesson
        feedback = give_up(panel) if lesson.number == missed else answer(panel)
    for text in (feedback.partition("is over")[2], progress_html(record.history())):
        assert re.search(r'href="../notebooks/(\w+?)_', text)[1] == start


def test_the_mistake_made_on_purpose_in_lesson_00_comes_before_the_placement_test(record):
    did(record, "00", "count_mistakes", "counts_right_answers")
    panel = sit(record)
    assert "counts_right_answers" in panel.turn.question.mistake_names
    answer(panel)
    assert panel.turn.kind == "placement"


def test_a_slip_in_typing_costs_nothing_and_the_first_real_answer_is_final(record):
    did(record, "01", "accuracy", "error_rate")
    panel = sit(record)
    value = panel.turn.question.value
    for slip in ("", "<b>half</b>", "nan", 100 * value, round(value, 1)):
        type_in(panel, slip)
        assert "Try again" in html(panel.remark) and len(record.history().events) == 1
    type_in(panel, 0.99)
    type_in(panel, value)
    panel.give_up.click()
    assert [each.passed for each in record.history().events] == [False, False]
    assert "Not this time" in html(panel.feedback)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (" .5 ", [0.5]),
        ("0,125", [0.125]),
        ("1,250", [1250, 1.25]),
        ("12 500", [12500]),
        ("3/4", [0.75]),
        ("50 %", [0.5, 50]),
        ("\N{MINUS SIGN}2", [-2]),
        *((each, []) for each in ("1/0", "1/", "inf", "1 2", "%")),
    ],
)
def test_a_number_may_be_typed_in_any_usual_way(typed, numbers):
    assert readings_of(typed) == numbers


def test_a_plot_is_shown_with_its_alt_text(record):
    did(record, "04", "average_precision_in_use", "keeps_test_prevalence")
    assert '<img alt="A ROC curve through' in html(sit(record).question)


@pytest.mark.parametrize("lessons_named", ["04", 4, ["4", "04"]])
def test_the_cell_stores_nothing_of_the_question(record, monkeypatch, lessons_named):
    shown = []
    monkeypatch.setattr(still, "display", lambda data, **_: shown.append(data))
    monkeypatch.setattr(panel_module, "learners_record", lambda: record)
    review(lessons=lessons_named)
    assert len(shown) == 2 and "Lesson 04" not in str(shown)


def test_an_unknown_lesson_is_named(monkeypatch):
    shown = []
    monkeypatch.setattr(panel_module, "display", shown.append)
    review(lessons=["99"])
    assert "There is no lesson '99'" in repr(shown)


def test_progress_counts_what_is_passed_and_says_what_comes_next(record):
    assert "../exercises/00_start_here.ipynb" in progress_html(record.history())
    first, *rest = lessons()["01"].exercises
    did(record, "01", first, "error_rate")
    did(record, "01", first)
    did(record, "01", "no_longer_in_the_course")
    did(record, "99", "nor_is_this")
    shown = progress_html(record.history())
    assert "You have passed 1 of" in shown and f"you have {len(rest)} left" in shown
    assert "1 mistake to go over" in shown
    for name in rest:
        did(record, "01", name)
    shown = progress_html(record.history())
    assert "finished 1 of" in shown and 'Go on to <a href="../notebooks/02_' in shown
