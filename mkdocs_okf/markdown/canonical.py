"""Reduces a body to what it says, without anything that a formatter may change.

Digest v2 is taken over the result, so SPEC.md defines it, and it is frozen.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mkdocs_okf.markdown.parser import plain_events, variant

Item = str | list[str]
"""A run of text, or a mark such as ["h2"] or ["link", TARGET, TITLE]."""

_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")
# Chinese and Japanese are wrapped between any two characters.
_UNSPACED = "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff00-\uffef"
_SPACE_BESIDE_UNSPACED = re.compile(f"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
_HTML_IMAGE = re.compile(
    r"""<img\s[^<>]*?(?<![\w-])src\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""", re.I
)
_NOTE_LINE = re.compile(r"^[ >]*+\[\^[^\s\[\]\\]++\](?=:)", re.M)
_NOTE = re.compile(r"(?<![^ ])\[\^([^\s\[\]]++)\]:")
_WIKI_IMAGE = re.compile(r"!\[\[([^\[\]|]{1,300}+)(?:\|[^\[\]]{1,300}+)?\]\]")
_STYLES = {"Emphasis": "em", "Strong": "strong"}
_PLAIN_BLOCKS = {"BlockQuote": "quote", "Item": "item", "Table": "table"}
_PLAIN_BLOCKS |= {"TableHead": "row", "TableRow": "row", "TableCell": "cell"}


class Canonical(NamedTuple):
    items: list[Item]
    notes: dict[str, list[Item]]
    images: list[tuple[str, bool]]
    """Each image's target as it was written, and whether that is a wikilink."""


def canonical(body: str, target: Callable[[str], str]) -> Canonical:
    """`target` gives the one spelling of where a link leads."""
    # CommonMark would take a footnote of one word for a link's definition, and drop it.
    escaped = _NOTE_LINE.sub(r"\g<0>\\", body) if "[^" in body else body
    return _Reducer(plain_events(escaped), target).read()


def one_spaced(text: str) -> str:
    text = _SPACE.sub(" ", text)
    if text.isascii():
        return text
    return _SPACE_BESIDE_UNSPACED.sub("", unicodedata.normalize("NFC", text))


class _Reducer:
    def __init__(self, events: Iterator[tuple[str, Any]], target: Callable[[str], str]) -> None:
        self._events, self._target = events, target
        self._found = Canonical([], {}, [])
        self._items = self._found.items
        """The body's, or a footnote's."""
        self._text: list[str] = []
        self._styles: list[str] = []
        self._marked_styles = ""
        self._in_paragraph = self._is_after_paragraph = self._needs_break = False

    def read(self) -> Canonical:
        for kind, value in self._events:
            match kind:
                case "Text" if "[^" in value and self._in_paragraph:
                    self._add_text_and_notes(value)
                case "Text":
                    self._add_text(value)
                case "SoftBreak" | "HardBreak":
                    self._text.append(" ")
                case "Code":
                    self._mark("code", value)
                case "InlineHtml":
                    self._html(value)
                case "Rule":
                    self._mark("rule")
                case "Start":
                    self._start(*variant(value))
                case "End":
                    self._end(variant(value)[0])
                case _:
                    raise NotImplementedError(f"The parser's event {kind} has no item.")
        self._end_text()
        return self._found

    def _start(self, name: str, data: Any) -> None:
        match name:
            case "Paragraph":  # marked only between two, so that a loose list equals a tight one
                self._in_paragraph, self._needs_break = True, self._is_after_paragraph
            case "Emphasis" | "Strong":
                self._styles.append(_STYLES[name])
            case "Link" | "Image":
                written = ("mailto:" if data["link_type"] == "Email" else "") + data["dest_url"]
                self._mark(name.lower(), self._target(written), one_spaced(data["title"]))
                if name == "Image":
                    self._found.images.append((written, False))
            case "Heading":
                self._mark(data["level"].lower())
            case "List":
                self._mark("list", "" if data is None else str(data))
            case "CodeBlock":
                info = "" if data == "Indented" else data["Fenced"].strip()
                self._mark("block", info, self._literal_text().removesuffix("\n"))
            case "HtmlBlock":
                self._html(self._literal_text())
            case _:
                self._mark(_PLAIN_BLOCKS[name])

    def _end(self, name: str) -> None:
        if name == "Paragraph":
            self._end_run()
            self._in_paragraph = self._needs_break = False
        elif name in _STYLES:
            self._styles.pop()
        else:
            self._mark("end")

    def _add_text(self, text: str) -> None:
        if text.strip(" "):
            self._mark_styles()
        self._text.append(text)

    def _add_text_and_notes(self, text: str) -> None:
        """Formatters move footnotes, and join or part their paragraphs."""
        first, *rest = _NOTE.split(text)
        self._add_text(first)
        for label, words in zip(rest[::2], rest[1::2], strict=True):
            self._end_run()
            self._items = self._found.notes.setdefault(label.lower(), [])
            self._add_text(words)

    def _end_run(self) -> None:
        """That of a paragraph's own text, or of a footnote in it."""
        self._mark_styles()
        self._end_text()
        self._items = self._found.items

    def _mark_styles(self) -> None:
        """As a set, since `***a***` may become `**_a_**`, which nests the other way."""
        styles = " ".join(sorted(set(self._styles)))
        if styles != self._marked_styles:
            self._end_text()
            self._add(["style", styles])
            self._marked_styles = styles

    def _html(self, source: str) -> None:
        self._mark(
            "html", source.strip() if "<pre" in source.lower() else one_spaced(source).strip(" ")
        )
        sources = _HTML_IMAGE.findall(source)
        self._found.images.extend((html.unescape("".join(each)), False) for each in sources)

    def _mark(self, *mark: str) -> None:
        self._mark_styles()
        self._end_text()
        self._add(list(mark))

    def _add(self, item: Item) -> None:
        if self._items is self._found.items:
            if self._needs_break:
                self._items.append(["break"])
            self._is_after_paragraph, self._needs_break = self._in_paragraph, False
        self._items.append(item)

    def _end_text(self) -> None:
        if text := one_spaced("".join(self._text)).strip(" "):
            self._add(text)
            if "![[" in text:
                self._found.images.extend((name, True) for name in _WIKI_IMAGE.findall(text))
        self._text.clear()

    def _literal_text(self) -> str:
        parts = []
        while (event := next(self._events))[0] != "End":
            parts.append(event[1])
        return "".join(parts)
