"""Which known procedure an answer behaves like, judged by what each returns on the same data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

# The nearest procedure is named only if it is this much nearer than any with another name.
RATIO = 0.4
# In units of a setting's usual difference. Beyond it, one wild value is as far as another.
FARTHEST = 4
# For each setting, the numbers that were returned on its data sets, end to end.
Behaviour = Sequence[np.ndarray]


def numbers_in(returned: Any, _hidden: Any = None) -> list[float]:
    """Every number in a plain value, in order."""
    if isinstance(returned, list):
        return [number for item in returned for number in numbers_in(item)]
    return [float(returned)] if isinstance(returned, int | float) else []


def nearest(answer: Behaviour, known: Sequence[tuple[str | None, Behaviour]]) -> int | None:
    """The place in `known` of the procedure that clearly matches. Right ones are named None."""
    right = next(behaviour for name, behaviour in known if name is None)
    squares = np.zeros(len(known))
    for place, given in enumerate(answer):
        apart = np.concatenate([_gaps(each[place], right[place]) for _, each in known])
        apart = apart[np.isfinite(apart)]
        unit = max(np.sqrt(np.mean(apart**2)) if apart.size else 0, 1e-9)
        for number, (_, each) in enumerate(known):
            squares[number] += np.mean(np.minimum(_gaps(given, each[place]) / unit, FARTHEST) ** 2)
    best = int(squares.argmin())
    rivals = [
        each for each, (name, _) in zip(squares, known, strict=True) if name != known[best][0]
    ]
    return best if rivals and squares[best] < RATIO**2 * min(rivals) else None


def _gaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.shape != b.shape or a.size == 0:
        return np.array([0 if a.shape == b.shape else np.inf])
    with np.errstate(all="ignore"):
        gaps = np.where(np.isclose(a, b, rtol=1e-9, atol=1e-12, equal_nan=True), 0, np.abs(a - b))
    return np.where(np.isnan(gaps), np.inf, gaps)
