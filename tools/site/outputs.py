"""A code cell and its stored outputs, as HTML for a slide."""

import ast
import re
from collections.abc import Iterator
from html import escape
from math import ceil

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools.predictions import is_result

_COLUMNS = 8
CODE_STYLE = HtmlFormatter(style="github-light-high-contrast", cssclass="code")


def key_code(source: str) -> str:
    """The cell without its imports and its drawing."""
    dropped = {
        number
        for node in ast.parse(source).body
        if re.match(r"(import|from) |(plots|widgets)\.|guess = ask", ast.unparse(node))
        for number in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
    kept = (line for number, line in enumerate(source.splitlines(), 1) if number not in dropped)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def code_html(code: str) -> str:
    return highlight(code, PythonLexer(), CODE_STYLE)


def printed(cell: NotebookNode) -> str:
    if is_result(cell.source):
        folded = BeautifulSoup("".join(stored(cell, "text/html")), "html.parser")
        lines = folded.select("details pre, .evaltutor-reveal")
        return "\n".join(each.get_text().rstrip() for each in lines)
    return "".join(
        output.get("text") or output.data["text/plain"]
        for output in cell.outputs
        if "text" in output or set(output.data) == {"text/plain"}
    ).rstrip()


def printed_html(text: str) -> str:
    return f'<pre class="printed">{escape(text)}</pre>'


def stored(cell: NotebookNode, kind: str) -> list[str]:
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


def options(cell: NotebookNode) -> list[str]:
    """The options of a Predict question, if the cell asks one."""
    soup = BeautifulSoup("".join(stored(cell, "text/html")), "html.parser")
    return [item.get_text() for item in soup.select(".evaltutor-options li")]


def _narrow_tables(html: str) -> Iterator[str]:
    """A table in parts that fit a slide, each with the first column."""
    rows = BeautifulSoup(html, "html.parser").select("tr")
    n_columns = max(len(row.select("th, td")) for row in rows) - 1
    width = ceil(n_columns / ceil(n_columns / _COLUMNS)) if n_columns else 1
    for start in range(0, max(n_columns, 1), width):
        table = BeautifulSoup(html, "html.parser")
        for row in table.select("tr"):
            for place, cell in enumerate(row.select("th, td")[1:]):
                if not start <= place < start + width:
                    cell.decompose()
        yield str(table)


def exhibits(cell: NotebookNode) -> list[tuple[str, str, str]]:
    """The kind, the HTML and the own words of each widget's still, figure and table."""
    found = []
    for html in stored(cell, "text/html"):
        soup = BeautifulSoup(html, "html.parser")
        sentence = soup.select_one(".evaltutor-still p")
        for tag in soup.select("img, table"):
            if tag.name == "table":
                found += [("table", part, "") for part in _narrow_tables(str(tag))]
                continue
            alt = escape(str(tag["alt"]))
            image = f'<img alt="{alt}" src="{tag["src"]}">'
            if sentence:
                found.append(("widget", image, f"<p>{escape(sentence.get_text())}</p>"))
            else:
                found.append(("figure", image, f"<p>{alt}</p>"))
    return found
