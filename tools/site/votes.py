"""A lesson's multiple-choice exercises, as slides for a room to vote on."""

from collections.abc import Iterator
from dataclasses import dataclass

from evaltutor.checks.decide import Choice
from evaltutor.checks.registry import questions_of
from evaltutor.syllabus import Lesson
from tools.site.layout import Slide, boxed, on_request
from tools.site.markup import blocks_of, html_of


@dataclass(frozen=True)
class Vote:
    heading: str
    slide: Slide
    notes: str


def votes_of(lesson: Lesson) -> Iterator[Vote]:
    choices = {choice.name: choice for choice in questions_of(lesson)}
    for number, name in enumerate(lesson.exercises, start=1):
        if name in choices:
            yield _vote(choices[name], number)


def _vote(choice: Choice, number: int) -> Vote:
    heading, *scenario = blocks_of(choice.cells[0].source)
    title = f"{number}. {heading.removeprefix('## ')}"
    options = [f"**({letter})** {option.text}" for letter, option in choice.by_letter.items()]
    reasons = {
        letter: html_of(f"**({letter})** {option.explanation}")
        for letter, option in choice.by_letter.items()
    }
    right = reasons.pop(choice.right_letter)
    html = html_of("\n\n".join(scenario)) + boxed("ask", html_of("\n\n".join(options)))
    return Vote(
        f"Exercise {title} `{choice.name}`",
        Slide("vote", html + on_request(right)),
        f"<h3>Right</h3>{right}<h3>Wrong</h3>{''.join(reasons.values())}",
    )
