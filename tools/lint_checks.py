"""Run ruff and mypy on each exercise's check and answers cells, and on the practice questions.

python -m tools.lint_checks
"""

import shutil
import subprocess
import sys

from evaltutor.checks.cells import read_cells
from evaltutor.syllabus import COURSE
from tools import ROOT

OUT = ROOT / "build" / "checks"


def main() -> int:
    shutil.rmtree(OUT, ignore_errors=True)
    for path in COURSE.glob("*/exercises/*.py"):
        folder, text = OUT / f"lesson_{path.parents[1].name}", path.read_text(encoding="utf-8")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "__init__.py").touch()
        if path.name.startswith("_shared"):
            shutil.copy(path, folder)
        for tag, suffix in (("check", ""), ("answers", "_answers")):
            code = ""
            for cell in (cell for cell in read_cells(text) if tag in cell.tags):
                code += "\n" * (cell.line - code.count("\n")) + cell.source  # on the same lines
                (folder / f"{path.stem}{suffix}.py").write_text(code, encoding="utf-8")
    for path in COURSE.glob("*/practice.py"):
        shutil.copy(path, OUT / f"lesson_{path.parent.name}")
    typed = [str(path) for path in OUT.rglob("*.py") if not path.stem.endswith("_answers")]
    commands = (
        ["ruff", "check", "--no-respect-gitignore", "--select", "F", str(OUT)],
        ["mypy", *typed],
    )
    return max(subprocess.call([sys.executable, "-m", *each], cwd=ROOT) for each in commands)


if __name__ == "__main__":
    sys.exit(main())
