"""A body as a dialect searches it: its bytes, and which of them are text, code or taken."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from mkdocs_okf.markdown.dialects.rewrite import Construct
from mkdocs_okf.markdown.tokens import CLOSE, CODE, HEADINGS, OPEN, TEXT, Token, TokenKind

LINE_START = rb"^(?P<prefix>(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+)"
"""Whatever puts a line in a list or a quotation."""

Match = re.Match[bytes]

_ADDRESS = re.compile(rb"\[\[[^\[\]\n]*+\]\]|https?://[^\s<>^)\]]++")
_CODE_ELEMENTS = frozenset({"code", "kbd", "pre", "samp", "tt"})
_BLOCKS = frozenset({*HEADINGS, "li", "p", "td", "th"})


class Use(IntEnum):
    MARKUP = 0
    TEXT = 1
    ADDRESS = 2
    """Text that is a URL or a wikilink, in which nothing starts."""
    CODE = 3
    TAKEN = 4
    """By a dialect that came earlier."""


class Problem(NamedTuple):
    """It becomes the finding `name`."""

    name: str
    offset: int
    message: str


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.tokens: Sequence[Token] = ()
        """With the blocks of dialects, once those are found. Only inline dialects may ask."""
        self.problems: list[Problem] = []

    def use_of(self, offset: int) -> int:
        return self._uses[offset]

    def is_text(self, offset: int) -> bool:
        return self._uses[offset] in (Use.TEXT, Use.ADDRESS)

    def take(self, start: int, end: int) -> None:
        self._uses[start:end] = bytes([Use.TAKEN]) * (end - start)

    def take_if_free(self, start: int, end: int) -> bool:
        """For a dialect that shows the bytes as they are, which must hold no comment."""
        is_free = self._uses.find(Use.TAKEN, start, end) < 0
        if is_free:
            self.take(start, end)
        return is_free

    def matches(
        self, pattern: re.Pattern[bytes], accept: Callable[[Match], object] = lambda _: True
    ) -> Iterator[Match]:
        """Those whose group `mark` ends in text that no backslash escapes."""
        position = 0
        while match := pattern.search(self.data, position):
            start, position = match.span("mark")
            is_escaped = self.data[start - 1 : start] == b"\\"
            if not is_escaped and self._uses[position - 1] == Use.TEXT and accept(match):
                yield match
                position = match.end()

    def ends_in_its_block(self, match: Match) -> bool:
        """Whether it ends in text, and in the paragraph or cell that it starts in."""
        last = match.end() - 1
        return self.is_text(last) and self._block(match.start("mark")) == self._block(last)

    def is_in_heading(self, offset: int) -> bool:
        return self._edges[self._block(offset)][1]

    def _block(self, offset: int) -> int:
        return bisect_right(self._edges, (offset, True)) - 1

    @cached_property
    def _edges(self) -> list[tuple[int, bool]]:
        """Where blocks start and end, each with whether a heading starts."""
        blocks = (token for token in self.tokens if token.text in _BLOCKS)
        edges = (
            (token.start, token.text in HEADINGS) if token.kind is OPEN else (token.end, False)
            for token in blocks
            if token.kind in (OPEN, CLOSE)
        )
        return sorted([(-1, False), *edges])

    @cached_property
    def _uses(self) -> bytearray:
        uses, in_code = bytearray(len(self.data)), False
        text, code = bytes([Use.TEXT]), bytes([Use.CODE])
        for kind, name, start, end, _ in self.tokens:
            if kind is OPEN or kind is CLOSE:
                if name in _CODE_ELEMENTS or (in_code and name in _BLOCKS):
                    in_code = kind is OPEN and name in _CODE_ELEMENTS
            elif kind is TEXT or kind in (CODE, TokenKind.FENCED, TokenKind.INDENTED):
                use = text if kind is TEXT and not in_code else code
                uses[start:end] = use * len(uses[start:end])
        for address in _ADDRESS.finditer(self.data):
            span = slice(*address.span())
            uses[span] = uses[span].replace(text, bytes([Use.ADDRESS]))
        return uses


class Dialect(NamedTuple):
    hints: tuple[str, ...]
    """A body that holds none of these is not searched."""
    find: Callable[[Source], Iterator[Construct]]
    finish: Callable[[list[Token]], list[Token]] | None = None
    """Puts the stream in order, if anything was found."""
