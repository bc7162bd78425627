"""What a submission may read: Python, its libraries, and the parts of ours that hold no answer."""

import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

# All else in the package is hidden, with its compiled copies. A folder is public as a whole.
PUBLIC = (
    *("*.py", "*.pyi", "__pycache__"),
    *("checks", "datasets", "grading", "plots", "reporting", "stats", "widgets", "worlds"),
    *("record", "reviewing"),
    *("cases/__init__.py", "cases/__init__.pyi", "cases/case.py", "cases/flaws.py"),
    *("cases/marking.py", "cases/markup.py", "cases/practice_case.py", "cases/served.py"),
)
PACKAGE = Path(__file__).resolve().parents[2]

# What Python and its libraries read outside their own folders.
_LINUX = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom"),
    *("/sys/fs/cgroup", "/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo"),
)
_MACOS = (
    *("/usr/lib", "/usr/share", "/System/Library", "/System/Cryptexes", "/Library/Fonts"),
    *("/System/Volumes/Preboot/Cryptexes", "/private/var/db/dyld", "/private/var/db/timezone"),
    *("/opt/homebrew/Cellar", "/usr/local/Cellar", "/etc/localtime", "/dev/urandom"),
)


def read_only_folder(folder: Path) -> Path:
    """The folder beside a submission's own, with what the grader gives it to read."""
    return folder.with_name(f"{folder.name}.given")


@cache
def readable_roots() -> frozenset[Path]:
    libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    packages = [path for path in sys.path if path.endswith("-packages")]
    system = _MACOS if sys.platform == "darwin" else _LINUX
    paths = (*libraries, PACKAGE, Path(os.__file__).parent, *map(Path, [*packages, *system]))
    return frozenset(path.resolve() for path in paths if path.exists())


@cache
def answer_paths() -> frozenset[Path]:
    """The oracles, keys, solutions and exercise sources that lie under a readable root.

    An editable install leaves a second copy of the course among the libraries, and the Python
    that an environment was made from may hold a third.
    """
    roots = readable_roots()
    copies = {PACKAGE}
    for root in filter(Path.is_dir, roots):
        copies.update(root.glob("evaltutor"), root.glob("python*/*-packages/evaltutor"))
    hidden = {path for copy in copies if copy.is_dir() for path in _not_public(copy.resolve())}
    checkout = PACKAGE.parent
    if checkout not in roots and any(checkout.is_relative_to(root) for root in roots):
        hidden |= {
            path
            for path in checkout.iterdir()
            if not any(root.is_relative_to(path) for root in roots)
        }
    return frozenset(hidden)


def _not_public(folder: Path, public: tuple[str, ...] = PUBLIC) -> Iterator[Path]:
    parts = [pattern.partition("/") for pattern in public]
    for path in folder.iterdir():
        inside = tuple(rest for first, _, rest in parts if fnmatch(path.name, first))
        if not inside:
            yield path
        elif "" not in inside:
            yield from _not_public(path, inside)
