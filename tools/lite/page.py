"""Fit JupyterLite's page to the course: saving, updates, downloads, progress and links."""

import json
import zlib
from pathlib import Path

from evaltutor.course_folder import FOLDERS
from tools.site import SiteError

PAGE = Path(__file__).parent / "static" / "page"
SCRIPTS = ("messages", "zip", "store", "saving", "updates", "transfer", "record", "links", "main")
DISABLED = (
    "@jupyterlite/application-extension:opener",  # links.js opens the notebook, after any update
    "@jupyterlab/apputils-extension:announcements",
)


def write_notebooks(root: Path, files: Path) -> dict[str, int]:
    """Copy the notebooks, each stamped with the checksum of its cells. Returns the checksums."""
    checksums = {}
    for path in sorted(path for name in FOLDERS for path in (root / name).glob("*.ipynb")):
        name, notebook = path.relative_to(root).as_posix(), json.loads(path.read_bytes())
        sources = "\0".join("".join(cell["source"]) for cell in notebook["cells"])
        checksums[name] = zlib.crc32(sources.encode())  # as checksumOf in store.js
        stamp = {"format": 1, "path": name, "sources": checksums[name]}
        notebook["metadata"]["evaltutor_delivered"] = stamp
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell["metadata"]["trusted"] = True
        (files / name).parent.mkdir(parents=True, exist_ok=True)
        (files / name).write_text(json.dumps(notebook), encoding="utf-8")
    return checksums


def add_page(out: Path, checksums: dict[str, int]) -> None:
    """All of ours is written into the page, so it shows at once and is never of mixed versions."""
    (out / "delivered.json").write_text(json.dumps({"format": 1, "notebooks": checksums}))
    script = "\n".join(_read(PAGE / f"{name}.js") for name in SCRIPTS)
    additions = {
        "<title>JupyterLite</title>": "<title>evaltutor</title>",
        "<html>": '<html lang="en">',
        "</head>": f"<style>\n{_read(PAGE / 'page.css')}</style>\n</head>",
        "</body>": f"{_read(PAGE / 'page.html')}<script>(() => {{\n{script}}})()</script>\n</body>",
    }
    html = _read(out / "lab" / "index.html")
    for old, new in additions.items():
        if html.count(old) != 1:
            raise SiteError(f"JupyterLite's page has changed: it should hold {old} once.")
        html = html.replace(old, new)
    (out / "lab" / "index.html").write_text(html, encoding="utf-8")

    config = json.loads(_read(out / "jupyter-lite.json"))
    config["jupyter-config-data"]["disabledExtensions"] = DISABLED
    (out / "jupyter-lite.json").write_text(json.dumps(config, indent=1), encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
