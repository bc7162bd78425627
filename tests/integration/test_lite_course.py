"""The course in Pyodide, in Chromium, over plain http and with outside requests blocked.

A kernel is slow to start, so one notebook stays open and is given each notebook's code in turn.
"""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evaltutor.widgets.still import WIDGET_VIEW
from tests.course import each_lesson_slow_but
from tests.integration import findings
from tests.integration.built_site import built_site
from tests.integration.lite import ROOM, Lite, offline_browser, serving
from tools.exercise_notebook import exercise_notebook
from tools.lesson_notebook import lesson_notebook

# Both hand int64 to functions that refuse it on 32 bits.
each_lesson = each_lesson_slow_but("02", "20")

WINDOW_LEFT = 600  # of 720 pixels, under the menus and toolbar of JupyterLab
FORGET = """
import sys, ipywidgets
ipywidgets.Widget.close_all()
get_ipython().run_line_magic("reset", "-f")
"""
MOVE_EVERY_CONTROL = """
import ipywidgets.widgets.widget
for live in list(ipywidgets.widgets.widget._instances.values()):
    if type(live).__name__ == "LiveFigure":
        for control in live.controls.values():
            for control.index in (0, len(control.options) - 1, control.index):
                assert live.sentence
        if live.scene.resample:
            live.children[0].children[-1].click()
"""
ENDLESS = [
    "while True: pass",
    "while True:\n  try: y.sum()\n  except: pass",
    "while True:\n  try:\n   while True: continue\n  except BaseException: continue",
    "try:\n  while True: pass\n except: return 0",
    "return sum(1 for _ in iter(int, 1))",
    "try: accuracy(y, p)\n except: accuracy(y, p)",
    "class A:\n  def go(self):\n   while True: pass\n {'go': A().go}['go']()",
]


@pytest.fixture(scope="module")
def lite(tmp_path_factory):
    with serving(built_site(tmp_path_factory)) as port, offline_browser() as browser:
        lite = Lite(browser, f"http://{ROOM}:{port}")
        lite.load_page()
        assert not lite.page.evaluate("isSecureContext")
        yield lite


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def run(lite, sources):
    """Run these cells, with no names left from earlier ones, and return each one's outputs."""
    metadata = {"trusted": True, "tags": ["raises-exception"]}  # so that every fault is seen
    cells = [{"cell_type": "code", "source": s, "metadata": metadata} for s in [FORGET, *sources]]
    lite.on_notebook(
        f"""const model = panel.content.model.sharedModel, old = model.cells.length;
        model.insertCells(old, {json.dumps(cells)});
        model.deleteCellRange(0, old);"""
    )
    lite.run_all()
    cells = lite.on_notebook("return panel.content.model.toJSON().cells")
    assert_no_faults(lite)
    assert all(cell["execution_count"] for cell in cells)
    return [cell["outputs"] for cell in cells[1:]]


def assert_no_faults(lite):
    faults = ["".join(each.get("text") or each["traceback"]) for each in lite.faults()]
    assert not faults, re.sub(r"\x1b\[[\d;]*m", "", "\n\n".join(faults))


def text(outputs):
    return "".join("".join(each.get("text") or each["data"]["text/plain"]) for each in outputs)


def move_by_hand(lite, index):
    """Work the controls of this cell's widget until its picture changes."""
    lite.on_notebook(f"await panel.content.scrollToItem({index}, 'start')")
    live = lite.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] .evaltutor-live').first
    picture = live.get_by_role("img")
    before = picture.get_attribute("src")
    assert live.bounding_box()["height"] <= WINDOW_LEFT, "It does not fit the window."
    for button in live.locator(".widget-toggle-buttons button:last-child").all():
        button.click()
    if (slider := live.get_by_role("slider").first).count():
        at_end = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
        slider.press("Home" if at_end else "End")
    expect(picture).not_to_have_attribute("src", before)


@each_lesson
def test_the_lesson_runs_and_its_widgets_move(lite, lesson):
    sources = code_of(lesson_notebook(lesson, with_claims=True))
    outputs = run(lite, [*sources, MOVE_EVERY_CONTROL])
    with_widget = [
        index
        for index, shown in enumerate(outputs, start=1)
        if any(WIDGET_VIEW in each.get("data", {}) for each in shown)
        and not re.search(r"ask\(|review\(|course_progress\(", [*sources, ""][index - 1])
    ]
    assert with_widget or "widgets." not in "".join(sources)
    for index in with_widget:
        move_by_hand(lite, index)
    assert_no_faults(lite)


@each_lesson
def test_every_solution_passes_and_no_starter_does(lite, lesson):
    for solved in (True, False):
        sources = code_of(exercise_notebook(lesson, solved))[:-1]  # `progress` would repeat them
        shown = zip(sources, run(lite, sources), strict=True)
        notes = [text(outputs) for source, outputs in shown if source.startswith("check(")]
        words = "passed" if solved else "(not attempted|not yet)"
        for name, note in zip(lesson.exercises, notes, strict=True):
            assert re.match(rf"{name}: {words}\.", note), note


def found_there(lite, call):
    source = Path(findings.__file__).read_text(encoding="utf-8")
    return json.loads(text(run(lite, [source, f"import json; print(json.dumps({call}))"])[-1]))


@each_lesson
def test_known_mistakes_and_data_are_the_same_as_on_a_desktop(lite, lesson):
    assert found_there(lite, f"findings({lesson.number!r})") == findings.findings(lesson.number)


def test_a_large_report_does_not_overflow(lite):
    expected = pytest.approx(findings.large_report(), nan_ok=True)
    assert found_there(lite, "large_report()") == expected


def test_check_ends_an_endless_loop_and_lets_a_slow_answer_finish(lite):
    start = "from evaltutor import check, progress\nfrom evaltutor.checks import time_limit as t\n"
    checks = [f"def accuracy(y, p):\n {body}\ncheck(accuracy)" for body in ENDLESS]
    slow = """import time
def accuracy(y, p):
    end = time.monotonic() + 0.02
    while time.monotonic() < end: pass
    return (y == p).mean()
check(accuracy)"""
    _, *endless, total, finished, too_slow, _ = map(
        text,
        run(
            lite,
            [
                f"{start}usual = t.SECONDS_A_CALL, t.SLOWER\nt.SECONDS_A_CALL = 0.6",
                *checks,
                "progress()",
                slow,
                "t.SLOWER = 0.01\ncheck(accuracy)",
                "t.SECONDS_A_CALL, t.SLOWER = usual",
            ],
        ),
    )
    assert all("took too long" in note and "loop with no end" in note for note in endless), endless
    assert re.search(r"accuracy +0/\d +took too long", total)
    assert "accuracy: passed" in finished
    assert "0.3 seconds in all" in too_slow


def test_a_saved_report_can_be_downloaded(lite):
    save = "report([0, 1] * 50, [0.2, 0.7, 0.6, 0.4] * 25).save('mine.html');"
    run(lite, [f"from evaltutor import report\n{save}"])
    with lite.page.expect_download(timeout=30_000) as download:
        lite.page.get_by_role("link", name="Download mine.html").click()
    assert download.value.suggested_filename == "mine.html"
    assert download.value.path().read_text(encoding="utf-8").endswith("</html>\n")
