"""The learner's record: where it lies, what goes into it, and what it survives."""

import json
import subprocess
import sys

import pytest

from evaltutor import _mode
from evaltutor.checks import notebook, registry
from evaltutor.record.event import Event, line_of
from evaltutor.record.log import Record, learners_record
from evaltutor.record.storage import FILE_NAME, FileStorage, find_storage
from evaltutor.syllabus import lessons
from tests.course import each_lesson
from tools import ROOT
from tools.exercise_notebook import exercise_notebook

RIGHT = "def accuracy(y, p): return (y == p).mean()\ncheck(accuracy)"
WRONG = "def accuracy(y, p): return (y != p).mean()\ncheck(accuracy)"
SOUND = line_of(Event(kind="exercise", lesson="01", name="alert_hours", passed=True))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A learner's folder, with a new kernel in its `exercises/`."""
    for name in ("notebooks", "exercises"):
        (tmp_path / name).mkdir()
    (tmp_path / ".evaltutor.json").write_text("{}")
    monkeypatch.chdir(tmp_path / "exercises")
    learners_record.cache_clear()
    yield tmp_path
    learners_record.cache_clear()


@pytest.fixture
def run(course, monkeypatch):
    shown, namespace = [], {"__name__": "__main__"}
    monkeypatch.setattr(notebook, "display", lambda note, **_: shown.append(note))
    monkeypatch.setattr(notebook, "_homework", {})
    exec("from evaltutor import check, progress", namespace)

    def run_cell(source):
        shown.clear()
        exec(source, namespace)
        return " ".join(map(repr, shown))

    return run_cell


def stored(course):
    events = Record(FileStorage(course / FILE_NAME)).history().events
    return [(each.name, each.passed, each.mistake) for each in events]


@pytest.mark.parametrize("folder", [".", "notebooks", "exercises"])
def test_every_notebook_of_a_course_shares_one_file(course, monkeypatch, folder):
    monkeypatch.chdir(course / folder)
    assert find_storage() == FileStorage(course / FILE_NAME)


def test_outside_a_course_folder_nothing_is_written(course, run):
    (course / ".evaltutor.json").unlink()
    assert "passed" in run(RIGHT)
    assert not list(course.rglob(FILE_NAME))
    assert learners_record().history().passed_in(lessons()["01"]) == {"accuracy"}
    assert "not in a course folder" in learners_record().warning


def test_a_clone_keeps_a_record_that_git_ignores_and_the_tests_never_reach(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert find_storage() is None
    monkeypatch.chdir(ROOT / "notebooks")
    assert find_storage() == FileStorage(ROOT / FILE_NAME)
    assert FILE_NAME in (ROOT / ".gitignore").read_text().split()


def test_check_and_progress_record_only_news(course, run):
    for source in (WRONG, WRONG, RIGHT, RIGHT, "progress()"):
        run(source)
    run("def majority_accuracy(y): raise ValueError\ncheck(majority_accuracy)")
    assert stored(course) == [("accuracy", False, "error_rate"), ("accuracy", True, None)]
    letter = registry.find("balanced_demo_choice").right_letter
    run(f"balanced_demo_choice = {letter!r}\nprogress()")
    assert stored(course)[2:] == [("balanced_demo_choice", True, None)]
    assert json.loads((course / FILE_NAME).read_text().splitlines()[0])["format"] == 1


def test_a_mistake_that_is_made_again_after_its_review_is_open_again(run):
    run(WRONG)
    record = learners_record()
    record.add(Event(kind="review", lesson="01", name="q", passed=True, clears=("error_rate",)))
    assert not record.history().open_mistakes()
    run(WRONG)
    assert [each.topic for each in record.history().open_mistakes()] == ["error_rate"]


def test_an_answer_that_is_checked_only_for_its_form_is_no_pass(course, run):
    notebook.homework([("balanced_demo_choice", "letter abcd")])
    assert "ready to hand in" in run("balanced_demo_choice = 'a'\ncheck('balanced_demo_choice')")
    assert stored(course) == []


def test_collecting_answers_for_the_grader_records_nothing(course, run, monkeypatch):
    monkeypatch.setattr(_mode, "collecting_answers", True)
    run(RIGHT + "\nfrom evaltutor import course_progress, review\nreview()\ncourse_progress()")
    assert not (course / FILE_NAME).exists()


@each_lesson
def test_worked_solutions_are_not_the_learners_progress(course, run, lesson):
    cells = [each.source for each in exercise_notebook(lesson, solved=True).cells]
    run(next(each for each in cells if "from evaltutor import" in each and "check" in each))
    assert "passed" in run(RIGHT) and stored(course) == []


@pytest.mark.parametrize(
    "damage",
    [
        b"\xff\xfe\x00 not text",
        SOUND[:40].encode(),
        b"[1, 2]\n",
        b"[" * 100_000,
        SOUND.replace("true", '"yes"').encode(),
        SOUND.replace('"01"', "[1]").encode(),
        SOUND.replace('"time": "2', '"time": "x').encode(),
    ],
    ids=range(7),
)
def test_damage_is_kept_and_costs_only_its_own_line(course, run, damage):
    (course / FILE_NAME).write_bytes(before := f"{SOUND}\r\n".encode() + damage)
    assert run(RIGHT).startswith("accuracy: passed")
    assert (course / FILE_NAME).read_bytes().startswith(before)
    assert stored(course) == [("alert_hours", True, None), ("accuracy", True, None)]
    assert "1 line that cannot be read" in learners_record().warning


def test_a_newer_format_is_left_alone_and_the_learner_is_told_once(course, run):
    (course / FILE_NAME).write_text(newer := '{"format": 2}\n')
    told = run(WRONG)
    assert "newer version" in told and "accuracy: not yet" in told
    assert run(RIGHT).startswith("accuracy: passed")
    assert (course / FILE_NAME).read_text() == newer


def test_what_could_not_be_saved_is_saved_once_it_can_be(course, run):
    (course / FILE_NAME).mkdir()
    told = run(WRONG)
    assert "not being saved" in told and "accuracy: not yet" in told
    (course / FILE_NAME).rmdir()
    run(RIGHT)
    assert len(stored(course)) == 2 and not learners_record().warning


def test_a_file_that_cannot_be_written_names_the_cause(tmp_path):
    record = Record(FileStorage(tmp_path / "gone" / FILE_NAME))
    record.add_exercise("01", "accuracy", True, None)
    assert "cannot be written: No such file" in record.why_not_saved
    assert record.history().passed_in(lessons()["01"]) == {"accuracy"}


def test_two_kernels_at_once_lose_nothing(course):
    code = (
        "import sys\nfrom evaltutor.record.log import Event, learners_record\ninput()\n"
        "for i in range(100): learners_record().add("
        "Event(kind='review', lesson='01', name=f'{sys.argv[1]}{i}', passed=True))"
    )
    kernels = [
        subprocess.Popen(
            [sys.executable, "-c", code, name], cwd=course / name, stdin=subprocess.PIPE
        )
        for name in ("notebooks", "exercises")
    ]
    for kernel in kernels:
        kernel.stdin.write(b"\n")
        kernel.stdin.close()
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert len(set(stored(course))) == 200
