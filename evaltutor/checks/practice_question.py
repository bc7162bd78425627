"""Practice questions: a calculation or a choice that is drawn afresh each time it is asked."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evaltutor.checks.cells import markdown
from evaltutor.checks.decide import Calculation, Choice, Scenario, Worked
from evaltutor.checks.exercise import PRACTICE_SEED

Question = Calculation | Choice
Draw = Callable[[np.random.Generator], Worked | Scenario | None]
POINTS = 2  # in an assignment that names it


def practice(title: str, tolerance: float | None = None) -> Callable[[Draw], Question]:
    """A decorator that makes a question of a function from a random generator to one version.

    The function returns a `Scenario` or, if a `tolerance` is given, a `Worked`. It returns None
    for a draw that has no clear answer.
    """

    def question_of(function: Draw) -> Question:
        def draw(rng: np.random.Generator) -> Worked | Scenario | None:
            drawn = function(rng)
            if not isinstance(drawn, (Scenario if tolerance is None else Worked) | None):
                raise TypeError("return a Worked if there is a tolerance, and a Scenario if not.")
            return drawn

        fields: dict[str, Any] = {
            "name": function.__name__,
            "points": POINTS,
            "cells": [markdown(f"## {title}")],
            "draw": draw,
        }
        blank = (
            Choice(options=[], **fields)
            if tolerance is None
            else Calculation(value=0, tolerance=tolerance, explanation="", wrong=[], **fields)
        )
        return blank.for_student(blank.rng(PRACTICE_SEED), None)

    return question_of


def title_of(question: Question) -> str:
    return question.cells[0].source.removeprefix("## ")
