"""Where the record's text is kept: a file in the course folder, or the browser's storage."""

import errno
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

FILE_NAME = "progress.jsonl"  # as in the browser build's record.js
# `evaltutor start` leaves the first in its folder. A clone has only the second.
_STARTED, _FIRST_EXERCISES = ".evaltutor.json", "exercises/00_start_here.ipynb"


class Storage(Protocol):
    """Lines are only ever added, so two kernels cannot undo each other and damage stays local."""

    def read(self) -> str: ...

    def append(self, line: str) -> None: ...


@dataclass(frozen=True)
class FileStorage:
    path: Path

    def read(self) -> str:
        if not self.path.exists():
            return ""
        if not self.path.is_file():
            raise OSError(errno.EINVAL, "It is not a file")
        return self.path.read_text(encoding="utf-8-sig", errors="replace")

    def append(self, line: str) -> None:
        with self.path.open("ab+", buffering=0) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            is_cut_short = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_cut_short + f"{line}\n".encode())


def course_folder_of(working_folder: Path) -> Path | None:
    """The learner's course folder, if a notebook in `working_folder` belongs to one."""
    if (working_folder / _STARTED).is_file():
        return working_folder
    parent = working_folder.parent
    if working_folder.name in ("notebooks", "exercises", "solutions") and any(
        (parent / name).is_file() for name in (_STARTED, _FIRST_EXERCISES)
    ):
        return parent
    return None


def find_storage() -> Storage | None:
    # The browser build's kernel.js provides this module, since its files may not be kept.
    if browser := sys.modules.get("evaltutor_browser_record"):
        return browser
    try:
        folder = course_folder_of(Path.cwd())
    except OSError:
        return None
    return FileStorage(folder / FILE_NAME) if folder else None
