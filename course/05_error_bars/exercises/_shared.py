"""What the checks of several exercises here have in common."""

from typing import Any

import numpy as np

from evaltutor.checks import WIDTHS, Bound, interval_measures


def against_needed_width(returned: Any, hidden: tuple[float, float]) -> dict[str, float]:
    """Width is far steadier than coverage, so it can tell a 90% interval from a 95% one."""
    truth, standard_error = hidden
    measures, needed = interval_measures(returned, truth), 2 * 1.96 * standard_error
    return {**measures, "needed": needed, "ratio": measures["width"] / needed}


def centre_and_width(returned: Any, hidden: tuple[float, float]) -> list[float]:
    """Both in units of the needed width. The logarithm sets narrow intervals apart from each other."""
    (low, high), needed = returned, 2 * 1.96 * hidden[1]
    return [
        np.arcsinh(((low + high) / 2 - hidden[0]) / needed),
        np.log((high - low) / needed + 0.1),
    ]


def covers(at_least: float, usual_causes: str) -> Bound:
    evidence = "On {setting}, your 95% intervals held the truth {coverage:.0%} of the time."
    return Bound(
        "coverage",
        "covers_too_rarely",
        evidence,
        at_least,
        usual_causes=usual_causes,
        promised=0.95,
    )


def wide_enough(at_least: float) -> Bound:
    causes = "The usual causes are a confidence below 95%, and an n that is too large."
    return Bound("ratio", "too_narrow", WIDTHS, at_least, usual_causes=causes)


def not_too_wide(at_most: float) -> Bound:
    causes = (
        "The usual causes are a confidence above 95%, an n that is too small, and a safety margin "
        "added by hand. Spare width throws away what the test showed."
    )
    return Bound("ratio", "needlessly_wide", WIDTHS, at_most=at_most, usual_causes=causes)


NINETY = (
    "Your intervals are as wide as 90% intervals, which miss twice as often as 95% allows. Leave "
    "out 2.5% on each side, not 5%: the quantiles are 0.025 and 0.975, and z is 1.96."
)
NINETY_NINE = (
    "Your intervals are as wide as 99% intervals, and spare width throws away what the test showed. "
    "For 95%, leave out 2.5% on each side: the quantiles are 0.025 and 0.975, and z is 1.96."
)
ONE_STANDARD_ERROR = (
    "Your intervals reach about one standard error to each side, which holds the truth only two "
    "times in three. For 95%, reach 1.96 standard errors."
)
