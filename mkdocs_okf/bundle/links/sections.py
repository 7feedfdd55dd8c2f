"""Finds the anchor that a link's fragment means. Each tool spells a heading's in its own way."""

import re
from collections.abc import Mapping, Sequence

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.markdown.anchors import anchor_of
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import HEADINGS, OPEN

_ALWAYS_THERE = re.compile(r"top$|__okf-|:~:")
_SIGNS = re.compile(r"[\W_]+")


class Sections:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_letters: Mapping[str, str] | None = None

    def anchor_for(self, fragment: str) -> str | None:
        anchors = self._document.outline.anchors
        if fragment in anchors:
            return fragment
        if "#" in fragment and (anchor := self._along(fragment.split("#"))):
            return anchor
        if self._by_letters is None:
            headings = ((anchor, text) for anchor, (text, _) in anchors.items())
            names = [*((anchor, anchor) for anchor in anchors), *headings]
            self._by_letters = {_letters(name): anchor for anchor, name in reversed(names) if name}
        if anchor := self._by_letters.get(_letters(fragment) or fragment):
            return anchor
        is_title = anchor_of(fragment) == anchor_of(self._document.title)
        return fragment if is_title or _ALWAYS_THERE.match(fragment) else None

    def _along(self, path: Sequence[str]) -> str | None:
        """That of the last heading of a path, in which each stands under the one before."""
        page = self._document
        named = {
            start: (anchor, text) for anchor, (text, start) in page.outline.anchors.items() if text
        }
        wanted = [*map(_letters, path)]
        wanted = wanted[1:] if wanted[0] == _letters(page.title) else wanted
        above: dict[int, str] = {}
        for token in read_body(page.body, page.syntax).tokens:
            if token.kind is OPEN and token.text in HEADINGS and token.start in named:
                (anchor, text), level = named[token.start], HEADINGS[token.text]
                above = {n: name for n, name in above.items() if n < level}
                chain = iter(above.values())
                if _letters(text) == wanted[-1] and all(name in chain for name in wanted[:-1]):
                    return anchor
                above[level] = _letters(text)
        return None


def _letters(name: str) -> str:
    return _SIGNS.sub("", nfc(name).casefold())
