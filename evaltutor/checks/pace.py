"""Tells an answer that is slow from one that is stuck, when it has to be stopped."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from evaltutor.checks.answer import Answer

SLOW = (
    "It was giving results, only slowly. The check calls it many times, so look for a way to do "
    "less work in each call."
)
STUCK = "One call never came back, which points to a loop with no end or to far too much work."
STUCK_FACTOR = 20  # times the slowest call that did come back


class Pace:
    """A record of how long the calls to an answer took, and of one that was cut short."""

    def __init__(self) -> None:
        self._slowest = self._unfinished = 0.0

    def watch(self, answer: Answer) -> Answer:
        return replace(
            answer,
            call=answer.call and self._timed(answer.call, lambda *_: 1),
            call_each=answer.call_each and self._timed(answer.call_each, len),
        )

    def _timed(self, call: Callable[..., Any], count: Callable[..., int]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            started = monotonic()
            try:
                result = call(*arguments)
            finally:
                self._unfinished = (monotonic() - started) / max(count(*arguments), 1)
            self._slowest, self._unfinished = max(self._slowest, self._unfinished), 0
            return result

        return timed

    @property
    def is_stuck(self) -> bool:
        return self._unfinished > STUCK_FACTOR * self._slowest

    @property
    def advice(self) -> str:
        if self.is_stuck:
            return STUCK
        return SLOW if self._slowest else ""
