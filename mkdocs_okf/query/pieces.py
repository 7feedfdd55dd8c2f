"""Cuts Markdown into pieces that still mean the same when they are quoted alone."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from mkdocs_okf.markdown.headings import heading_at
from mkdocs_okf.markdown.reader import ticks_around
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import CLOSE, HEADINGS, OPEN, Token, TokenKind

STRUCK = frozenset({"del", "s", "strike"})

_LONGEST = 700
"""Bytes."""
_BLOCKS = frozenset({"p", "li", "tr", "dt", "dd", "hr", *HEADINGS})
_CODE_BLOCKS = (TokenKind.FENCED, TokenKind.INDENTED)
_PADDING = re.compile(r"(?<= ) +|(?<=---)-+")


class Piece(NamedTuple):
    """A paragraph, a list's item, a table's row, a block of code, or a part of a long one."""

    offset: int
    """In characters."""
    markdown: str
    headings: tuple[str, ...]
    """All that come before it, as plain text."""
    header: str = ""
    """That of a row's table, with its line of dashes."""


def pieces_of(text: str, syntax: Syntax) -> Iterator[Piece]:
    source, stream = text.encode(), [*read_body(text, syntax).tokens]
    struck = [*_struck(stream)]
    blocks = {  # the innermost that starts on each line
        source.rfind(b"\n", 0, token.start) + 1: index
        for index, token in enumerate(stream)
        if token.kind in _CODE_BLOCKS or (token.kind is OPEN and token.text in _BLOCKS)
    }
    starts = sorted({0, *blocks})
    headings, header, offset = tuple[str, ...](), "", 0
    for start, end in zip(starts, [*starts[1:], len(source)], strict=True):
        index, written = blocks.get(start), source[start:end].decode()
        name = stream[index].text if index is not None and stream[index].kind is OPEN else ""
        header = header if name == "tr" else ""
        if index is not None and name in HEADINGS:
            headings += (heading_at(stream, index)[0],)
        elif index and name == "tr" and stream[index - 1][:2] == (OPEN, "thead") and "|" in written:
            header = _PADDING.sub("", written).lstrip(" ")
        elif name != "hr":
            is_code = index is not None and stream[index].kind is TokenKind.FENCED
            is_short = len(_PADDING.sub("", written) if header else written) <= _LONGEST
            for first, last in [(start, end)] if is_short else _parts(source, start, end):
                part = dedent(source[first:last].decode()).strip()
                if is_code and not is_short:
                    part = _as_code(part)
                part = _still_struck(
                    _PADDING.sub("", part) if header else part, first, last, struck
                )
                if part:
                    yield Piece(offset + len(source[start:first].decode()), part, headings, header)
        offset += len(written)


def _parts(source: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut after a sentence, or else a line, a word or a character."""
    while end - start > _LONGEST // 2:
        least, most = start + _LONGEST // 8, start + _LONGEST // 2
        while source[most] & 0xC0 == 0x80:  # within a character
            most -= 1
        gaps = (gap.encode() for gap in (". ", "。", "\n", " "))
        found = ((source.rfind(gap, least, most), len(gap)) for gap in gaps)
        cut = next((place + size for place, size in found if place > 0), most)
        yield start, cut
        start = cut
    yield start, end


def _as_code(part: str) -> str:
    code = re.sub(r"\A(?:```|~~~).*\n?|\n?(?:```+|~~~+)\Z", "", part)
    fence = ticks_around(code, 3)
    return code and f"{fence}\n{code}\n{fence}"


def _struck(stream: Sequence[Token]) -> Iterator[tuple[Token, Token]]:
    opened = []
    for token in stream:
        if token.kind is OPEN and token.text in STRUCK:
            opened.append(token)
        elif token.kind is CLOSE and token.text in STRUCK and opened:
            yield opened.pop(), token


def _still_struck(part: str, start: int, end: int, struck: Sequence[tuple[Token, Token]]) -> str:
    """With the marks that a cut has left outside it."""
    for opening, closing in struck if part else ():
        is_html = opening.start != closing.start
        before, after = (f"<{opening.text}>", f"</{opening.text}>") if is_html else ("~~", "~~")
        part = before + part if opening.start < start < closing.end else part
        part = part + after if opening.start < end < closing.end else part
    return part
