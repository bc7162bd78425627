"""CPU seconds to grade lessons 06, 08 and 15, whose checks are simulations, beside the first release.

python -m benchmarks.check_speed      Linux only, in a clone with its history
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from docs.example.make_class import answered, solutions_of
from evaltutor._files import atomic_write
from evaltutor.grading.assignments.assignment import of_lessons
from evaltutor.grading.assignments.handout import write_handout
from tools import ROOT

RELEASE = "ecaf6c4"
LESSONS = ["06", "08", "15"]
N_FURTHER = 5
TARGET = 3


def write_class(folder: Path, n_students: int) -> None:
    """Right answers, which differ by a comment so that no result can be reused."""
    assignment = of_lessons(LESSONS)
    blank = write_handout(assignment, folder)
    for number in range(n_students):
        answers = {name: f"{code}\n# {number}" for name, code in solutions_of(assignment).items()}
        notebook = answered(blank, assignment, answers)
        atomic_write(folder / "class" / f"s{number}.ipynb", notebook.encode())


def cpu_seconds(source: Path, folder: Path, n_students: int) -> float:
    """The CPU time of `grade` and all of its processes."""
    write_class(folder, n_students)
    command = [sys.executable, "-m", "evaltutor", "grade", "class", "--out", "out", "--jobs", "1"]
    command += [word for number in LESSONS for word in ("--lesson", number)]
    environment, seconds = os.environ | {"PYTHONPATH": str(source)}, 0.0
    with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            with suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
                seconds = max(seconds, sum(sum(each.cpu_times()[:4]) for each in family))
            time.sleep(0.1)
    results = map(json.loads, (folder / "out" / "results.jsonl").read_text().splitlines())
    if any(each["status"] != "passed" for line in results for each in line["exercises"]):
        raise SystemExit(f"A right answer did not pass under {source}.")
    return seconds


def main() -> int:
    further = []
    with tempfile.TemporaryDirectory() as scratch:
        (released := Path(scratch, "source")).mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", str(released)], input=archive, check=True)
        for name, source in (("now", ROOT), (RELEASE, released)):
            one, more = (
                cpu_seconds(source, Path(scratch, f"{name}_{n}"), n) for n in (1, 1 + N_FURTHER)
            )
            further.append((more - one) / N_FURTHER)
            print(
                f"{name}: {one:.1f} s for one, start-up included; {further[-1]:.1f} s for each more"
            )
    return int(further[1] / further[0] < TARGET)


if __name__ == "__main__":
    sys.exit(main())
