"""The number that a learner means by what they typed."""

import math
import re
from contextlib import suppress


def readings_of(typed: str) -> list[float]:
    """Each number that the text could stand for, the likeliest first. `1,250` and `5%` have two."""
    text = typed.strip().replace("\N{MINUS SIGN}", "-")
    if text.endswith("%"):
        return [each / by for each in readings_of(text.rstrip("%")) for by in (100, 1)]
    spellings = [text.replace(",", ".")]
    if re.fullmatch(r"-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?", text):
        spellings.insert(0, re.sub("[, ]", "", text))
    numbers = []
    for spelling in spellings:
        above, slash, below = spelling.partition("/")
        with suppress(ValueError, ZeroDivisionError):
            numbers.append(float(above) / float(below if slash else 1))
    return list(filter(math.isfinite, numbers))
