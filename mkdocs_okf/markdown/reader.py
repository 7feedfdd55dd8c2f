"""Reads a body, which is CommonMark with GitHub's extensions, as a stream of tokens."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

import pyromark
from pyromark import Options

from mkdocs_okf.markdown.inline import inline_tokens, may_hold_more
from mkdocs_okf.markdown.raw_html import closed_elements, html_tokens
from mkdocs_okf.markdown.tokens import (
    ALERT,
    CLOSE,
    CODE,
    NO_ATTRIBUTES,
    OPEN,
    TEXT,
    Token,
    TokenKind,
)

# Wikilinks are found in `inline`: the parser's own option would misread `[[1]](url)`.
_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
_SIMPLE = {
    "Paragraph": ("p", NO_ATTRIBUTES),
    "Item": ("li", NO_ATTRIBUTES),
    "Emphasis": ("em", NO_ATTRIBUTES),
    "Strong": ("strong", NO_ATTRIBUTES),
    "Strikethrough": ("del", NO_ATTRIBUTES),
    "TableRow": ("tr", NO_ATTRIBUTES),
}
_PLAIN = frozenset({*_SIMPLE, "TableCell"})
_ENDS_LITERAL = frozenset({"a", "p", "li", "td", "th"})
_BREAKS = {"SoftBreak": (TEXT, "\n"), "HardBreak": (OPEN, "br"), "Rule": (OPEN, "hr")}
_LITERAL = frozenset({"a", "code", "pre", "kbd", "samp", "tt"})
_new = tuple.__new__  # a third of the cost of `Token(...)`, for the commonest tokens
_NOT_IN_ANCHOR = re.compile(r"[^\w -]")


def tokens(body: str) -> Iterator[Token]:
    return _Reader(body).tokens()


def anchor_of(heading: str) -> str:
    """A heading's anchor, as GitHub makes it."""
    return _NOT_IN_ANCHOR.sub(_keep_marks, heading.strip().lower()).replace(" ", "-")


def ticks_around(code: str, least: int) -> str:
    """A run of backticks that nothing in the code can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _keep_marks(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]).startswith("M") else ""


class _Reader:
    def __init__(self, body: str) -> None:
        self._source = body.encode()
        self._closed = closed_elements(body)
        self._events: Iterator[Any] = _PARSER.events_with_range(body, merge_text=True)
        self._open: list[str] = []
        self._literal: str | None = None  # the link or code element that the text is inside
        self._alignments: tuple[str, ...] = ()
        self._column = 0

    def tokens(self) -> Iterator[Token]:
        for event, span in self._events:
            start, end = span["start"], span["end"]
            if event.__class__ is str:
                yield Token(*_BREAKS[event], start, end)
                continue
            ((kind, value),) = event.items()
            if kind == "Text":
                if self._literal is None and may_hold_more(value):
                    yield from inline_tokens(value, start, end, self._source)
                else:
                    yield _new(Token, (TEXT, value, start, end, NO_ATTRIBUTES))
            elif kind == "End":
                element = self._open.pop()
                if element in _ENDS_LITERAL:
                    self._literal = None
                elif element == "thead":
                    yield Token(CLOSE, "tr", start, end)
                closing = CLOSE if element else TokenKind.NOTE_CLOSE
                yield _new(Token, (closing, element, start, end, NO_ATTRIBUTES))
            elif kind == "Start" and value.__class__ is str and value in _PLAIN:
                element, attributes = _SIMPLE.get(value) or self._cell()
                self._open.append(element)
                yield _new(Token, (OPEN, element, start, end, attributes))
            elif kind == "Start":
                yield from self._start(value, start, end)
            elif kind == "Code":
                yield Token(CODE, value, start, end)
            elif kind == "FootnoteReference":
                yield Token(TokenKind.CITATION, value, start, end)
            elif kind == "TaskListMarker":
                state = {"type": "checkbox", **({"checked": ""} if value else {})}
                yield Token(OPEN, "input", start, end, state)
            else:
                yield from self._html(value, start)

    def _start(self, tag: Any, start: int, end: int) -> Iterator[Token]:
        data: Any
        name, data = (tag, None) if tag.__class__ is str else next(iter(tag.items()))
        if name == "HtmlBlock":
            yield from self._html(self._text_to_end(), start)
            self._literal = None
        elif name == "CodeBlock" and data == "Indented":
            yield Token(TokenKind.INDENTED, self._text_to_end(), start, end)
        elif name == "CodeBlock":
            language = re.split(r"[\s,{]", data["Fenced"].lstrip("{. "), maxsplit=1)[0].rstrip("}")
            yield Token(TokenKind.FENCED, self._text_to_end(), start, end, {"language": language})
        elif name == "Image":
            image = {"src": data["dest_url"], "title": data["title"], "alt": self._text_to_end()}
            yield Token(OPEN, "img", start, end, image)
        elif name == "FootnoteDefinition":
            self._open.append("")
            yield Token(TokenKind.NOTE_OPEN, data, start, end)
        else:
            element, attributes = self._element(name, data)
            self._open.append(element)
            yield Token(OPEN, element, start, end, attributes)
            if element == "thead":
                yield Token(OPEN, "tr", start, end)

    def _element(self, name: str, data: Any) -> tuple[str, Mapping[str, str]]:
        if name == "Link":
            self._literal = "a"
            scheme = "mailto:" if data["link_type"] == "Email" else ""
            return "a", {"href": scheme + data["dest_url"], "title": data["title"]}
        if name == "Heading":
            return data["level"].lower(), NO_ATTRIBUTES
        if name == "List":
            return ("ul", NO_ATTRIBUTES) if data is None else ("ol", {"start": str(data)})
        if name == "BlockQuote":
            return "blockquote", {ALERT: data.lower()} if data else NO_ATTRIBUTES
        if name == "Table":
            self._alignments, self._column = data, 0
            return "table", NO_ATTRIBUTES
        return "thead", NO_ATTRIBUTES

    def _cell(self) -> tuple[str, Mapping[str, str]]:
        alignment = self._alignments[self._column % len(self._alignments)]
        self._column += 1
        cell = "th" if self._open[-1] == "thead" else "td"
        return cell, NO_ATTRIBUTES if alignment == "None" else {"align": alignment.lower()}

    def _html(self, source: str, start: int) -> Iterator[Token]:
        for token in html_tokens(source, start, self._closed):
            if token.kind is CLOSE and token.text == self._literal:
                self._literal = None
            elif token.kind is OPEN and token.text in _LITERAL:
                is_anchor = token.text == "a" and token.target is None
                self._literal = self._literal or (None if is_anchor else token.text)
            yield token

    def _text_to_end(self) -> str:
        """Consume the element that just started, and return its text."""
        parts, depth = [], 1
        while depth:
            event, _ = next(self._events)
            kind, value = ("Text", " ") if event.__class__ is str else next(iter(event.items()))
            depth += (kind == "Start") - (kind == "End")
            if kind in ("Text", "Code", "Html", "InlineHtml"):
                parts.append(value)
        return "".join(parts)
