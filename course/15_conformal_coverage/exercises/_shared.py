"""What the checks of several exercises here have in common."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from evaltutor.checks import Array, NotPassed, require_numbers, show


@dataclass(frozen=True)
class Noise:
    """Errors from a mixture of normal distributions, for which coverage has a formula."""

    shares: tuple[float, ...]
    means: tuple[float, ...]
    spreads: tuple[float, ...]

    def draw(self, n_rows: int, rng: np.random.Generator) -> Array:
        parts = np.searchsorted(np.cumsum(self.shares)[:-1], rng.random(n_rows))
        return rng.normal(np.take(self.means, parts), np.take(self.spreads, parts))

    def coverage(self, ends: Array) -> Array:
        """The chance that an error lies between `ends[0]` and `ends[1]`."""
        low, high = ndtr((ends[..., None] - self.means) / self.spreads) @ self.shares
        return high - low


NORMAL = Noise((1,), (0,), (1,))
# A rule that assumes normal errors covers too little of the first, and too much of the second.
TWO_KINDS = Noise((0.1, 0.8, 0.1), (-2.2, 0, 2.2), (0.2, 0.15, 0.2))
RARELY_HUGE = Noise((0.94, 0.06), (0, 0), (0.5, 6))


def interval_ends(returned: Any, n_rows: int) -> Array:
    """The lower ends in one row, and the upper ends in another."""
    what = "(lower, upper), two arrays with one number for each new row"
    if not isinstance(returned, list) or len(returned) != 2:
        raise NotPassed(f"Your function should return {what}, but returned {show(returned, 4)}.")
    ends = np.array([require_numbers(end, n_rows, what) for end in returned])
    if (ends[0] > ends[1]).any():
        raise NotPassed(
            "Some of your lower ends lie above their upper ends. Return `lower` first, and take "
            "the half-width from the errors' sizes, so that it cannot be negative."
        )
    return ends


def at_rank(errors: Array, level: float = 0.9) -> float:
    """The size of error at the conformal rank, or the largest if there are too few."""
    rank = int(np.ceil((len(errors) + 1) * level))
    return np.sort(abs(errors))[min(rank, len(errors)) - 1]


def signed(errors: Array) -> float:
    return np.sort(errors)[int(np.ceil((len(errors) + 1) * 0.9)) - 1]


LIKE = "Your intervals are what one gets by "
SIGNED = (
    LIKE + "ranking the errors with their signs. Large errors on one side then count as small "
    "ones. Take `np.abs` of the errors before you rank them."
)
ASSUMES_NORMAL = (
    LIKE + "multiplying the errors' spread by a fixed number, such as 1.645. That gives 90% only "
    "for errors of one shape, the normal bell curve. Sort the errors' sizes and take the one at "
    "the conformal rank, which works for any shape."
)
LEVEL_TOO_HIGH = (
    LIKE + "taking an error from too high in the ranking, such as at 95% or the largest. Absolute "
    "errors already count both sides, so the rank for 90% is ceil(0.9 (n + 1))."
)
LEVEL_TOO_LOW = (
    LIKE + "taking an error from too low in the ranking. Nine errors in ten must be no larger than "
    "the half-width, so sort their sizes upwards and take rank ceil(0.9 (n + 1))."
)
PADDED = (
    LIKE + "multiplying the half-width by a safety factor. The conformal rank already gives 90%, "
    "so anything more only makes the intervals less useful."
)
HALVED = (
    LIKE + "halving the error that you picked. It is already the half-width, so go that far to "
    "each side of the prediction."
)
AVERAGE_ERROR = (
    LIKE + "using a typical error, such as the MAE or RMSE, as the half-width. Far more than one "
    "error in ten is larger than that. Sort the errors' sizes and take the one at the conformal rank."
)
SQUARED = (
    LIKE + "using a squared error as the half-width, which is in the wrong units. Rank the "
    "absolute errors, or take the square root at the end."
)
