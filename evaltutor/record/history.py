"""What a learner's events add up to."""

from collections.abc import Iterable

from evaltutor.record.event import Event
from evaltutor.syllabus import Lesson, lessons


class History:
    """Events from the oldest to the newest, without those of lessons that the course lacks."""

    def __init__(self, events: Iterable[Event]) -> None:
        known = (each for each in events if each.lesson in lessons())
        self.events = sorted(known, key=lambda each: each.time)

    def of_kind(self, *kinds: str) -> list[Event]:
        return [each for each in self.events if each.kind in kinds]

    def passed_in(self, lesson: Lesson) -> set[str]:
        """The lesson's exercises that have ever been passed."""
        passed = {each.name for each in self.of_kind("exercise") if each.passed}
        return passed.intersection(lesson.exercises)

    def open_mistakes(self) -> list[Event]:
        """The latest wrong answer on each topic that no practice question has cleared since.

        Passing the exercise clears nothing: its feedback had just given the mistake away.
        """
        still_open: dict[tuple[str, str], Event] = {}
        for event in self.events:
            for topic in event.clears:
                still_open.pop((event.lesson, topic), None)
            if not event.passed:
                still_open[event.lesson, event.topic] = event
        return sorted(still_open.values(), key=lambda each: each.time)

    def is_news(self, event: Event) -> bool:
        """Whether a verdict on an exercise says more than the record does already."""
        earlier = [each for each in self.of_kind("exercise") if each.name == event.name]
        if not earlier or (earlier[-1].passed, earlier[-1].topic) != (event.passed, event.topic):
            return True
        return not event.passed and not any(
            (each.lesson, each.topic) == (event.lesson, event.topic)
            for each in self.open_mistakes()
        )
