"""Finds the anchor that a link's fragment means. Each tool spells a heading's in its own way."""

import re
from collections.abc import Mapping

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.markdown.anchors import anchor_of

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
        if self._by_letters is None:
            headings = ((anchor, text) for anchor, (text, _) in anchors.items())
            names = [*((anchor, anchor) for anchor in anchors), *headings]
            self._by_letters = {_letters(name): anchor for anchor, name in reversed(names) if name}
        if anchor := self._by_letters.get(_letters(fragment) or fragment):
            return anchor
        is_title = anchor_of(fragment) == anchor_of(self._document.title)
        return fragment if is_title or _ALWAYS_THERE.match(fragment) else None


def _letters(name: str) -> str:
    return _SIGNS.sub("", nfc(name).casefold())
