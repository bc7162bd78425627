"""Ends an endless loop in a browser, where there are no signals and the Stop button does nothing."""

import math
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import monotonic
from types import CodeType
from typing import Any

from evaltutor.checks.answer import Answer, Reply
from evaltutor.checks.exercise import NotPassed
from evaltutor.checks.pace import SLOW, Pace

IS_NEEDED = sys.platform == "emscripten"
SECONDS_A_CALL = 15
# All calls together get this many times what the grader allows on a desktop.
SLOWER = 5
_TOOL = 4  # one of the ids that sys.monitoring assigns to no kind of tool


class _OutOfTime(BaseException):
    pass


@contextmanager
def time_limited(answer: Answer, desktop_seconds: float) -> Iterator[Answer]:
    """The answer, with calls that end in `NotPassed` when they take too long.

    The clock is read at each jump and call in the learner's code, so libraries run at full speed.
    Once time is up, every one of those raises, and so no `except` can keep a loop going.
    """
    pace = Pace()
    if not IS_NEEDED or (unlimited := pace.watch(answer).call) is None:
        yield answer
        return
    places = (
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
        Path(__file__).parents[1],
    )
    libraries = (
        "<frozen ",
        *(path for path in sys.path if path.endswith(".zip")),
        *map(str, places),
    )
    monitoring = sys.monitoring  # type: ignore[attr-defined, unused-ignore]
    deadline, left, was_stopped = math.inf, SLOWER * desktop_seconds, False

    def watch(code: CodeType, _offset: int, _target: int = 0) -> Any:
        nonlocal deadline, was_stopped
        if code.co_filename.startswith(libraries):
            if code.co_name == "<module>" and deadline < math.inf:
                deadline = monotonic() + SECONDS_A_CALL  # a slow import is not the learner's fault
            return monitoring.DISABLE
        if monotonic() > deadline:
            was_stopped = True
            raise _OutOfTime
        return None

    def call(*arguments: Any) -> Reply:
        nonlocal deadline, left
        if left < 0:
            raise NotPassed(
                f"Your function was stopped after {SLOWER * desktop_seconds:g} seconds in all. "
                f"{SLOW}",
                status="timed_out",
            )
        started = monotonic()
        deadline = started + SECONDS_A_CALL
        try:
            reply = unlimited(*arguments)
        except _OutOfTime:
            pass
        finally:
            deadline, left = math.inf, left - (monotonic() - started)
        if was_stopped:
            raise NotPassed(
                f"Your function was stopped after {SECONDS_A_CALL:g} seconds on one input. "
                f"{pace.advice}",
                status="timed_out",
            )
        return reply

    events = monitoring.events.JUMP, monitoring.events.PY_START
    monitoring.use_tool_id(_TOOL, "evaltutor")
    try:
        for event in events:
            monitoring.register_callback(_TOOL, event, watch)
        monitoring.set_events(_TOOL, sum(events))
        yield replace(answer, call=call)
    finally:
        monitoring.set_events(_TOOL, 0)
        monitoring.free_tool_id(_TOOL)
