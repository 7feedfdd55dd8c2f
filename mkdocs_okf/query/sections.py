"""A body's sections, each with the text that a reader sees."""

from typing import NamedTuple

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import CLOSE, HEADINGS, OPEN, TokenKind

_WITHIN_A_WORD = frozenset({"a", "b", "code", "del", "em", "i", "mark", "span", "strong"})
_MARKS = (TokenKind.CITATION, TokenKind.CITED_FILE, TokenKind.NOTE_OPEN, TokenKind.NOTE_CLOSE)


class Section(NamedTuple):
    anchor: str | None
    """None for what stands above the first heading."""
    heading: str
    level: int
    start: int
    """An offset into the body's UTF-8 bytes."""
    text: str
    """Down to the next heading of any level."""


def sections_of(document: Document) -> list[Section]:
    places = document.outline.anchors.items()
    headings = {start: (anchor, text) for anchor, (text, start) in places if text}
    heads: list[tuple[str | None, str, int, int]] = [(None, "", 0, 0)]
    texts: list[list[str]] = [[]]
    is_in_heading = False
    for token in read_body(document.body, document.syntax).tokens:
        kind, name = token.kind, token.text
        if kind is OPEN and name in HEADINGS and token.start in headings:
            is_in_heading = True
            if headings[token.start][1] != document.title or heads[1:]:
                heads.append((*headings[token.start], HEADINGS[name], token.start))
                texts.append([])
        elif kind is OPEN or kind is CLOSE:
            is_in_heading = is_in_heading and name not in HEADINGS
            texts[-1].append("" if name in _WITHIN_A_WORD else " ")
        elif not is_in_heading:
            texts[-1].append(" " if kind in _MARKS else name)
    plain = (" ".join("".join(parts).split()) for parts in texts)
    return [Section(*head, text) for head, text in zip(heads, plain, strict=True)]
