"""A lesson as sections of blocks."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from tools.site.markup import blocks_of

PREDICT = "**Predict.**"
_STARTS = {
    "predict": re.escape(PREDICT),
    "primer": r"<details>\s*<summary>Primer",
    "folded": "<details",
    "formula": r"\$\$",
    "exhibit": r"\||```|>|[-*] |1\. ",
    "onward": r"\*\*Next\.\*\*",
    "question": r"\*\*((?!\*\*).)+\*\*$",
}

Block = str | NotebookNode  # a block of markdown, or a code cell


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: list[Block]
    within: str  # the main heading, which differs from `heading` only in a subsection

    @property
    def prose(self) -> str:
        return "\n\n".join(block for block in self.blocks if isinstance(block, str))


def sections_of(notebook: NotebookNode) -> list[Section]:
    """The first is what lies between the title and the first heading."""
    sections: list[Section] = []
    for cell in notebook.cells:
        for block in blocks_of(cell.source) if cell.cell_type == "markdown" else [cell]:
            if isinstance(block, str) and block.startswith("#"):
                heading = block.lstrip("# ")
                within = sections[-1].within if block.startswith("###") else heading
                sections.append(Section(heading, [], within))
            else:
                sections[-1].blocks.append(block)
    return sections


def kind_of(block: Block) -> str:
    if not isinstance(block, str):
        return "code"
    return next((kind for kind, start in _STARTS.items() if re.match(start, block)), "prose")


def summary_of(folded: str) -> str:
    return folded.partition("<summary>")[2].partition("</summary>")[0]


def unfolded(folded: str) -> str:
    return re.sub(r"<details>\s*<summary>.*?</summary>|</details>", "", folded).strip()
