"""What must be the same on a desktop and in a browser. This file's text runs in both places."""

import contextlib
import dataclasses
import io
import zlib

import numpy as np

from evaltutor.checks import registry
from evaltutor.checks.cells import read_cells
from evaltutor.checks.follow_through import judge_locally


def _defined_by(cells, **names):
    names["__name__"] = "__main__"
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in cells:
            if cell.is_code and not cell.source.startswith("check("):
                exec(cell.source, names)
    return names


def known_answers(exercise, with_caught=True):
    """Each answer that the course knows, by a label, apart from the solution and a blank starter."""
    answers = {f"mistake {m.name}": m.function for m in getattr(exercise, "mistakes", ())}
    answers |= {f"option {letter}": letter for letter in getattr(exercise, "by_letter", ())}
    answers |= {f"number {i}": w.value for i, w in enumerate(getattr(exercise, "wrong", ()))}
    if exercise.kind == "repair":
        cells = [*exercise.opening, *exercise.notebook_cells(1, solved=False)]
        answers["starter"] = _defined_by(cells)[exercise.name]
    if exercise.kind == "implement" or (with_caught and exercise.is_function):
        source = (exercise.lesson.path / "exercises" / f"{exercise.name}.py").read_text("utf-8")
        cells = [cell for cell in read_cells(source) if "answers" in cell.tags]
        others = _defined_by(cells, __package__=registry.package_of(exercise.lesson))
        for name, caught in others.get("CAUGHT", {}).items():
            answers |= {f"caught {name} {i}": each for i, each in enumerate(caught)}
        if exercise.kind == "implement":
            answers |= {f"right {i}": each for i, each in enumerate(others.get("RIGHT", ()))}
    return answers


def digest(value):
    """Equal for equal data, whatever the width of its integers and the last bits of its floats."""
    if dataclasses.is_dataclass(value):
        return digest(list(vars(value).values()))
    if isinstance(value, dict):
        return digest(list(value.items()))
    if isinstance(value, list | tuple):
        return zlib.crc32(repr([digest(each) for each in value]).encode())
    if hasattr(value, "columns"):
        return digest([value[name] for name in value])
    if isinstance(value, np.random.Generator):
        return digest(value.bit_generator.state["state"]["state"] % 2**31)
    if callable(value) or (array := np.asarray(value)).ndim == 0 and array.dtype == object:
        return 0
    if array.dtype.kind in "biuf":
        rounded = (
            np.nan_to_num(array.astype(float) + np.pi * 1e-5, posinf=1e9, neginf=-1e9).round(3)
            + 0.0
        )
        return zlib.crc32(rounded.tobytes())
    return zlib.crc32(repr(array.tolist()).encode())


def large_report():
    """Numbers from so many rows that a product of two counts overflows 32 bits."""
    from evaltutor import report, stats

    rng = np.random.default_rng(0)
    y, groups = rng.integers(2, size=120_000), rng.integers(9, size=120_000)
    scores = y + rng.normal(size=len(y)).round(1)
    page = report(y, scores, 0.5, groups, {"side": groups == 0})
    numbers = [
        table.select_dtypes("number").to_numpy(float) for table in (page.metrics, page.slices)
    ]
    cost = stats.ThresholdSweep(y, scores).counts(0.5).cost(10**6, 10**6)
    return [float(cost), *np.concatenate(numbers, axis=None).tolist()]


def findings(number, with_caught=True):
    """The verdict on each known answer of a lesson, and a digest of the data that it is tried on."""
    found = {}
    lesson = next(each for each in registry.index().values() if each.number == number)
    for exercise in registry.exercises_of(lesson):
        for label, answer in known_answers(exercise, with_caught).items():
            verdict = judge_locally(exercise, [], {exercise.name: answer})
            found[f"{exercise.name}: {label}"] = [verdict.status, verdict.mistake]
        if exercise.kind == "implement":
            found[f"{exercise.name}: data"] = digest([c.arguments for c in exercise.cases(0)])
        elif exercise.is_function:
            places = range(len(exercise.settings))
            trials = [exercise.trial(0, place, n).arguments for place in places for n in range(3)]
            found[f"{exercise.name}: data"] = digest(trials)
        for case_number, level in exercise.practice_cases:
            from evaltutor.cases import case, practice

            opened = practice(case_number, level)
            unpacked = case.unpack(case.pack(opened))
            found[f"{exercise.name}: case"] = [
                *(digest(each.data) for each in (opened, unpacked)),
                *(repr(each) for each in (opened, unpacked.run())),
                round(exercise.truth.truth, 3),
            ]
    return found
