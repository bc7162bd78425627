"""Time the browser build beside desktop JupyterLab and a bare JupyterLite, in one Chromium.

    python -m benchmarks.browser_speed PYODIDE_DIR

It fails unless a slider's move takes at most twice the desktop's time, a check at most five times,
and lesson 00's widget comes sooner from a cold page than the bare notebook has its libraries.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from evaltutor._files import atomic_write
from evaltutor.grading.exports.wheel import zipped
from tests.integration.lab import Lab, running_lab
from tests.integration.lite import Lite, serving
from tools import ROOT
from tools.lite import pyodide
from tools.lite.build import build_lite
from tools.lite.bundle import LIBRARIES, installed_files

SLIDER_TARGET, CHECK_TARGET = 2, 5
N_MOVES = 15
# A light check and one that runs whole evaluations, with the notebook that solves each.
CHECKS = {
    "best_threshold": "03_threshold_costs",
    "honest_cv_accuracy": "08_feature_selection_leakage",
}
BARE_CELL = """%pip install -q ipywidgets lazy-loader
import ipywidgets, lazy_loader, matplotlib.pyplot, numpy, pandas, scipy.stats, sklearn.tree"""
_ONE_MOVE = """async (key) => {
    const sliders = document.querySelectorAll(".evaltutor-live [role=slider]");
    const figure = sliders[sliders.length - 1].closest(".evaltutor-live");
    const sentence = () => figure.querySelector(".evaltutor-sentence").textContent;
    const before = sentence(), start = performance.now();
    figure.querySelector("[role=slider]").dispatchEvent(new KeyboardEvent("keydown", {key}));
    while (sentence() === before) await new Promise((resume) => setTimeout(resume, 1));
    await figure.querySelector("img[width]").decode();
    return performance.now() - start;
}"""


def build_bare(out: Path, folder: Path) -> None:
    """JupyterLite as it comes, with the same Pyodide and one notebook that loads our libraries."""
    source = out.with_name("source")
    lock = pyodide.read_lock(folder, (*pyodide.PACKAGES, "jedi", "ssl"))
    shutil.copytree(folder, source / "static" / "pyodide", copy_function=shutil.copyfile)
    atomic_write(source / "static" / "pyodide" / pyodide.LOCK, json.dumps(lock).encode())
    for name in LIBRARIES:
        wheel = f"{name.replace('-', '_')}-{version(name)}-py3-none-any.whl"
        atomic_write(source / "pypi" / wheel, zipped(installed_files(name)))
    # ipywidgets asks for this package, whose only content is the page's extension.
    about = {n: c for n, c in installed_files("jupyterlab-widgets").items() if ".dist-info" in n}
    wheel = f"jupyterlab_widgets-{version('jupyterlab-widgets')}-py3-none-any.whl"
    atomic_write(source / "pypi" / wheel, zipped(about))
    kernel = {"name": "python", "display_name": "Python", "language": "python"}
    notebook = new_notebook(cells=[new_code_cell(BARE_CELL)], metadata={"kernelspec": kernel})
    atomic_write(source / "files" / "bare.ipynb", nbformat.writes(notebook).encode())
    settings = {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {"exposeAppInBrowser": True},
    }
    (source / "jupyter-lite.json").write_text(json.dumps(settings))
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", str(out)]
    subprocess.run(command, cwd=source, capture_output=True, check=True)


def seconds_from_cold(lite: Lite, path: str, cell: str) -> float:
    """From following the link until the cells up to this one have run."""
    start = time.perf_counter()
    lite.load_page(path)
    lite.scroll_to(cell)
    lite.command("notebook:run-all-above")
    lite.command("notebook:run-cell")
    assert not [each for each in lite.faults() if each["output_type"] == "error"], lite.faults()
    return time.perf_counter() - start


def seconds_to_run(lab: Lab, code: str) -> float:
    start = time.perf_counter()
    lab.run_at_end(code)
    assert not lab.faults(), lab.faults()
    return time.perf_counter() - start


def slider_seconds(labs: list[Lab]) -> list[float]:
    """The median move of lesson 03's threshold. The pages take turns, so that load falls on both."""
    for lab in labs:
        lab.run_at_end("widgets.threshold_costs()")
        lab.scroll_to("widgets.threshold_costs()").get_by_role("slider").first.wait_for(
            timeout=60_000
        )
    moves: list[list[float]] = [[] for _ in labs]
    for number in range(N_MOVES):
        for lab, times in zip(labs, moves, strict=True):
            times.append(lab.page.evaluate(_ONE_MOVE, ["ArrowLeft", "ArrowRight"][number % 2]))
    return [statistics.median(times) / 1000 for times in moves]


def check_seconds(lab: Lab, name: str) -> float:
    """The first `check` of a right answer, once its lesson's exercises are loaded."""
    cells: Any = nbformat.read(ROOT / "solutions" / f"{CHECKS[name]}.ipynb", 4).cells
    code = [
        c.source
        for c in cells
        if c.cell_type == "code" and not c.source.startswith(("check(", "progress("))
    ]
    lab.run_at_end("\n".join([*code, f"hint({name!r})"]))
    return seconds_to_run(lab, f"check({name})")


def main(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        build_lite(ROOT, home / "ours" / "lite", folder)
        build_bare(home / "bare" / "lite", folder)
        start = [sys.executable, "-m", "evaltutor", "start"]
        with running_lab(start, home) as desktop, serving(home) as port:
            browser = desktop.page.context.browser
            bare, ours = (
                Lite(browser, f"http://127.0.0.1:{port}/{each}") for each in ("bare", "ours")
            )
            cold = [seconds_from_cold(bare, "bare.ipynb", "import")]
            bare.page.close()
            cold += [seconds_from_cold(ours, "notebooks/00_start_here.ipynb", "first_widget(")]
            ours.scroll_to("first_widget(").get_by_role("slider").first.wait_for(timeout=60_000)
            rows: list[tuple[Any, ...]] = [("From a cold page, beside bare JupyterLite", *cold, 1)]
            desktop.run_at_end("from evaltutor import widgets")
            ours.command("notebook:clear-all-cell-outputs")
            rows += [
                (
                    "A slider's move, beside the desktop",
                    *slider_seconds([desktop, ours]),
                    SLIDER_TARGET,
                )
            ]
            for name in CHECKS:
                times = [check_seconds(lab, name) for lab in (desktop, ours)]
                rows += [(f"check({name}), beside the desktop", *times, CHECK_TARGET)]
    print("| | Peer, seconds | Browser build, seconds | Ratio | At most |\n|---|---|---|---|---|")
    for title, peer, browser_build, target in rows:
        print(
            f"| {title} | {peer:.3g} | {browser_build:.3g} | {browser_build / peer:.2f} | {target} |"
        )
    return int(any(browser_build > target * peer for _, peer, browser_build, target in rows))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
