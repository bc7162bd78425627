"""Print a few draws of each practice question, and save their plots in build/practice.

python -m tools.practice 01 04
"""

import sys

import numpy as np

from evaltutor.checks.decide import Choice
from evaltutor.checks.practice_question import Question, title_of
from evaltutor.checks.registry import practice_of
from evaltutor.plots.style import course_style
from evaltutor.syllabus import find_lesson
from tools import ROOT

OUT = ROOT / "build" / "practice"
N_DRAWS = 3


def _show(version: Question, seed: int) -> None:
    print(f"\n== {version.name}, seed {seed}: {title_of(version)}\n{version.question}")
    if version.plot:
        picture, path = version.plot(), OUT / f"{version.name}_{seed}.png"
        with course_style():
            picture.figure.savefig(path, dpi=96)
        print(f"[{path.relative_to(ROOT)}] {picture.alt}")
    if isinstance(version, Choice):
        for option in version.options:
            print(f"- {option.text} [{option.mistake or 'RIGHT'}] {option.explanation}")
    else:
        print(f"- {version.value:.6g} [RIGHT] {version.explanation}")
        for wrong in version.wrong:
            print(f"- {wrong.value:.6g} [{wrong.mistake}] {wrong.explanation}")


def main(numbers: list[str]) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        for question in practice_of(find_lesson(number)):
            for seed in range(N_DRAWS):
                _show(question.for_student(np.random.default_rng(seed), None), seed)


if __name__ == "__main__":
    main(sys.argv[1:])
