"""The parts of a check by simulation: worlds to draw data sets from, cuts, and direct probes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

Measures = dict[str, np.ndarray]


class Trial(NamedTuple):
    """One data set: what the answer is given, and what only the check knows."""

    arguments: tuple[Any, ...]
    hidden: Any


class Finding(NamedTuple):
    """Evidence that an answer is wrong, with the one `cause` that it proves or its `usual_causes`."""

    evidence: str
    mistake: str
    cause: str = ""
    usual_causes: str = ""


@dataclass(frozen=True)
class Bound:
    """A cut on the average of one measure over a setting's data sets.

    `message` gives the evidence. It, `cause` and `usual_causes` may quote `{setting}`, and any
    measure's average by its name. `promised` is the share that the statement asks for, if the cut
    leaves room beyond it.
    """

    measure: str
    mistake: str
    message: str
    at_least: float = -math.inf
    at_most: float = math.inf
    cause: str = ""
    usual_causes: str = ""
    promised: float | None = None

    def room(self, average: float) -> float:
        """How far inside the bound an average lies; negative when it is outside."""
        if not math.isfinite(average):
            return -math.inf
        return min(average - self.at_least, self.at_most - average)

    def finding(self, words: Mapping[str, Any]) -> Finding:
        evidence, *causes = (
            text.format(**words).strip() for text in (self.message, self.cause, self.usual_causes)
        )
        return Finding(evidence, self.mistake, *causes)

    def shortfall(self, average: float) -> float:
        """How far an average lies from the promise, on the side of the nearest cut."""
        if self.promised is None:
            return 0
        is_floor = self.promised - self.at_least < self.at_most - self.promised
        return self.promised - average if is_floor else average - self.promised


@dataclass(frozen=True)
class Setting:
    """A kind of world. `description` completes "On 20 ...", as in "data sets of pure noise".

    The check draws at least `min_trials` data sets and at most `n_trials`. To name a mistake, it
    compares answers on the first `n_compared`. A setting with no bounds serves only for that.
    With `compare_average`, it compares their average, which evens out the luck of folds and seeds.
    """

    description: str
    draw: Callable[[np.random.Generator], Trial]
    n_trials: int
    bounds: Sequence[Bound]
    n_compared: int = 3
    min_trials: int = 6
    compare_average: bool = False


@dataclass(frozen=True)
class Probe:
    """A direct test of one promise, on inputs built so that breaking it has to show.

    `test(call, rng)` calls the answer as it likes, and returns a finding if the promise is broken.
    `description` completes "That was on ...", as in "a table whose rows are all distinct".
    """

    description: str
    test: Callable[[Callable[..., Any], np.random.Generator], Finding | None]
