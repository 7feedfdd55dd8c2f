"""A body as a row of blocks that can be found by their hash, replaced, added and removed."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.markdown.parser import top_level_blocks
from producer.merge.base import Mark, fingerprint

_BULLET = re.compile(r"[*+-] ")


class Shape(Enum):
    HEADING = auto()
    ITEM = auto()
    TABLE = auto()
    OTHER = auto()


_SHAPES = {"Heading": Shape.HEADING, "Item": Shape.ITEM, "Table": Shape.TABLE}


class Block(NamedTuple):
    """Whole lines, without the last line end."""

    shape: Shape
    start: int
    end: int


def blocks_of(text: str, offset: int = 0) -> list[Block]:
    """The blocks at the top level, where each item of a list counts as one."""
    data = text.encode()
    byte_starts = [0, *(match.end() for match in re.finditer(b"\n", data))]
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
    blocks = []
    for name, start, end in top_level_blocks(text):
        source = data[start:end]
        first = bisect_right(byte_starts, end - len(source.lstrip())) - 1
        after = bisect_right(byte_starts, start + len(source.rstrip()) - 1)
        shape = _SHAPES.get(name, Shape.OTHER)
        blocks.append(Block(shape, offset + starts[first], offset + starts[after] - 1))
    return blocks


def text_of(body: str, mark: Mark) -> str:
    """The part that has this mark. Empty if it was edited."""
    blocks = blocks_of(body) if mark.hash else []
    number = _find(body, blocks, mark, 0)
    return "" if number is None else _text(body, blocks, number, mark.blocks)


def _find(text: str, blocks: Sequence[Block], mark: Mark, first: int) -> int | None:
    limit = len(blocks) - mark.blocks + 1 if mark.hash else 0
    for number in chain(range(first, limit), range(min(first, limit))):
        if fingerprint(_text(text, blocks, number, mark.blocks)) == mark.hash:
            return number
    return None


def _text(text: str, blocks: Sequence[Block], number: int, count: int) -> str:
    return text[blocks[number].start : blocks[number + count - 1].end]


def gap(before: Shape, after: Shape) -> str:
    return "\n" if before is after is Shape.ITEM else "\n\n"


def _line_ends_at(text: str, offset: int) -> int:
    return len(text) - offset - len(text[offset:].lstrip("\n"))


class Blocks:
    """Edits a draft's body. `cursor` is the number of the block after the last part handled."""

    def __init__(self, draft: Draft) -> None:
        self._body_start = draft.body_start
        self.cursor = 0
        self._read(draft)

    def _read(self, draft: Draft) -> None:
        self.draft = draft
        self.all = blocks_of(draft.text[self._body_start :], self._body_start)

    def text(self, number: int, count: int = 1) -> str:
        return _text(self.draft.text, self.all, number, count)

    def find(self, mark: Mark) -> int | None:
        """Wherever a person may have moved it. Of two alike, the one after the cursor."""
        return _find(self.draft.text, self.all, mark, self.cursor)

    def replace(self, number: int, count: int, text: str) -> None:
        start, end = self.all[number].start, self.all[number + count - 1].end
        self._write(Splice(start, end, self._with_bullet_of(number, text)), number + count)

    def insert(self, text: str) -> None:
        """At the cursor. A new section waits for the next heading, so that it splits none."""
        shapes, number = [block.shape for block in blocks_of(text)], self.cursor
        while shapes[0] is Shape.HEADING and not self.starts_section(number):
            number += 1
        if number:
            before = self.all[number - 1]
            text = gap(before.shape, shapes[0]) + self._with_bullet_of(number - 1, text)
            end = before.end
            if number < len(self.all):
                end += _line_ends_at(self.draft.text, end)
                text += gap(shapes[-1], self.all[number].shape)
            self._write(Splice(before.end, end, text), number)
        elif self.all:
            first = self.all[0]
            self._write(Splice(first.start, first.start, text + gap(shapes[-1], first.shape)), 0)
        else:
            self._read(self.draft.appended(f"{text}\n"))
            self.cursor = len(self.all)

    def remove(self, number: int, count: int) -> None:
        text, start, end = self.draft.text, self.all[number].start, self.all[number + count - 1].end
        above = start - len(text[:start].rstrip("\n"))
        below = _line_ends_at(text, end)
        # The wider gap stays, or the blocks on either side could run together.
        kept = "\n" if end + below == len(text) else "\n" * max(above, below)
        self._write(Splice(start - above + 1, end + below, kept[1:]), number + count)

    def starts_section(self, number: int) -> bool:
        return number >= len(self.all) or self.all[number].shape is Shape.HEADING

    def _with_bullet_of(self, number: int, text: str) -> str:
        """Another bullet would start another list."""
        theirs = _BULLET.match(self.text(number))
        is_one_item = _BULLET.match(text) and "\n" not in text
        return theirs[0] + text[2:] if theirs and is_one_item else text

    def _write(self, splice: Splice, next_block: int) -> None:
        after = len(self.all) - next_block
        self._read(self.draft.spliced(splice))
        self.cursor = max(0, len(self.all) - after)
