"""The course's parts and lessons, in order, as `course/course.toml` lists them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the course, and the notebooks made from it, inside the package.
IS_INSTALLED = (_PACKAGE / "course" / "course.toml").exists()
COURSE = (_PACKAGE if IS_INSTALLED else _PACKAGE.parent) / "course"
NOTEBOOKS_ROOT = COURSE if IS_INSTALLED else _PACKAGE.parent
CAPSTONE = "27"  # the lesson with which the core lessons finish


@dataclass(frozen=True, eq=False)
class Lesson:
    """One entry of `course.toml`. `exercises` names the graded ones, in order."""

    folder: str
    title: str
    minutes: int
    exercises: Sequence[str]
    core: bool = False
    choices: str = ""
    builds_on: Sequence[str] = ()

    @property
    def number(self) -> str:
        """Such as `03`, or `24b` for a lesson that was added after lesson 24."""
        return self.folder.partition("_")[0]

    @property
    def heading(self) -> str:
        return f"{self.number} · {self.title}"

    @property
    def path(self) -> Path:
        return COURSE / self.folder


@dataclass(frozen=True)
class Part:
    title: str
    lessons: Sequence[Lesson]
    covers: str = ""


@cache
def parts() -> list[Part]:
    listed = tomllib.loads((COURSE / "course.toml").read_text(encoding="utf-8"))["parts"]
    return [
        Part(**part | {"lessons": [Lesson(**lesson) for lesson in part["lessons"]]})
        for part in listed
    ]


@cache
def lessons() -> dict[str, Lesson]:
    """Every lesson, under its number."""
    return {lesson.number: lesson for part in parts() for lesson in part.lessons}


def exercise_files() -> dict[str, Path]:
    """Every file that the exercises are loaded from, by its path inside an installed package."""
    patterns = ("course.toml", "*/questions.toml", "*/practice.py", "*/exercises/*.py")
    paths = (path for pattern in patterns for path in COURSE.glob(pattern))
    return {f"course/{path.relative_to(COURSE).as_posix()}": path for path in paths}


def find_lesson(number: object) -> Lesson:
    """The lesson with this number, which may lack its leading zero."""
    for lesson in lessons().values():
        if str(number).lower() in (lesson.number, lesson.number.removeprefix("0")):
            return lesson
    raise LookupError(f"There is no lesson {number!r}. The lessons are {', '.join(lessons())}.")
