"""Reads a body as a stream of tokens."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs_okf.markdown.inline import inline_tokens, may_hold_more
from mkdocs_okf.markdown.parser import events, variant
from mkdocs_okf.markdown.raw_html import closed_elements, html_tokens
from mkdocs_okf.markdown.tokens import (
    CALLOUT,
    CLOSE,
    CODE,
    NO_ATTRIBUTES,
    OPEN,
    TEXT,
    Token,
    TokenKind,
)

_ELEMENTS = {
    "Paragraph": "p",
    "Item": "li",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "TableHead": "thead",
    "TableRow": "tr",
}
_NOTE = ""  # a footnote's definition has no element
_ENDS_LITERAL = frozenset({"a", "p", "li", "td", "th"})
_LITERAL = frozenset({"a", "code", "pre", "kbd", "samp", "tt"})


def tokens(body: str) -> Iterator[Token]:
    return _Reader(body).tokens()


def ticks_around(code: str, least: int) -> str:
    """A run of backticks that nothing in the code can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _language(info: str) -> str:
    """The first word after a fence, which may be written as `{.python}`."""
    return re.split(r"[\s,{]", info.lstrip("{. "), maxsplit=1)[0].rstrip("}")


class _Reader:
    def __init__(self, body: str) -> None:
        self._source = body.encode()
        self._closed = closed_elements(body)
        self._events = events(body)
        self._open: list[str] = []
        self._literal: str | None = None  # the link or code element that the text is inside
        self._alignments: tuple[str, ...] = ()
        self._column = 0

    def tokens(self) -> Iterator[Token]:
        for kind, value, start, end in self._events:
            match kind:
                case "Text" if self._literal is None and may_hold_more(value):
                    yield from inline_tokens(value, start, end, self._source)
                case "Text" if self._literal == "a" and "![[" in value:
                    yield from inline_tokens(value, start, end, self._source, in_link=True)
                case "Text":
                    yield Token(TEXT, value, start, end)
                case "Start":
                    yield from self._start(*variant(value), start, end)
                case "End":
                    yield from self._end(start, end)
                case "Code":
                    yield Token(CODE, value, start, end)
                case "SoftBreak":
                    yield Token(TEXT, "\n", start, end)
                case "HardBreak":
                    yield Token(OPEN, "br", start, end)
                case "Rule":
                    yield Token(OPEN, "hr", start, end)
                case "FootnoteReference":
                    yield Token(TokenKind.CITATION, value, start, end)
                case "TaskListMarker":
                    state = {"type": "checkbox", **({"checked": ""} if value else {})}
                    yield Token(OPEN, "input", start, end, state)
                case "Html" | "InlineHtml":
                    yield from self._html(value, start)
                case _:
                    raise NotImplementedError(f"The parser's event {kind} has no token.")

    def _start(self, name: str, data: Any, start: int, end: int) -> Iterator[Token]:
        match name:
            case "HtmlBlock":
                yield from self._html(self._text_to_end(), start)
                self._literal = None
            case "CodeBlock" if data == "Indented":
                yield Token(TokenKind.INDENTED, self._text_to_end(), start, end)
            case "CodeBlock":
                language = {"language": _language(data["Fenced"])}
                yield Token(TokenKind.FENCED, self._text_to_end(), start, end, language)
            case "Image":
                image = {"src": data["dest_url"], "title": data["title"]}
                yield Token(OPEN, "img", start, end, image | {"alt": self._text_to_end()})
            case "FootnoteDefinition":
                self._open.append(_NOTE)
                yield Token(TokenKind.NOTE_OPEN, data, start, end)
            case _:
                element, attributes = self._element(name, data)
                self._open.append(element)
                yield Token(OPEN, element, start, end, attributes)
                if element == "thead":
                    yield Token(OPEN, "tr", start, end)

    def _end(self, start: int, end: int) -> Iterator[Token]:
        element = self._open.pop()
        if element in _ENDS_LITERAL:
            self._literal = None
        elif element == "thead":
            yield Token(CLOSE, "tr", start, end)
        yield Token(TokenKind.NOTE_CLOSE if element == _NOTE else CLOSE, element, start, end)

    def _element(self, name: str, data: Any) -> tuple[str, Mapping[str, str]]:
        if name in _ELEMENTS:
            return _ELEMENTS[name], NO_ATTRIBUTES
        match name:
            case "TableCell":
                return self._cell()
            case "Link":
                self._literal = "a"
                scheme = "mailto:" if data["link_type"] == "Email" else ""
                return "a", {"href": scheme + data["dest_url"], "title": data["title"]}
            case "Heading":
                return data["level"].lower(), NO_ATTRIBUTES
            case "List":
                return ("ul", NO_ATTRIBUTES) if data is None else ("ol", {"start": str(data)})
            case "BlockQuote":
                return "blockquote", {CALLOUT: data.lower()} if data else NO_ATTRIBUTES
            case "Table":
                self._alignments, self._column = data, 0
                return "table", NO_ATTRIBUTES
        raise NotImplementedError(f"The parser's tag {name} has no element.")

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
            kind, value, _, _ = next(self._events)
            depth += (kind == "Start") - (kind == "End")
            if kind in ("Text", "Code", "Html", "InlineHtml"):
                parts.append(value)
            elif kind in ("SoftBreak", "HardBreak"):
                parts.append(" ")
        return "".join(parts)
