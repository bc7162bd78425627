"""A lesson's starter notebook and its solutions notebook."""

import re

from nbformat import NotebookNode

from evaltutor.checks.cells import Cell, markdown
from evaltutor.checks.registry import exercises_of
from evaltutor.grading.assignments.notebooks import make_notebook
from evaltutor.syllabus import CAPSTONE, Lesson, lessons

_HOW_TO = (
    "These exercises go with [the lesson](../notebooks/{name}.ipynb). Run the cells in order. "
    "Write each answer, run its cell, then run the `check` below it. If you are stuck, add a cell "
    'with `hint("{first}")`, or another exercise\'s name. When you come back after a break or a '
    "reload, your answers are still here but Python has forgotten them, so choose "
    "*Run > Run All Cells* first. When you are done, compare with the "
    "[worked solutions](../solutions/{name}.ipynb)."
)
_SOLVED = (
    "These are worked answers to [the exercises](../exercises/{name}.ipynb) of "
    "[the lesson](../notebooks/{name}.ipynb). Yours may be written differently and be just as right."
)
_IMPORTS_CHECK = re.compile(r"^from evaltutor import .*\bcheck\b", re.M)
_NOT_THE_LEARNERS = (
    "\nfrom evaltutor.record import stop_recording\n\n"
    "stop_recording()  # The checks in this notebook do not count towards your progress."
)
_REVIEW = (
    "**Review.** Come back in a few days for fresh questions, first on the mistakes that you made "
    "here. Run `from evaltutor import review` and then `review()` in a new cell, or use the end of "
    "[lesson 00](../notebooks/00_start_here.ipynb), which also shows your progress through the course."
)


def _onward(lesson: Lesson) -> list[Cell]:
    """A link to the next lesson, and to the next core lesson if that is another."""

    def link(to: Lesson) -> str:
        return f"[{to.heading}](../notebooks/{to.folder}.ipynb)"

    everything = list(lessons().values())
    if not (later := everything[everything.index(lesson) + 1 :]):
        return []
    text = f"**Next.** Go on to {link(later[0])}."
    next_core = next((each for each in later if each.core), lessons()[CAPSTONE])
    if lesson.core and next_core != later[0]:
        text += f" If you keep to the core lessons, go to {link(next_core)}."
    return [markdown(text)]


def exercise_notebook(lesson: Lesson, solved: bool) -> NotebookNode:
    advice = (_SOLVED if solved else _HOW_TO).format(name=lesson.folder, first=lesson.exercises[0])
    cells = [markdown(f"# {lesson.heading}: {'solutions' if solved else 'exercises'}\n\n{advice}")]
    for number, exercise in enumerate(exercises_of(lesson), start=1):
        cells += [cell for cell in exercise.opening if cell not in cells]
        cells += exercise.notebook_cells(number, solved)
    cells += [markdown("## Your progress"), Cell("progress()")]
    if solved:
        # It shares a cell with the import of `check`, so that it cannot be skipped.
        at = next(i for i, cell in enumerate(cells) if _IMPORTS_CHECK.search(cell.source))
        cells[at] = cells[at]._replace(source=cells[at].source + _NOT_THE_LEARNERS)
    else:
        cells.append(markdown(_REVIEW))
    cells += _onward(lesson)
    return make_notebook(cells, exercises_of=lesson.number)
