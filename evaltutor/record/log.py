"""Reading and adding to the record. No fault of its storage ever reaches the caller."""

from functools import cache

from evaltutor.record.event import Event, NewerFormat, event_of, line_of
from evaltutor.record.history import History
from evaltutor.record.storage import FILE_NAME, Storage, find_storage

_UNTIL_RESTART = "What you do now is remembered only until Python restarts."


class Record:
    """The stored events, and those of this kernel that could not be stored."""

    def __init__(self, storage: Storage | None) -> None:
        self.takes_exercises = True
        self._storage = storage
        self._unsaved: list[Event] = []
        self._n_damaged = 0
        self._cannot_read = self._cannot_write = ""

    @property
    def why_not_saved(self) -> str:
        """What kept the storage from being used when it was last tried, if anything did."""
        cause = self._cannot_read or self._cannot_write
        return f"{cause} {_UNTIL_RESTART}" if cause else ""

    @property
    def warning(self) -> str:
        """All that the learner should know about the state of the record, as last read."""
        if self._storage is None:
            return f"This notebook is not in a course folder. {_UNTIL_RESTART}"
        if self._n_damaged and not self.why_not_saved:
            lines = "1 line" if self._n_damaged == 1 else f"{self._n_damaged} lines"
            return f"`{FILE_NAME}` has {lines} that cannot be read. The rest of it is used."
        return self.why_not_saved

    def history(self) -> History:
        return History([*self._read(), *self._unsaved])

    def add(self, event: Event) -> None:
        self._unsaved.append(event)
        self._read()
        if self._storage is None or self._cannot_read:
            return
        try:
            while self._unsaved:
                self._storage.append(line_of(self._unsaved[0]))
                del self._unsaved[0]
            self._cannot_write = ""
        except OSError as error:
            self._cannot_write = f"`{FILE_NAME}` cannot be written: {error.strerror}."

    def add_exercise(self, lesson: str, name: str, passed: bool, mistake: str | None) -> None:
        """Record a verdict if it is news, so that running a notebook again changes no date."""
        event = Event(kind="exercise", lesson=lesson, name=name, passed=passed, mistake=mistake)
        if self.takes_exercises and self.history().is_news(event):
            self.add(event)

    def _read(self) -> list[Event]:
        events: list[Event] = []
        self._n_damaged, self._cannot_read = 0, ""
        try:
            text = self._storage.read() if self._storage else ""
        except OSError as error:
            text, self._cannot_read = "", f"`{FILE_NAME}` cannot be read: {error.strerror}."
        for line in filter(str.strip, text.split("\n")):
            try:
                events.append(event_of(line))
            except NewerFormat:
                self._cannot_read = (
                    f"`{FILE_NAME}` was written by a newer version of the course, so it is left "
                    "as it is. Update the course to add to it."
                )
            except ValueError:
                self._n_damaged += 1
        return events


@cache
def learners_record() -> Record:
    return Record(find_storage())


def stop_recording() -> None:
    """Keep this notebook's checks out of the learner's record, as worked solutions must."""
    learners_record().takes_exercises = False
