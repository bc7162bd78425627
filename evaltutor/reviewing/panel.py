"""`review`: a panel that asks a question, explains its answer, and offers the next."""

import html
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import ipywidgets
import numpy as np
from IPython.display import display

from evaltutor import _mode
from evaltutor.checks.answer import local_answer
from evaltutor.checks.decide import Choice
from evaltutor.checks.exercise import Verdict
from evaltutor.checks.feedback import BAR_COLOURS, Note
from evaltutor.checks.practice_question import title_of
from evaltutor.record.log import Record, learners_record
from evaltutor.reviewing.markup import Markup, link, links, warning_about
from evaltutor.reviewing.placement import Placement
from evaltutor.reviewing.selection import Selector
from evaltutor.reviewing.typed_number import readings_of
from evaltutor.syllabus import find_lesson
from evaltutor.widgets.access import access_aid
from evaltutor.widgets.still import show_with_still

_BLUE = "#0072b2"


def review(lessons: Iterable[str] | str | None = None) -> None:
    """Ask fresh questions: first on your own mistakes, then on the lessons passed longest ago.

    With no history it is a short placement test. `review(lessons=["03"])` keeps to those lessons.
    """
    if _mode.collecting_answers:
        return
    is_one = isinstance(lessons, str) or not isinstance(lessons, Iterable | None)
    try:
        only = [find_lesson(each) for each in ([lessons] if is_one else lessons or ())]
    except LookupError as error:
        display(Note("Which lesson?", str(error)))
        return
    selector = Selector(np.random.default_rng(), list(dict.fromkeys(only)))
    still = {"text/html": "", "text/plain": "A practice question."}
    panel = ReviewPanel(learners_record(), selector)
    show_with_still(panel, still, {}, "Run the cell to get a practice question.")


def _button(words: str, role: str) -> ipywidgets.Button:
    button = ipywidgets.Button(description=words, layout={"width": "auto", "height": "auto"})
    return button.add_class(f"evaltutor-{role}")


def _to_read(markup: str) -> str:
    """A block to which panel.js moves the keyboard's focus when it appears."""
    return f'<div class="evaltutor-to-read" tabindex="-1">{markup}</div>'


class ReviewPanel(ipywidgets.VBox):
    """One question at a time. The first answer that can be read is final, and is recorded."""

    def __init__(self, record: Record, selector: Selector) -> None:
        self._record, self._selector = record, selector
        self.question, self.feedback, self.remark = Markup(), Markup(), Markup()
        # Sent as the field is left, so the whole number is here before the click on `submit`.
        self.number = ipywidgets.Text(description="Your answer", continuous_update=False)
        self.submit, self.give_up = _button("Check", "submit"), _button("I do not know", "give-up")
        self.onward = _button("Next question", "onward")
        self.options: list[ipywidgets.Button] = []
        self._controls = ipywidgets.Box(layout={"flex_flow": "row wrap"})
        self.submit.on_click(lambda _: self._answer_number())
        self.give_up.on_click(lambda _: self._finish(None))
        self.onward.on_click(lambda _: self._ask() if self._is_answered else None)
        blocks = [self.question, self._controls, self.remark, self.feedback, self.onward]
        # When the kernel is gone, the first child is hidden.
        super().__init__([ipywidgets.VBox(blocks), access_aid(__package__, "panel")])
        self.add_class("evaltutor-live").add_class("evaltutor-review")
        self._ask()

    def _ask(self) -> None:
        self.turn = self._selector.next_turn(self._record.history())
        question, earlier = self.turn.question, self.options
        why = Note(f"Lesson {self.turn.lesson.number}.", self.turn.reason)
        asked = Note(title_of(question), f"\n\n{question.question}", _BLUE)
        picture = question.plot()._repr_mimebundle_()[0]["text/html"] if question.plot else ""
        self.options = []
        for letter, option in question.by_letter.items() if isinstance(question, Choice) else ():
            button = _button(f"({letter}) {option.text.replace('`', '')}", "option")
            button.on_click(partial(self._answer_letter, letter))
            self.options.append(button)
        self.number.value = ""
        self.feedback.show("")
        self.remark.show("")
        self._controls.children = [*(self.options or [self.number, self.submit]), self.give_up]
        self._set_answered(False)
        notes = warning_about(self._record) + why._repr_html_() + asked._repr_html_()
        self.question.show(_to_read(notes + picture))
        for button in earlier:
            button.close()

    def _set_answered(self, is_answered: bool) -> None:
        self._is_answered = is_answered
        for control in self._controls.children:
            control.disabled = is_answered
        # Not None, which never arrives from the browser build's kernel.
        self.onward.layout.display = "block" if is_answered else "none"

    def _answer_letter(self, letter: str, button: ipywidgets.Button) -> None:
        if not self._is_answered:
            button.add_class("evaltutor-chosen")
            self._finish(self.turn.question.judge(local_answer(letter)))

    def _answer_number(self) -> None:
        if self._is_answered:
            return
        question = self.turn.question
        verdicts = [question.judge(local_answer(each)) for each in readings_of(self.number.value)]
        if not verdicts:
            return self._try_again("Type one number, such as `0.25`, `1/4` or `1200`.")
        verdict = max(verdicts, key=lambda each: each.status == "passed")
        if verdict.mistake and verdict.mistake not in question.mistake_names:
            return self._try_again(verdict.message)  # too few decimals, or a percentage
        self._finish(verdict if verdict.mistake else replace(verdict, message=""))

    def _try_again(self, advice: str) -> None:
        self.remark.show(f'<div role="alert">{Note("Try again.", advice)._repr_html_()}</div>')

    def _finish(self, verdict: Verdict | None) -> None:
        """Record and explain an answer. None stands for "I do not know"."""
        if self._is_answered:
            return
        passed = verdict is not None and verdict.status == "passed"
        self._record.add(self.turn.event(passed, verdict.mistake if verdict else None))
        worked = self.turn.question.worked_answer()
        if verdict is None:
            note = Note("Here is how.", worked)
        elif passed:
            note = Note("Right.", worked, BAR_COLOURS["passed"])
        else:
            note = Note("Not this time.", f"{verdict.message}\n\n{worked}", BAR_COLOURS["failed"])
        markup = f"{note._repr_html_()}<p>This comes from {link(self.turn.lesson)}.</p>"
        placement = Placement.of(self._record.history())
        is_placed = self.turn.kind == "placement" and placement.is_over
        self.onward.description = "Go on practising" if is_placed else "Next question"
        self.remark.show("")
        self._set_answered(True)
        markup += placement_html(placement) if is_placed else ""
        unsaved = warning_about(self._record) if self._record.why_not_saved else ""
        self.feedback.show(_to_read(markup + unsaved))


def placement_html(placement: Placement) -> str:
    first, *rest = placement.to_take
    if placement.missed:
        advice = f"Start at {link(first)}."
        advice += " Then take these core lessons, which you missed or did not reach:" * bool(rest)
    else:
        advice = f"Go beyond the core lessons, starting at {link(first)}, and then:"
    known = html.escape(", ".join(each.number for each in placement.right))
    caution = (
        f"<p>You were right about {'lessons' if len(placement.right) > 1 else 'lesson'} {known}. "
        "One question is little evidence, so try a lesson's exercises before you skip it.</p>"
    )
    return (
        f"<p><strong>The placement test is over.</strong> You got {len(placement.right)} of "
        f"{placement.n_asked} right. {advice}</p>{links(rest)}{caution if known else ''}"
    )
