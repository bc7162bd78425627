"""A mistake in an exercise comes back in `review()`, after a reload, and by the keyboard alone."""

import json
import re
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.integration.axe import serious_faults
from tests.integration.built_site import built_site
from tests.integration.lab import running_lab
from tests.integration.lite import ROOM, Lite, offline_browser, serving

EXERCISES, LESSON = "exercises/01_accuracy_trap.ipynb", "notebooks/00_start_here.ipynb"
MISTAKE = """from evaltutor import check
def accuracy(y_true, y_pred): return (y_true != y_pred).mean()
check(accuracy)"""
DRAW_EVERY_QUESTION = """import numpy as np
from evaltutor.checks.registry import practice_of
from evaltutor.syllabus import lessons
for question in (each for lesson in lessons().values() for each in practice_of(lesson)):
    versions = [question.for_student(np.random.default_rng(seed), None) for seed in range(5)]
    if question.plot:
        versions[0].plot()._repr_mimebundle_()"""


def review_by_keyboard(lab):
    lab.scroll_to("course_progress()")
    lab.command("notebook:run-cell")
    expect(lab.scroll_to("course_progress()")).to_contain_text("1 mistake to go over")
    lab.on_notebook("panel.content.activeCellIndex += 2")
    lab.command("notebook:run-cell")
    panel, keys = lab.page.locator(".evaltutor-review"), lab.page.keyboard
    expect(panel).to_contain_text("You went wrong in accuracy today")
    counts = [int(each) for each in re.findall(r"(\d+)\sabout", panel.inner_text())]
    panel.get_by_role("textbox").focus()
    keys.type(f"{max(counts) / sum(counts):.3f}")
    keys.press("Enter")
    expect(panel.locator(":focus")).to_contain_text("Right.")
    assert not serious_faults(lab.page, ".evaltutor-review", {})
    for key in ("Tab", "Tab", "Enter"):  # past the link to the lesson
        keys.press(key)
    expect(panel.locator(":focus")).to_contain_text("Your last right answer in this lesson")
    assert "Your last right" not in json.dumps(lab.on_notebook("return panel.model.toJSON()"))


def outcomes(record):
    return [(each["kind"], each["passed"]) for each in map(json.loads, record.splitlines())]


def test_in_jupyterlab(tmp_path):
    with running_lab([sys.executable, "-m", "evaltutor", "start"], tmp_path) as lab:
        lab.open(EXERCISES)
        lab.run_at_end(MISTAKE)
        lab.close()
        lab.open(LESSON)
        review_by_keyboard(lab)
        record = (lab.folder / "progress.jsonl").read_text()
        assert outcomes(record) == [("exercise", False), ("review", True)]


@pytest.mark.slow
def test_in_the_browser_build_over_plain_http(tmp_path_factory):
    with serving(built_site(tmp_path_factory)) as port, offline_browser() as browser:
        lite = Lite(browser, f"http://{ROOM}:{port}")
        lite.load_page(EXERCISES)
        lite.run_at_end(MISTAKE)
        lite.page.wait_for_timeout(1000)  # the page stores the line a moment after the verdict
        lite.load_page(LESSON)
        lite.open(LESSON)
        review_by_keyboard(lite)
        with lite.page.expect_download() as started:
            lite.page.get_by_role("button", name="Download my work").click()
        record = zipfile.ZipFile(started.value.path()).read("evaltutor-course/progress.jsonl")
        assert outcomes(record) == [("exercise", False), ("review", True)]
        lite.run_at_end(DRAW_EVERY_QUESTION)
        assert lite.faults() == []
