"""Which question to ask next, and why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

import numpy as np

from evaltutor.checks.practice_question import Question
from evaltutor.checks.registry import practice_of
from evaltutor.record.event import Event, Kind
from evaltutor.record.history import History
from evaltutor.reviewing.placement import (
    INTRODUCTION,
    MAX_MISSED,
    Placement,
    core_lessons,
    is_placement_due,
    lessons_worked_in,
)
from evaltutor.syllabus import Lesson, lessons

N_SURVEYED = 30  # draws, to learn which mistakes a question can show
MAX_DRAWS = 500
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Turn:
    """A drawn question. A right answer clears its own topics, and those it `stands_in_for`."""

    question: Question
    lesson: Lesson
    reason: str
    kind: Kind = "review"
    stands_in_for: tuple[str, ...] = ()

    def event(self, passed: bool, mistake: str | None) -> Event:
        topics = sorted({*topics_of(self.question), *self.stands_in_for})
        return Event(
            kind=self.kind,
            lesson=self.lesson.number,
            name=self.question.name,
            passed=passed,
            mistake=mistake,
            clears=tuple(topics) if passed else (),
        )


def topics_of(version: Question) -> set[str]:
    return {version.name, *version.mistake_names}


@cache
def possible_topics(question: Question) -> set[str]:
    rng = np.random.default_rng(0)
    return set().union(*(topics_of(question.for_student(rng, None)) for _ in range(N_SURVEYED)))


def mistakes_to_review(history: History) -> list[Event]:
    """Once exercises are begun, a miss in the placement test waits until its lesson is reached."""
    begun = lessons_worked_in(history)
    return [
        each
        for each in history.open_mistakes()
        if each.kind != "placement" or each.lesson in begun or not begun
    ]


def when(time: datetime) -> str:
    midnight = datetime.now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
    days = -(time - midnight).days
    return "today" if days < 1 else "yesterday" if days == 1 else f"{days} days ago"


class Selector:
    """Chooses one sitting's questions, from the lessons in `only` or, if it is empty, from all."""

    def __init__(self, rng: np.random.Generator, only: Sequence[Lesson] = ()) -> None:
        self._rng, self._only = rng, only
        self._asked: list[dict[str, Any]] = []

    def next_turn(self, history: History) -> Turn:
        numbers = {each.number for each in self._only or lessons().values()}
        mistakes = [each for each in mistakes_to_review(history) if each.lesson in numbers]
        if not self._only and is_placement_due(history):
            first = [each for each in mistakes if each.kind == "exercise"]
            return self._on_mistakes(history, first) or self._placing(history)
        return self._on_mistakes(history, mistakes) or self._on_oldest_lesson(history)

    def _placing(self, history: History) -> Turn:
        placement = Placement.of(history)
        reason = (
            f"Placement test, question {placement.n_asked + 1} of at most {len(core_lessons())}."
        )
        if not placement.n_asked:
            reason += (
                " There is nothing to review yet, so these questions find where you should start. "
                f"They stop once you have missed {MAX_MISSED}. If a topic is new to you, say so "
                "rather than guess."
            )
        lesson = placement.not_asked[0]
        return Turn(self._draw(history, practice_of(lesson)), lesson, reason, "placement")

    def _on_mistakes(self, history: History, mistakes: list[Event]) -> Turn | None:
        # Lessons take turns. Within one, the newest mistake in an exercise comes first.
        queue = [each for each in reversed(mistakes) if each.kind == "exercise"]
        queue += [each for each in mistakes if each.kind != "exercise"]
        reviewed = {each.lesson: each.time for each in history.of_kind("review")}
        queue.sort(key=lambda each: reviewed.get(each.lesson, _NEVER))
        for mistake in queue:
            lesson = lessons()[mistake.lesson]
            if fitting := [q for q in practice_of(lesson) if mistake.topic in possible_topics(q)]:
                question = self._draw(history, fitting, mistake.topic)
                if mistake.topic in topics_of(question):
                    return Turn(question, lesson, _same_point(mistake))
        if not queue:
            return None
        lesson = lessons()[queue[0].lesson]
        reason = f"{_went_wrong(queue[0])}, so here is a question from the same lesson."
        topics = tuple(each.topic for each in queue if each.lesson == lesson.number)
        return Turn(self._draw(history, practice_of(lesson)), lesson, reason, stands_in_for=topics)

    def _on_oldest_lesson(self, history: History) -> Turn:
        latest = {each.lesson: each for each in history.events if each.passed}
        passed = [lessons()[number] for number in latest if number != INTRODUCTION]
        lesson = min(
            self._only or passed or core_lessons(),
            key=lambda each: latest[each.number].time if each.number in latest else _NEVER,
        )
        if event := latest.get(lesson.number):
            among = "you asked for" if self._only else "you have worked on"
            reason = f"Your last right answer in this lesson was {when(event.time)}."
            if len(self._only or passed) > 1:
                reason += f" Of the lessons that {among}, it has waited longest."
        else:
            reason = "You have no right answer in this lesson yet."
        return Turn(self._draw(history, practice_of(lesson)), lesson, reason)

    def _draw(self, history: History, questions: Collection[Question], topic: str = "") -> Question:
        """A version of the question that has waited longest: on `topic`, and new if possible."""
        asked = {each.name: each.time for each in history.events}
        question = min(questions, key=lambda q: (asked.get(q.name, _NEVER), self._rng.random()))
        best = question
        for _ in range(MAX_DRAWS):
            version = question.for_student(self._rng, None)
            if not topic or topic in topics_of(version):
                best = version
                if _content(version) not in self._asked:
                    break
        self._asked.append(_content(best))
        return best


def _content(version: Question) -> dict[str, Any]:
    """What tells two versions apart. The order of the options does not."""
    key = version.key()
    return key | {"options": sorted(map(str, key.get("options", [])))}


def _went_wrong(mistake: Event) -> str:
    what = f"`{mistake.name}`" if mistake.kind == "exercise" else "a practice question"
    return f"You went wrong in {what} {when(mistake.time)}"


def _same_point(mistake: Event) -> str:
    if mistake.mistake is None:
        return f"You missed this question {when(mistake.time)}. Here is a new version of it."
    return f"{_went_wrong(mistake)}. This question gives you a chance to avoid the same mistake."
