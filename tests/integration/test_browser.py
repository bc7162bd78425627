"""The course as a learner meets it, in JupyterLab in Chromium."""

import re
import sys

import pytest
from playwright.sync_api import expect

from evaltutor.checks.cells import Cell, markdown
from evaltutor.grading.assignments.notebooks import make_notebook, write_notebook
from evaltutor.syllabus import find_lesson
from tests.course import each_lesson, write_exercises
from tests.integration.axe import serious_faults
from tests.integration.lab import SCREEN, running_lab

LESSON = "03_threshold_costs"
THEMES = ["JupyterLab Dark", "JupyterLab Light"]
# The rest of the page is JupyterLab's own: menus, toolbars, prompts and the code editor.
OURS = ":is(.jp-OutputArea-output, .jp-MarkdownOutput)"
# JupyterLab's themes do not underline a link in markdown, and markdown can carry no style sheet.
# A plain matplotlib figure has alt text only as stored. The paragraph after it describes it.
# Code in markdown has the theme's own colours, as in any code cell.
EXCUSED = {
    "image-alt": ".jp-RenderedImage img",
    "link-in-text-block": ".jp-RenderedMarkdown a",
    "color-contrast": ".jp-RenderedMarkdown pre code span",
}

# Faults that axe-core does not look for.
LAYOUT_FAULTS = """ours => [...document.querySelectorAll(`${ours}, ${ours} *`)].flatMap(node => {
    if (!node.checkVisibility() || node.closest('.evaltutor-spoken, mjx-assistive-mml')) return [];
    // MathJax makes a brace by clipping a longer one.
    if (node.matches('.jp-RenderedImage img, mjx-stretchy-h')) return [];
    const words = node.textContent.trim().slice(0, 150);
    if (node.matches('img') && node.alt.split(' ').length < 6) return `no finding: ${node.alt}`;
    const excess = node.scrollWidth - node.clientWidth;
    const isWide = excess > 1 && getComputedStyle(node).overflowX !== 'visible';
    return isWide ? `${excess} pixels too wide: ${node.className} ${words}` : [];
})"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with running_lab([sys.executable, "-m", "evaltutor", "start"], home) as lab:
        yield lab


def expect_only_the_still(lab, cell):
    expect(cell.locator(".evaltutor-still img")).to_be_visible()
    lab.page.wait_for_timeout(1500)  # a dead widget takes a moment to show its error
    expect(cell.locator(".jp-OutputArea-child:visible")).to_have_count(1)
    assert not re.search("model not found|Error displaying|Loading widget", cell.inner_text())


def access_faults(lab):
    """What is wrong with our part of the open notebook, in either theme."""
    faults = []
    with lab.whole_notebook() as notebook:
        ours = f"{notebook} {OURS}"
        for theme in THEMES:
            lab.set_theme(theme)
            found = serious_faults(lab.page, ours, EXCUSED)
            found += lab.page.evaluate(LAYOUT_FAULTS, ours)
            faults += [f"{theme}: {fault}" for fault in found]
    return faults


def take_the_lesson(lab, while_live=lambda lab: None):
    assert lab.on_notebook("return panel.context.path") == "notebooks/00_start_here.ipynb"
    assert len(lab.server["token"]) >= 32

    lab.open(f"notebooks/{LESSON}.ipynb")
    on_flights = "widgets.threshold_costs(y_val"
    expect_only_the_still(lab, lab.scroll_to(on_flights))
    lab.run_all()
    assert lab.faults() == []
    cell = lab.scroll_to(on_flights)
    picture, sentence = (
        cell.locator(".evaltutor-live").get_by_role("img"),
        cell.locator(".evaltutor-live [role=status]"),
    )
    expect(sentence).to_contain_text("At 0.5 you catch")
    expect(cell.locator(".evaltutor-still")).to_be_hidden()
    before = picture.get_attribute("src")
    cell.get_by_role("slider").first.press("Home")
    expect(sentence).to_contain_text("you catch 234 of 234")
    assert picture.get_attribute("src") != before
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 1700
    moved = sentence.inner_text()
    while_live(lab)

    lab.save_and_close()
    lab.load_page()
    lab.command(
        "docmanager:open", path=f"notebooks/{LESSON}.ipynb", kernelPreference={"shouldStart": False}
    )
    lab.page.wait_for_function(f"jupyterapp.shell.currentWidget.context?.path.includes('{LESSON}')")
    lab.on_notebook("await panel.revealed")
    expect_only_the_still(lab, lab.scroll_to(on_flights))
    return moved


def answer(lab, expression):
    cell = lab.scroll_to("def precision_at_k")
    cell.locator(".cm-content").fill(f"def precision_at_k(y_true, scores, k): return {expression}")
    lab.command("notebook:run-cell-and-select-next")
    lab.command("notebook:run-cell")
    return lab.scroll_to("check(precision_at_k)").locator(".evaltutor-note")


def expect_access(lab):
    faults = access_faults(lab)
    assert not faults, "\n".join(faults)


def test_browser_lesson_widget_and_exercise(lab):
    take_the_lesson(lab, while_live=expect_access)
    write_exercises(lab.folder / "exercises", find_lesson("03"), solved=False)
    lab.open(f"exercises/{LESSON}.ipynb")
    lab.run_all()
    assert lab.faults() == []
    expect(answer(lab, "y_true[np.argsort(-scores)[:k]].mean()")).to_contain_text("passed")
    expect(answer(lab, "y_true[np.argsort(scores)[:k]].mean()")).to_contain_text(
        "the k lowest scores"
    )
    lab.run_at_end('hint("precision_at_k")')
    expect_access(lab)


ROWS_OF_BUTTONS = """groups => groups.map(group => new Set(
    [...group.querySelectorAll('button')].map(each => each.getBoundingClientRect().top)).size)"""


def test_browser_restart_choices_and_glossary(lab):
    lab.close()
    call = "widgets.recalibration()"
    cells = [Cell("from evaltutor import widgets"), Cell(call)]
    cells.append(markdown("[a term](../docs/glossary.md#test-set)"))
    write_notebook(make_notebook(cells), lab.folder / "notebooks" / "short.ipynb")
    lab.open("notebooks/short.ipynb")
    lab.run_all()
    cell = lab.scroll_to(call)
    expect(cell.get_by_role("slider")).to_be_visible()
    for width in (900, SCREEN["width"]):
        lab.page.set_viewport_size({**SCREEN, "width": width})
        assert cell.locator(".widget-toggle-buttons").evaluate_all(ROWS_OF_BUTTONS) == [1, 1]

    lab.on_notebook("await panel.sessionContext.restartKernel()")
    expect(cell.locator(".noUi-handle")).to_be_hidden()
    live = cell.locator(".evaltutor-live")
    expect(live.get_by_role("img")).to_be_visible()
    assert "run the cells above" in live.evaluate("n => getComputedStyle(n, '::before').content")
    lab.command("notebook:run-cell")
    expect(cell).to_contain_text("Run All Above Selected Cell, and run it again")

    lab.page.get_by_role("link", name="a term").click()
    glossary = lab.page.locator(".jp-MarkdownViewer")
    expect(glossary.locator("strong", has_text=re.compile("^test set$", re.I))).to_be_in_viewport()
    lab.command("application:close")


def tab_to(lab, control):
    for _ in range(4):  # the cell's toolbar comes before the first control
        lab.page.keyboard.press("Tab")
        if control.evaluate("node => node === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {control.evaluate('node => node.outerHTML')}")


def try_slider(lab, slider, sentence):
    before, press = sentence.inner_text(), lab.page.keyboard.press
    place, top = (float(slider.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
    press("Home" if place > top / 2 else "End")
    expect(sentence).not_to_have_text(before)
    readout = slider.locator("xpath=ancestor::*[contains(@class, 'widget-slider')]/*[last()]")
    expect(slider).to_have_attribute("aria-valuetext", readout.inner_text())
    # Step back, since at one slider's end another may rightly change nothing.
    for _ in range(round(place if place > top / 2 else top - place)):
        press("ArrowRight" if place > top / 2 else "ArrowLeft")
    expect(sentence).to_have_text(before)


def try_button(lab, button, picture):
    if button.get_attribute("aria-pressed") == "true":
        return
    before = picture.get_attribute("src")
    lab.page.keyboard.press("Enter")
    # Lesson 19 starts with every wrong label copied from the old model, which so disputes none.
    if button.inner_text().strip() != "the old model":
        expect(picture).not_to_have_attribute("src", before)
    if button.get_attribute("aria-pressed"):
        expect(button).to_have_attribute("aria-pressed", "true")


def try_controls(lab, cell):
    """Go through a widget as someone without a mouse would, starting from its cell."""
    live = cell.locator(".evaltutor-live")
    sentence, picture = live.get_by_role("status"), live.get_by_role("img")
    expect(sentence).not_to_be_empty()
    controls = live.locator("[role=slider], button").all()
    assert len(controls) >= 2
    cell.focus()
    for control in controls:
        tab_to(lab, control)
        expect(control).to_have_accessible_name(re.compile(r"\w"))
        if control.get_attribute("role") == "slider":
            try_slider(lab, control, sentence)
        else:
            chosen = control.locator("xpath=../*[@aria-pressed='true']")
            first, before = (chosen.element_handles() or [None])[0], sentence.inner_text()
            try_button(lab, control, picture)
            if first:  # as with a slider, go back
                first.press("Space")
                expect(sentence).to_have_text(before)
                control.focus()
        expect(control).to_be_focused()


@pytest.mark.slow
@each_lesson
def test_browser_lesson_runs_and_is_accessible(lab, lesson):
    lab.close()
    lab.open(f"notebooks/{lesson.folder}.ipynb")
    lab.run_all()
    assert lab.faults() == []
    calls = re.findall(r"^widgets\..*", lab.code(), re.MULTILINE)
    assert calls or "widgets" not in lab.code()
    for call in calls:
        try_controls(lab, lab.scroll_to(call))
    assert lab.faults() == []
    expect_access(lab)


@pytest.mark.slow
def test_browser_audit_finds_faults_in_the_last_output(lab):
    lab.close()
    lab.open(f"notebooks/{LESSON}.ipynb")
    bad = '<p style="color: #222">Dark words</p><div style="width: 3000px">Wide words</div>'
    lab.run_at_end(f"from IPython.display import HTML; HTML({bad!r})")
    faults = access_faults(lab)
    # The lesson has not been run, so this also shows that its stills have no fault.
    assert all("Dark words" in fault or "Wide words" in fault for fault in faults), faults
    assert [f.split(":")[0] for f in faults if "color-contrast" in f] == ["JupyterLab Dark"]
    assert any("too wide" in fault for fault in faults)


@pytest.mark.slow
def test_browser_cases_and_their_marks_are_accessible(lab):
    lab.close()
    lesson = find_lesson("27")
    write_exercises(lab.folder / "exercises", lesson, solved=True)
    lab.open(f"exercises/{lesson.folder}.ipynb")
    lab.run_all()
    assert lab.faults() == []
    expect_access(lab)
