"""A body's sections."""

from typing import NamedTuple

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import HEADINGS, OPEN


class Section(NamedTuple):
    anchor: str
    heading: str
    level: int
    start: int
    """An offset into the body's UTF-8 bytes."""


def sections_of(document: Document) -> list[Section]:
    """A first heading that repeats the title starts none."""
    places = document.outline.anchors.items()
    headings = {start: (anchor, text) for anchor, (text, start) in places if text}
    sections: list[Section] = []
    for token in read_body(document.body, document.syntax).tokens:
        if token.kind is OPEN and token.text in HEADINGS and token.start in headings:
            anchor, text = headings[token.start]
            if sections or text != document.title:
                sections.append(Section(anchor, text, HEADINGS[token.text], token.start))
    return sections
