"""Reduces the tokens that a page is rendered from to what they show. SPEC.md defines it.

The renderer reads the same tokens, so it can show nothing that this leaves out.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, groupby
from typing import Any

from mkdocs_okf.bundle.model import Content, Document, Reference, Role, ShownLink
from mkdocs_okf.bundle.outline import reference_in
from mkdocs_okf.markdown.canonical import Item, one_spaced
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import (
    CLOSE,
    CODE,
    FORMULA,
    HEADINGS,
    OPEN,
    PLACE,
    TEXT,
    UNLABELLED,
    UNSHOWN,
    WIKI,
    WRAPS,
    Token,
    TokenKind,
    split_notes,
)

_STYLES = ("del", "em", "strong")
_BLOCKS = frozenset(
    {*HEADINGS, "blockquote", "br", "dd", "details", "div", "dl", "dt", "figcaption", "figure"}
    | {"hr", "li", "ol", "p", "pre", "summary", "ul"}
    | {"caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
)
_DEFAULTS = {("alt", ""), ("start", "1"), ("title", "")}
_TEX_COMMENT = re.compile(r"(?<!\\)%")
_SPACES_AT_LINE_END = re.compile(r"(?<![ \t])[ \t]++$", re.M)


def content_of(document: Document) -> Content:
    return document.content or content_in(read_body(document.body, document.syntax).tokens)


def content_in(stream: Iterable[Token]) -> Content:
    main, notes = split_notes(stream)
    # A footnote that is written in its place is labelled by its offset, which any edit moves.
    unlabelled = (label for label in notes if label.startswith(UNLABELLED))
    reducer = _Reducer({label: f"* {number}" for number, label in enumerate(unlabelled, 1)})
    reducer.read(main)
    for label in sorted(notes, key=reducer.label):
        reducer.edge("note", reducer.label(label))
        reducer.read(notes[label])
    return Content(hash_of(reducer.items), tuple(reducer.links))


def hash_of(content: object, default: Callable[[Any], object] | None = None) -> str:
    """The SHA-256 of its JSON. `default` spells what JSON has no form for."""
    data = json.dumps(
        content, ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=default
    )
    return hashlib.sha256(data.encode(errors="surrogatepass")).hexdigest()


class _Reducer:
    def __init__(self, labels: dict[str, str]) -> None:
        self.links: list[ShownLink] = []
        self._items: list[Item] = []
        self._labels = labels
        self._open: defaultdict[str, int] = defaultdict(int)
        self._marked_styles = ""
        self._last = ""
        """The last character that was shown in this block."""
        self._gap: Item = ""
        """A space or a paragraph's end, which counts only if more follows in the block."""
        self._paragraph: Mapping[str, str] = {}
        """The attributes of the last one that opened."""

    @property
    def items(self) -> list[Item]:
        runs = [(is_text, list(run)) for is_text, run in groupby(self._items, _is_text)]
        return [i for is_text, run in runs for i in (["".join(map(str, run))] if is_text else run)]

    def label(self, note: str) -> str:
        return self._labels.get(note) or note.casefold()

    def read(self, stream: list[Token]) -> None:
        for index, token in enumerate(stream):
            kind, text, _, _, attributes = token
            if kind is TEXT:
                if UNSHOWN in attributes:  # a Markdown copy gives it to agents
                    self._items.append(["unshown", one_spaced(attributes[UNSHOWN])])
                elif not (
                    index and stream[index - 1].text == "a" and _shows_its_name(stream, index - 1)
                ):
                    self._text(text)
            elif kind is OPEN:
                self._opens(token, _shows_its_name(stream, index))
            elif kind is CLOSE:
                self._closes(text)
            elif kind is CODE and FORMULA in attributes:
                tex = text if _TEX_COMMENT.search(text) else one_spaced(text)
                self._show(["formula", attributes[FORMULA], tex])
            elif kind is CODE:
                self._show(["code", text])
            elif kind is TokenKind.CITATION:
                self._show(["cite", self.label(text)])
            elif kind is TokenKind.CITED_FILE:
                self._show(["cite file", one_spaced(attributes[PLACE])])
                self.links.append(ShownLink(Reference(one_spaced(text), Role.CITATION, 0)))
            else:
                code = _SPACES_AT_LINE_END.sub("", text).rstrip("\n")
                self.edge("block", attributes.get("language", ""), code)

    def edge(self, *mark: str) -> None:
        """Where a block starts or ends."""
        self._items.append(list(mark))
        self._last = self._gap = ""

    def _opens(self, token: Token, shows_name: bool) -> None:
        name, attributes = token.text, dict(token.attributes)
        self._open[name] += 1
        if reference := reference_in(token):
            reference = reference._replace(text=one_spaced(reference.text))
            self.links.append(ShownLink(reference, name == "img", shows_name))
            attributes["src" if name == "img" else "href"] = ""
        if shows_name:
            attributes.pop("alt", None)
        pairs = sorted(attributes.items() - _DEFAULTS) if attributes else []
        mark = [name, *map(one_spaced, chain(*pairs))]
        if name == "p":
            self._opens_paragraph(dict(pairs), mark)
        elif name in _BLOCKS:
            self.edge(*mark)
        elif name == "img" or shows_name:
            self._show(mark)
        elif pairs or name not in _STYLES:
            self._items.append(mark)

    def _opens_paragraph(self, attributes: Mapping[str, str], mark: list[str]) -> None:
        if attributes and WRAPS not in attributes:
            self.edge(*mark)
        elif self._paragraph.get(WRAPS) != "joined":
            self._gap = ["p"]
        self._paragraph = attributes

    def _closes(self, name: str) -> None:
        self._open[name] = max(self._open[name] - 1, 0)
        if name == "p" and (not self._paragraph or WRAPS in self._paragraph):
            # No mark of its own, so that a loose list equals a tight one.
            self._gap = " " if self._paragraph.get(WRAPS) == "joined" else ["p"]
        elif name in _BLOCKS:
            self.edge(f"/{name}")
        elif name not in _STYLES:
            self._items.append([f"/{name}"])

    def _text(self, text: str) -> None:
        spaced = text if self._open["pre"] else one_spaced(text)
        words = text if self._open["pre"] else spaced.strip(" ")
        if spaced[:1] != words[:1]:
            self._gap = self._gap or " "
        if words:
            self._show(words)
            self._gap = "" if spaced[-1] == words[-1] else " "

    def _show(self, item: Item) -> None:
        text = item if isinstance(item, str) else "x"
        is_unspaced = self._gap == " " and " " not in one_spaced(f"{self._last} {text[0]}")
        if self._last and self._gap and not is_unspaced:
            self._items.append(self._gap)
        # As a set, since `***a***` may become `**_a_**`, which nests the other way.
        styles = " ".join(filter(self._open.get, _STYLES))
        if styles != self._marked_styles:
            self._items.append(["style", styles])
        self._items.append(item)
        self._marked_styles, self._last, self._gap = styles, text[-1], ""


def _is_text(item: Item) -> bool:
    return isinstance(item, str)


def _shows_its_name(stream: list[Token], index: int) -> bool:
    """Whether a token opens a wikilink that has no label."""
    token = stream[index]
    if WIKI not in token.attributes:
        return False
    return token.attributes.get("alt", token.text == "a" and stream[index + 1].text) == token.target
