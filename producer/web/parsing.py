"""Parses a page as HTML, having made sure that it is of a size and depth that can be walked."""

import warnings
from collections.abc import Mapping
from html import escape

from bs4 import BeautifulSoup, UnusualUsageWarning
from lxml import etree

from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.block import parse_frontmatter, split
from mkdocs_okf.bundle.frontmatter.keys import normalise
from mkdocs_okf.bundle.frontmatter.yaml_tree import Scalar
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import CALLOUT, FORMULA, WIKI, Token, TokenKind
from producer.web.errors import SkippedError
from producer.web.formulas import TEX

_MOST_DEPTH = 150
"""The conversion recurses, with four frames a level."""
_MOST_ELEMENTS = 300_000
_CHUNK = 16 * 1024


def parse_html(text: str) -> BeautifulSoup:
    data = text.encode(errors="replace")
    # lxml lets a target leave out the events that it doesn't want, and its stubs don't.
    parser = etree.HTMLParser(target=_Gauge(), encoding="utf-8")  # type: ignore[call-overload]
    for start in range(0, len(data), _CHUNK):  # so that the parser stops when the gauge does
        parser.feed(data[start : start + _CHUNK])
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(data, "lxml", from_encoding="utf-8")


class _Gauge:
    """Takes the parser's events, and builds nothing."""

    def __init__(self) -> None:
        self._depth = self._elements = 0

    def start(self, _tag: str, _attributes: Mapping[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth > _MOST_DEPTH:
            raise SkippedError(f"Its HTML is nested more than {_MOST_DEPTH} levels deep.")
        if self._elements > _MOST_ELEMENTS:
            raise SkippedError(f"Its HTML has more than {_MOST_ELEMENTS:,} elements.")

    def end(self, _tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass


def markdown_as_html(text: str) -> str:
    """Going through HTML resolves its links, and leaves it no frontmatter or raw HTML."""
    parts = split(text)
    try:
        fields = normalise(parse_frontmatter(parts, Report("")), Report(""))
    except UnreadableError:
        return _main(text)
    head = ""
    for key in ("title", "description"):
        if isinstance(value := fields.get(key), Scalar):
            head += f'<meta property="og:{key}" content="{escape(value.text)}">'
    return head + _main(parts.body)


def _main(body: str) -> str:
    return f"<main>{''.join(map(_html, read_body(body, Syntax.DIALECTS).tokens))}</main>"


def _html(token: Token) -> str:
    text, attributes = escape(token.text), token.attributes
    match token.kind:
        case TokenKind.OPEN if WIKI in attributes:  # it names a page of the author's own notes
            return "<a>" if text == "a" else escape(attributes["alt"])
        case TokenKind.OPEN if CALLOUT in attributes:
            return f"<blockquote><p><b>{attributes[CALLOUT].capitalize()}</b></p>"
        case TokenKind.OPEN:
            pairs = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
            return f"<{text}{pairs}>"
        case TokenKind.CLOSE:
            return f"</{text}>"
        case TokenKind.CODE if FORMULA in attributes:
            display = " display" if attributes[FORMULA] == "block" else ""
            return f"<{TEX}{display}>{text}</{TEX}>"
        case TokenKind.CODE:
            return f"<code>{text}</code>"
        case TokenKind.FENCED | TokenKind.INDENTED:
            return f'<pre data-language="{escape(attributes.get("language", ""))}">{text}</pre>'
        case TokenKind.CITATION:
            return f"[{text}]"
        case TokenKind.NOTE_OPEN:
            return f"<dl><dt>[{text}]</dt><dd>"
        case TokenKind.NOTE_CLOSE:
            return "</dd></dl>"
    return text
