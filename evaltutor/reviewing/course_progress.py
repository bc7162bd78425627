"""`course_progress`: how far the learner has come in the whole course, and what to do next."""

import html

from evaltutor import _mode
from evaltutor.record.history import History
from evaltutor.record.log import learners_record
from evaltutor.reviewing.markup import Markup, link, warning_about
from evaltutor.reviewing.placement import Placement, lessons_worked_in
from evaltutor.reviewing.selection import mistakes_to_review
from evaltutor.syllabus import Lesson, Part, lessons, parts
from evaltutor.widgets.still import show_with_still


def course_progress() -> None:
    """Show the exercises that you have passed in every lesson, and what to do next."""
    if _mode.collecting_answers:
        return
    record, block = learners_record(), Markup()
    block.show(progress_html(record.history()) + warning_about(record))
    block.add_class("evaltutor-live")
    still = {"text/html": "", "text/plain": "Your progress through the course."}
    show_with_still(block, still, {}, "Run the cell to see your progress through the course.")


def progress_html(history: History) -> str:
    everything = list(lessons().values())
    n_passed = sum(len(history.passed_in(each)) for each in everything)
    n_done = sum(not _n_left(history, each) for each in everything)
    rows = "".join(_row(history, part) for part in parts())
    head = "".join(f'<th style="text-align: left">{each}</th>' for each in ("Part", "Lessons"))
    return (
        f"<p>You have passed {n_passed} of {sum(len(each.exercises) for each in everything)} "
        f"exercises, and finished {n_done} of {len(everything)} lessons.</p>"
        f"<p><strong>Next.</strong> {_next_step(history)}{_to_review(history)}</p>"
        f'<table style="margin-left: 0; font-size: inherit"><tr>{head}</tr>{rows}</table>'
    )


def _n_left(history: History, lesson: Lesson) -> int:
    return len(lesson.exercises) - len(history.passed_in(lesson))


def _row(history: History, part: Part) -> str:
    def entry(lesson: Lesson) -> str:
        n_passed = len(history.passed_in(lesson))
        state = f"{n_passed} of {len(lesson.exercises)}" if _n_left(history, lesson) else "done"
        label = f" <strong>({state})</strong>" if n_passed else ""
        return f'<span style="white-space: nowrap">{link(lesson, lesson.number)}{label}</span>'

    cells = (html.escape(part.title), ", ".join(map(entry, part.lessons)))
    return "<tr>" + "".join(f'<td style="text-align: left">{each}</td>' for each in cells) + "</tr>"


def _next_step(history: History) -> str:
    placement = Placement.of(history)
    if placement.is_over and not lessons_worked_in(history):
        return f"Your placement test suggests starting at {link(placement.to_take[0])}."
    everything = list(lessons().values())
    if not (worked := history.of_kind("exercise")):
        return f"Try {link(everything[0], 'the first exercise', 'exercises')}."
    latest = lessons()[worked[-1].lesson]
    if n_left := _n_left(history, latest):
        exercises = link(latest, f"the exercises of {latest.heading}", "exercises")
        return f"Finish {exercises}, where you have {n_left} left."
    place = everything.index(latest)
    for lesson in everything[place:] + everything[:place]:
        if _n_left(history, lesson):
            return f"Go on to {link(lesson)}."
    return "You have finished the course. <code>review()</code> will keep it fresh."


def _to_review(history: History) -> str:
    if not (count := len(mistakes_to_review(history))):
        return ""
    mistakes = "1 mistake" if count == 1 else f"{count} mistakes"
    return f" You also have {mistakes} to go over with <code>review()</code>."
