"""Linux's Landlock: which files this process may read and write."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import landlockpy
from landlockpy import AccessFS

from evaltutor.grading.sandbox.visibility import answer_paths, read_only_folder, readable_roots

_OWN_LIBRARIES = "/proc/self/maps"
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
# No links, pipes or devices: the grader looks into the folder from outside.
_ARRANGE = (
    AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)


def abi_version() -> int:
    """Landlock's ABI version, which is 0 if there is no Landlock or a container forbids it."""
    try:
        return landlockpy.abi_version()
    except (OSError, landlockpy.LandlockError):
        return 0


def restrict_files(folder: Path, secrets: Iterable[Path]) -> None:
    hidden = {str(path) for path in (*secrets, *answer_paths())}
    around_hidden = {str(parent) for path in hidden for parent in Path(path).parents}

    def cover(path: str) -> Iterator[tuple[str, AccessFS]]:
        """Rules for `path` less what is hidden in it, since Landlock can only allow."""
        if path in hidden:
            return
        if path not in around_hidden:
            yield path, _READ if os.path.isdir(path) else AccessFS.READ_FILE
            return
        yield path, AccessFS.READ_DIR  # imports list the folder
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():
                yield from cover(entry.path)

    rules = [rule for root in readable_roots() for rule in cover(str(root))]
    # scikit-learn reads this list of its own libraries, through threadpoolctl. The file is never
    # closed, or the kernel might put another in its place, which the rule would not cover.
    with contextlib.suppress(OSError):
        os.open(_OWN_LIBRARIES, os.O_PATH)
        rules.append((_OWN_LIBRARIES, AccessFS.READ_FILE))
    with landlockpy.Ruleset(handled_fs=landlockpy.fs_for_abi(abi_version())) as ruleset:
        for path, rights in [*rules, (str(read_only_folder(folder)), _READ)]:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                ruleset.allow_path(path, rights)
        ruleset.allow_path(os.devnull, AccessFS.READ_FILE | _WRITE)
        ruleset.allow_path(folder, _READ | _WRITE | _ARRANGE)
        ruleset.restrict()
