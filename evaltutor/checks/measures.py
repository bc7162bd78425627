"""Ready-made measures for checks by simulation, and the sentences that report them."""

import math
from typing import Any

import numpy as np

from evaltutor.checks.exercise import NotPassed
from evaltutor.checks.values import as_array, as_number, show

# Goes with `score_measures`.
EVIDENCE = "On {setting} you reported {reported:.2f} on average. The truth is {truth:.2f}."
# These go with `interval_measures`, and the second also needs a measure `needed`.
COVERAGE = "On {setting}, your intervals held the truth {coverage:.0%} of the time."
WIDTHS = "On {setting}, your average width was {width:.3f}, where 95% takes about {needed:.3f}. "


def require_number(value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    number = as_number(value)
    if number is None or not (math.isfinite(number) and low <= number <= high):
        span = f" from {low:g} to {high:g}" if math.isfinite(high) else ""
        raise NotPassed(
            f"Your function should return one number{span}, but returned {show(value, 8)}."
        )
    return number


def require_numbers(value: Any, length: int, what: str) -> np.ndarray:
    """`what` completes "should return ...", as in "a pair (low, high)". Infinity is let through."""
    numbers = as_array(value, length)
    if numbers is None or np.isnan(numbers).any():
        raise NotPassed(f"Your function should return {what}, but returned {show(value, 8)}.")
    return numbers


def score_measures(returned: Any, truth: float) -> dict[str, float]:
    """The measures of an answer that reports one number."""
    reported = require_number(returned)
    error = reported - truth
    return {"reported": reported, "truth": truth, "error": error, "distance": abs(error)}


def interval_measures(returned: Any, truth: float) -> dict[str, float]:
    """The measures of an answer that reports `(low, high)`."""
    low, high = require_numbers(returned, 2, "a pair of numbers (low, high)")
    if low > high:
        raise NotPassed(f"The low end comes first, but your function returned {show(returned)}.")
    return {"coverage": float(low <= truth <= high), "width": high - low, "truth": truth}
