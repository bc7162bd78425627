"""The placement test: a question from each core lesson in turn, until a few have been missed."""

from dataclasses import dataclass

from evaltutor.record.history import History
from evaltutor.syllabus import Lesson, lessons

MAX_MISSED = 3
INTRODUCTION = "00"  # its exercise asks for a mistake on purpose, and shows nothing about a level


def core_lessons() -> list[Lesson]:
    return [each for each in lessons().values() if each.core]


@dataclass(frozen=True)
class Placement:
    """The core lessons, by how their question went."""

    right: list[Lesson]
    missed: list[Lesson]
    not_asked: list[Lesson]

    @classmethod
    def of(cls, history: History) -> "Placement":
        passed = {each.lesson: each.passed for each in history.of_kind("placement")}
        right, missed, not_asked = (
            [each for each in core_lessons() if passed.get(each.number) is outcome]
            for outcome in (True, False, None)
        )
        return cls(right, missed, not_asked)

    @property
    def n_asked(self) -> int:
        return len(self.right) + len(self.missed)

    @property
    def is_over(self) -> bool:
        return len(self.missed) >= MAX_MISSED or not self.not_asked

    @property
    def to_take(self) -> list[Lesson]:
        """The core lessons still needed or, if there are none, the first few of the others."""
        others = [e for e in lessons().values() if not e.core and e.number != INTRODUCTION]
        return [*self.missed, *self.not_asked] or others[:3]


def lessons_worked_in(history: History) -> set[str]:
    return {each.lesson for each in history.of_kind("exercise")} - {INTRODUCTION}


def is_placement_due(history: History) -> bool:
    reviewed = {each.lesson for each in history.of_kind("review")} - {INTRODUCTION}
    return not (lessons_worked_in(history) or reviewed or Placement.of(history).is_over)
