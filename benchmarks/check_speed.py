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
N_STUDENTS = 5
TARGET = 3


def write_class(folder: Path) -> None:
    """Right answers, which differ by a comment so that no result can be reused."""
    assignment = of_lessons(LESSONS)
    blank = write_handout(assignment, folder)
    for number in range(N_STUDENTS):
        answers = {name: f"{code}\n# {number}" for name, code in solutions_of(assignment).items()}
        notebook = answered(blank, assignment, answers)
        atomic_write(folder / "class" / f"s{number}.ipynb", notebook.encode())


def cpu_seconds(source: Path, folder: Path, out: str) -> float:
    """The CPU time of `grade` and all of its processes, for each submission."""
    command = [sys.executable, "-m", "evaltutor", "grade", "class", "--out", out, "--jobs", "1"]
    command += [word for number in LESSONS for word in ("--lesson", number)]
    environment, seconds = os.environ | {"PYTHONPATH": str(source)}, 0.0
    with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            with suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
                seconds = max(seconds, sum(sum(each.cpu_times()[:4]) for each in family))
            time.sleep(0.1)
    results = map(json.loads, (folder / out / "results.jsonl").read_text().splitlines())
    if any(each["status"] != "passed" for line in results for each in line["exercises"]):
        raise SystemExit(f"A right answer did not pass under {source}.")
    return seconds / N_STUDENTS


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder, released = Path(scratch, "work"), Path(scratch, "released")
        released.mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", str(released)], input=archive, check=True)
        write_class(folder)
        now, before = cpu_seconds(ROOT, folder, "now"), cpu_seconds(released, folder, "before")
    print(f"CPU seconds a submission: {now:.1f} now, {before:.1f} at {RELEASE}")
    return int(before / now < TARGET)


if __name__ == "__main__":
    sys.exit(main())
