"""What a notebook shows while a check runs: its progress, which the verdict then replaces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from evaltutor.checks.answer import Answer
from evaltutor.checks.feedback import Note
from evaltutor.checks.pace import Pace

QUIET_SECONDS = 1.5  # a check that is over by then shows only its verdict
SECONDS_A_FRAME = 0.4
PATIENCE_SECONDS = 5  # a learner who stops sooner has not given a slow answer time to return


class Waiting:
    """The one output of a call to `check` or `progress`. `display` is IPython's function."""

    def __init__(self, display: Callable[..., Any]) -> None:
        self._display, self._pace, self._started = display, Pace(), monotonic()
        self._next_frame = self._started + QUIET_SECONDS
        self._handle: Any = None

    def watch(self, name: str, answer: Answer) -> Answer:
        self._pace, self._started = Pace(), monotonic()
        return replace(self._pace.watch(answer), on_progress=partial(self._report, name))

    def _report(self, name: str, text: str) -> None:
        if monotonic() < self._next_frame:
            return
        note = Note(f"Checking {name}.", text)
        if self._handle:
            self._handle.update(note)
        else:
            self._handle = self._display(note, display_id=True)
        # Outside IPython there is no handle, and every frame would be a new line.
        self._next_frame = monotonic() + SECONDS_A_FRAME if self._handle else float("inf")

    def show(self, note: Note) -> None:
        (self._handle.update if self._handle else self._display)(note)

    @property
    def advice(self) -> str:
        """Words to follow "You stopped the check."."""
        has_waited = monotonic() - self._started > PATIENCE_SECONDS
        return f" {self._pace.advice}".rstrip() * has_waited
