"""HTML that lives in a widget, so that a saved notebook holds nothing from the record."""

import html
from collections.abc import Sequence

import ipywidgets

from evaltutor.checks.feedback import Note
from evaltutor.record.log import Record
from evaltutor.syllabus import Lesson


class Markup(ipywidgets.Output):
    """A block of HTML. Unlike in `ipywidgets.HTML`, its links open notebooks inside JupyterLab."""

    def show(self, markup: str) -> None:
        output = {"output_type": "display_data", "data": {"text/html": markup}, "metadata": {}}
        self.outputs = (output,) if markup else ()


def link(lesson: Lesson, text: str = "", folder: str = "notebooks") -> str:
    words = html.escape(text or lesson.heading)
    title = f' title="{html.escape(lesson.heading)}"' if text else ""
    return f'<a href="../{folder}/{lesson.folder}.ipynb"{title}>{words}</a>'


def links(lessons: Sequence[Lesson]) -> str:
    return "<ul>" + "".join(f"<li>{link(each)}</li>" for each in lessons) + "</ul>"


def warning_about(record: Record) -> str:
    return Note("Your record.", record.warning)._repr_html_() if record.warning else ""
