"""Share text and code out over slides, without leaving any of it out."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from tools.site.markup import html_of, sentences_of

# What one slide holds in type that a room can read.
WORDS, CODE_LINES, TABLE_ROWS = 95, 23, 12


@dataclass(frozen=True)
class Slide:
    kind: str
    html: str
    primer: str = ""  # the title of the primer that it belongs to


def length(*passages: str) -> int:
    return len(" ".join(passages).replace("|", " ").split())


def boxed(role: str, html: str) -> str:
    return f'<div class="{role}">{html}</div>' if html else ""


def on_request(html: str) -> str:
    button = '<button aria-expanded="false">Show the answer (A)</button>'
    return boxed("reveal", button + boxed("finding", html))


def _in_slidefuls(passages: list[str], words: float = WORDS) -> Iterator[list[str]]:
    group: list[str] = []
    for passage in passages:
        is_caption = len(group) == 1 and length(group[0]) < 10
        if group and not is_caption and length(*group, passage) > words:
            yield group
            group = []
        group.append(passage)
    if group:
        yield group


def points(paragraphs: list[str]) -> Iterator[Slide]:
    """A line for each sentence, which a room takes in faster. A long paragraph runs on."""
    pieces: list[str] = []
    for paragraph in filter(None, paragraphs):
        share = length(paragraph) / ceil(length(paragraph) / (WORDS + 15))
        # The slack keeps a last sentence from getting a slide to itself.
        pieces += map(" ".join, _in_slidefuls(sentences_of(paragraph), share + 20))
    for group in _in_slidefuls(pieces):
        lists = ("".join(f"- {line}\n" for line in sentences_of(piece)) for piece in group)
        yield Slide("points", "".join(map(html_of, lists)))


def as_written(blocks: list[str]) -> Iterator[Slide]:
    """Any markdown. A long table runs over several slides, each with its headings."""
    pieces = []
    for block in filter(None, blocks):
        rows = block.splitlines()
        if block.startswith("|"):
            words = min(WORDS - 10, TABLE_ROWS * length(block) / len(rows))
            pieces += ["\n".join(rows[:2] + group) for group in _in_slidefuls(rows[2:], words)]
        elif block.startswith("```python"):
            pieces += [f"```python\n{page}\n```" for page in code_pages("\n".join(rows[1:-1]))]
        else:
            pieces.append(block)
    is_split = len(pieces) > len([*filter(None, blocks)])
    for group in _in_slidefuls(pieces, 0 if is_split else WORDS):
        yield Slide("table", "".join(map(html_of, group)))


def code_pages(code: str) -> list[str]:
    """Code in slidefuls, broken between statements, and at a blank line where there is one."""
    lines = code.splitlines()
    if len(lines) <= CODE_LINES:
        return [code] if code else []
    # A statement ends where the next one's comment begins, so the two stay together.
    tree = ast.parse(code)
    outer = {node.end_lineno for node in tree.body}
    inner = {node.end_lineno for node in ast.walk(tree) if isinstance(node, ast.stmt)}
    cuts = [0]
    while (left := len(lines) - cuts[-1]) > CODE_LINES:
        even = cuts[-1] + left / ceil(left / CODE_LINES)
        places = range(cuts[-1] + 4, min(cuts[-1] + CODE_LINES + 1, len(lines) - 1))
        ranks = {at: (at in outer, at in inner, not lines[at], -abs(at - even)) for at in places}
        cuts.append(max(ranks, key=ranks.__getitem__))
    return ["\n".join(lines[a:b]).strip("\n") for a, b in pairwise([*cuts, len(lines)])]
