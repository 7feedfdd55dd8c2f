"""Reads the HTML inside a body as tokens, and tells it from text such as `ARRAY<STRING>`."""

import html
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from mkdocs_okf.markdown.tokens import HEADINGS, NO_ATTRIBUTES, UNSHOWN, VOID, Token, TokenKind

ELEMENTS = frozenset(
    {
        *HEADINGS,
        *VOID,
        *("a", "abbr", "b", "bdi", "bdo", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd"),
        *("mark", "q", "rp", "rt", "ruby", "s", "samp", "small", "span", "strike", "strong"),
        *("sub", "sup", "time", "tt", "u", "var"),
        *("blockquote", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "li", "ol"),
        *("p", "pre", "summary", "ul"),
        *("caption", "colgroup", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
    }
)
"""The elements that a body may use. None can run script or carry style."""

SELF_CLOSING = frozenset({"br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"})
"""Elements that are meant as HTML even with no attribute and no end tag."""

_ENDS = {"li": ("li",), "tr": ("tr",), "dt": ("dt", "dd"), "dd": ("dt", "dd")}
"""What each start tag ends, within the nearest of the holders."""
_HOLDERS = ("dl", "ol", "table", "ul")
_WRAPPERS = frozenset(
    {"article", "aside", "big", "center", "font", "footer", "header", "main", "nav", "picture"}
    | {"section", "source"}
)
_ATTRIBUTE = re.compile(
    r"""([^\s"'<>/=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>`]++)))?"""
)
_TAG = (
    r"<(?P<slash>/?)(?P<name>[a-z][a-z0-9-]*+)"
    rf"(?P<attributes>(?:\s++{_ATTRIBUTE.pattern}){{0,64}}+)\s*+/?>"
)
_MARKUP = re.compile(
    r"<!--.*?(?:(?P<comment_end>-->)|\Z)"
    rf"|<(?P<opaque>script|style|svg)\b.*?(?:(?P<opaque_end></(?P=opaque)\s*>)|\Z)|{_TAG}",
    re.I | re.S,
)
_END_TAG = re.compile(r"</([a-z][a-z0-9]*+)", re.I)


def closed_elements(body: str) -> frozenset[str]:
    return frozenset(name.lower() for name in _END_TAG.findall(body))


def html_tokens(source: str, start: int, closed: frozenset[str]) -> Iterator[Token]:
    """Comments, scripts and styles are dropped; anything else that isn't allowed becomes text."""
    done = 0
    for match in _MARKUP.finditer(source):
        name = (match["name"] or "").lower()
        dropped = match["comment_end"] or match["opaque_end"]
        if not dropped and not _is_markup(name, match["attributes"], closed):
            continue
        text = source[done : match.start()]
        opens = start + len(text.encode())
        if text:
            yield Token(TokenKind.TEXT, html.unescape(text), start, opens)
        done, start = match.end(), opens + len(match[0].encode())
        if match["opaque_end"]:
            yield Token(TokenKind.TEXT, "", opens, opens, {UNSHOWN: match[0]})
        if name not in ELEMENTS:
            continue
        if not match["slash"]:
            yield Token(TokenKind.OPEN, name, opens, start, _attributes(match["attributes"]))
        elif name not in VOID:
            yield Token(TokenKind.CLOSE, name, opens, start)
    if text := source[done:]:
        yield Token(TokenKind.TEXT, html.unescape(text), start, start + len(text.encode()))


def with_end_tags(stream: Iterable[Token]) -> Iterator[Token]:
    """With those that HTML lets an author leave out, such as `</li>`."""
    opened: list[Token] = []
    end = 0

    def close_down_to(
        names: Collection[str], limits: Collection[str], place: int
    ) -> Iterator[Token]:
        inner = [*takewhile(lambda each: each.text not in limits, reversed(opened))]
        while any(each.text in names for each in inner):
            name = inner.pop(0).text
            opened.pop()
            if name in SELF_CLOSING:
                yield Token(TokenKind.CLOSE, name, place, place)

    for token in stream:
        is_html = token.attributes is not NO_ATTRIBUTES
        if token.kind is TokenKind.OPEN and is_html and token.text in _ENDS:
            yield from close_down_to(_ENDS[token.text], _HOLDERS, token.start)
            opened.append(token)
        elif token.kind is TokenKind.OPEN and token.text in _HOLDERS:
            opened.append(token)
        elif token.kind is TokenKind.CLOSE and token.text in _HOLDERS:
            yield from close_down_to(_ENDS, (token.text,), token.start)
            del opened[-1:]
        elif token.kind is TokenKind.CLOSE and opened and opened[-1].text == token.text:
            opened.pop()
        end = max(end, token.end)
        yield token
    yield from close_down_to(_ENDS, (), end)


def _is_markup(name: str, attributes: str, closed: frozenset[str]) -> bool:
    """In `<catalog>.<table>`, with no `</table>` anywhere, both are placeholders."""
    if name not in ELEMENTS and name not in _WRAPPERS:
        return False
    if name == "input":
        return _attributes(attributes).get("type", "").lower() == "checkbox"
    return name in closed or name in SELF_CLOSING or "=" in attributes


def _attributes(source: str) -> dict[str, str]:
    pairs = reversed(_ATTRIBUTE.findall(source))  # in HTML, the first of two counts
    return {name.lower(): html.unescape("".join(values)) for name, *values in pairs}
