"""One judged answer, and the line of JSON that stores it."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal, get_args

FORMAT = 1
Kind = Literal["exercise", "review", "placement"]


class NewerFormat(ValueError):
    """A line was written by a later release."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """`name` is the exercise's or the question's. `clears` lists the topics that it settled."""

    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    kind: Kind
    lesson: str
    name: str
    passed: bool
    mistake: str | None = None
    clears: tuple[str, ...] = ()

    @property
    def topic(self) -> str:
        """What a wrong answer leaves to review: its mistake, or else the question itself."""
        return self.mistake or self.name


def line_of(event: Event) -> str:
    return json.dumps({"format": FORMAT, **asdict(event), "time": event.time.isoformat()})


def event_of(line: str) -> Event:
    """Raises `ValueError` if the line is damaged."""
    try:
        stored = json.loads(line)
        if stored["format"] > FORMAT:
            raise NewerFormat
        event = Event(
            time=datetime.fromisoformat(stored["time"]).astimezone(UTC),
            clears=tuple(stored["clears"]),
            **{key: stored[key] for key in ("kind", "lesson", "name", "passed", "mistake")},
        )
    except (KeyError, TypeError, OverflowError, OSError, RecursionError) as error:
        raise ValueError(error) from None
    names = (event.lesson, event.name, event.topic, *event.clears)
    has_types = isinstance(event.passed, bool) and all(isinstance(each, str) for each in names)
    if not (has_types and event.kind in get_args(Kind)):
        raise ValueError("A field has the wrong type.")
    return event
