"""Turn a section into slides, in the lesson's own words and order.

No sentence is cut from a paragraph: what is left would lack its subject or its point.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from nbformat import NotebookNode

from tools.site import outputs
from tools.site.layout import (
    CODE_LINES,
    WORDS,
    Slide,
    as_written,
    boxed,
    code_pages,
    length,
    on_request,
    points,
)
from tools.site.markup import blocks_of, html_of, sentences_of
from tools.site.sections import PREDICT, Block, Section, kind_of, summary_of, unfolded

_LINES = 19  # of code, on a slide that also holds its result
_SCRAP = 3  # lines of code that go above a picture or a table, not on a slide of their own
_SETTING, _COMMENT = 25, 65  # the most words above a result, and below it


def slides_of(section: Section) -> list[Slide]:
    if section.heading == "Sources":
        return []
    if section.heading == "Takeaways":
        passages = [block for block in section.blocks if isinstance(block, str)]
        tables = [block for block in passages if block.startswith("|")]
        last = "\n\n".join(block for block in passages if block not in tables)
        return [*as_written(tables), Slide("takeaways", html_of(last))]
    reader = _Reader(section.blocks)
    return [*reader.opening(), *reader.slides()]


def primers_of(section: Section) -> list[Slide]:
    return list(_Reader([block for block in section.blocks if kind_of(block) == "primer"]).slides())


class _Reader:
    """Reads blocks in order. Paragraphs wait, in case they belong beside what comes next."""

    def __init__(self, blocks: list[Block]) -> None:
        self.ahead = deque(blocks)
        self.waiting: list[str] = []
        self.still = ""
        self.tasks = deque(b for b in blocks if str(b).startswith("**Your turn.**"))

    def opening(self) -> Iterator[Slide]:
        if not self._is_spoken_for() and (paragraph := self._take("prose", WORDS)):
            yield Slide("section", html_of(paragraph))

    def slides(self) -> Iterator[Slide]:
        while self.ahead:
            block = self.ahead.popleft()
            if kind_of(block) == "prose":
                self.waiting.append(str(block))
                continue
            # These take what they need from the waiting paragraphs, and the rest go first.
            made = list(self._of_text(block) if isinstance(block, str) else self._of_cell(block))
            yield from [*points(self.waiting), *made]
            self.waiting = []
        yield from points(self.waiting)

    def _take(self, kind: str, words: float = float("inf")) -> str:
        """The next block, if it is of this kind and short enough."""
        if self.ahead and kind_of(self.ahead[0]) == kind and length(str(self.ahead[0])) <= words:
            return str(self.ahead.popleft())
        return ""

    def _take_back(self, words: float) -> str:
        """The paragraph just read, if it is short enough."""
        return self.waiting.pop() if self.waiting and length(self.waiting[-1]) <= words else ""

    def _is_spoken_for(self) -> bool:
        """Whether the next paragraph leads into a prediction or a formula."""
        kinds = [kind_of(block) for block in self.ahead]
        after = next((kind for kind in kinds if kind != "prose"), "")
        return after == "predict" or kinds[1:2] == ["formula"]

    def _of_text(self, block: str) -> Iterator[Slide]:
        kind = kind_of(block)
        if kind == "predict":
            yield self._prediction(block)
        elif kind == "formula":
            yield Slide("maths", html_of(f"{self._lead_in()}\n\n{block}\n\n{self._symbols()}"))
        elif kind == "primer":
            for slide in _Reader([*blocks_of(unfolded(block))]).slides():
                yield replace(slide, primer=summary_of(block))
        elif kind == "question" and (answer := self._take("folded")):
            reveal = on_request(html_of(unfolded(answer)))
            yield Slide(kind, boxed("ask", html_of(block)) + self.still + reveal)
        elif kind == "folded" and summary_of(block) == "Answer" and self.tasks:
            task = boxed("ask", html_of(str(self.tasks.popleft())))
            yield Slide("question", task + on_request(html_of(unfolded(block))))
        elif kind == "question":
            yield from as_written([block, self._take("exhibit")])
        elif kind == "exhibit":
            yield from as_written([self._take_back(_SETTING), block])
        elif kind != "onward":
            yield from as_written(blocks_of(unfolded(block)))

    def _prediction(self, block: str) -> Slide:
        cells = (each for each in self.ahead if not isinstance(each, str))
        options = next(filter(None, map(outputs.options, cells)), [])
        question = f"{block.removeprefix(PREDICT)}\n\n{' · '.join(options)}"
        setting = [self._take_back(WORDS + 35)]
        while paragraph := self._take_back(WORDS + 35 - length(question, *setting)):
            setting.insert(0, paragraph)
        # What does not fit is on the slide before, but its numbers may be needed for the answer.
        earlier = sentences_of(self.waiting[-1]) if self.waiting else []
        numbers = " ".join(s for s in earlier if re.search(r"\d", re.sub(r"\[.*?\)", "", s)))
        ask = boxed("ask", f"<h3>Predict</h3>{html_of(question)}")
        return Slide("predict", boxed("setting", html_of("\n\n".join([numbers, *setting]))) + ask)

    def _lead_in(self) -> str:
        """The paragraph before a formula. Of a long one, the part that brings in the symbols."""
        if (whole := self._take_back(_COMMENT)) or not self.waiting:
            return whole
        sentences = sentences_of(self.waiting.pop())
        first = next((i for i, s in enumerate(sentences) if "$" in s), len(sentences) - 1)
        while first and length(*sentences[first:]) < 12:
            first -= 1
        self.waiting.append(" ".join(sentences[:first]) if first > 1 else "")
        return " ".join(sentences[first if first > 1 else 0 :])

    def _symbols(self) -> str:
        """The sentences after a formula that say what its symbols mean."""
        sentences = sentences_of(self._take("prose"))
        found = [i for i, s in enumerate(sentences[:3]) if "$" in s or s[:1].islower() and not i]
        end = found[-1] + 1 if found else 0
        if length(*sentences[end:]) <= _SETTING and end:
            end = len(sentences)
        if rest := " ".join(sentences[end:]):
            self.ahead.appendleft(rest)
        return " ".join(sentences[:end])

    def _comment(self, words: float) -> str:
        """The lesson interprets a result straight after it."""
        return "" if self._is_spoken_for() else html_of(self._take("prose", words))

    def _of_cell(self, cell: NotebookNode) -> list[Slide]:
        pages = code_pages(outputs.key_code(cell.source))
        slides = [Slide("run", outputs.code_html(page)) for page in pages]
        lines = len(pages[-1].splitlines()) if pages else 0
        exhibits = outputs.exhibits(cell)
        if text := outputs.printed(cell):
            height = 1.3 * len(text.splitlines())
            comment = "" if exhibits else self._comment(_COMMENT if height < 12 else _SETTING)
            result = outputs.printed_html(text) + boxed("finding", comment)
            height += len(comment) / 60
            if slides and lines + height <= _LINES:
                slides[-1] = Slide("run", slides[-1].html + result)
                lines += round(height) + 2
            else:
                slides.append(Slide("result", result))
        for markdown in outputs.stored(cell, "text/markdown"):
            slides += as_written(blocks_of(markdown))
        for kind, html, words in exhibits:
            if kind == "widget":
                self.still = html
            elif len(exhibits) == 1:
                words = self._comment(_COMMENT if html.count("<tr") < 8 else _SETTING) or words
            is_after_scrap = lines <= _SCRAP and [slide.kind for slide in slides] == ["run"]
            has_room = not text and html.count("<tr") < 8
            code = slides.pop().html if is_after_scrap and has_room else ""
            slides.append(Slide(kind, code + html + boxed("finding", words)))
        # A line or two of setting belongs above the result, not on a slide of its own.
        if slides and len(pages) < 2 and lines < CODE_LINES - 3:
            setting = boxed("setting", html_of(self._take_back(_SETTING)))
            slides[0] = Slide(slides[0].kind, setting + slides[0].html)
        return slides
