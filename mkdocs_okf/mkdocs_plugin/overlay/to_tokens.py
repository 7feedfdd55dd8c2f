"""Reads the HTML that MkDocs made as the tokens that a digest is taken over.

Classes, ids and wrappers are left out, since themes and extensions change those as they please.
"""

from collections.abc import Callable, Iterator

from lxml.html import HtmlElement

from mkdocs_okf.markdown.tokens import CALLOUT, CLOSE, CODE, OPEN, TEXT, Token, TokenKind

NOT_REVIEWED = "okf-not-reviewed"
"""The class of an element whose content a review leaves out, such as a date stamp."""

Address = Callable[[str], str]
"""Gives one spelling for where an `href` or a `src` leads."""

_NO_CONTENT = frozenset(
    {
        "footnote-backref",
        "headerlink",
        "linenos",
        "md-content__button",
        "md-source-file",
        "okf-mark",
    }
)
_WRAPPERS = {"span": "", "tbody": "", "thead": "", "div": "p", "section": "p", "label": "p"}
_CONTAINERS = frozenset({"admonition", "tabbed-block"})
_SHOWN = frozenset(
    {"action", "alt", "checked", "colspan", "d", "hidden", "open", "reversed", "rowspan"}
    | {"srcdoc", "start", "style", "title", "value"}
)
_LOADED = ("data", "poster", "src", "srcset")


def html_tokens(element: HtmlElement, link: Address, file: Address) -> Iterator[Token]:
    """`link` is for what a reader can follow, and `file` for what the page loads."""
    classes, tag = set(element.get("class", "").split()), str(element.tag)
    if not _NO_CONTENT.isdisjoint(classes) or element.get("type") == "radio":
        return
    if NOT_REVIEWED in classes:
        yield _token(OPEN, NOT_REVIEWED)
    elif tag in ("code", "pre") and element.find(".//img") is None:
        for number in [*element.find_class("linenos"), *element.find_class("okf-mark")]:
            number.drop_tree()
        yield _token(CODE if tag == "code" else TokenKind.FENCED, element.text_content())
    elif "highlighttable" in classes:  # which only sets line numbers beside code
        for code in element.find_class("code"):
            yield from _inside(code, link, file)
    else:
        name, attributes = _as_shown(element, tag, classes, link)
        yield from [_token(OPEN, name, attributes)] if name else []
        for value in filter(None, map(element.get, _LOADED)):
            is_list = value == element.get("srcset")
            urls = (
                [each.split()[0] for each in value.split(",") if each.strip()]
                if is_list
                else [value]
            )
            yield from (_token(OPEN, "img", {"src": file(url)}) for url in urls)
        yield from _inside(element, link, file)
        yield from [_token(CLOSE, name)] if name else []


def _inside(element: HtmlElement, link: Address, file: Address) -> Iterator[Token]:
    yield _token(TEXT, element.text or "")
    for child in element:
        yield from html_tokens(child, link, file)
        yield _token(TEXT, child.tail or "")


def _as_shown(
    element: HtmlElement, tag: str, classes: set[str], link: Address
) -> tuple[str, dict[str, str]]:
    """Its name, which is empty for a mere wrapper, and the attributes that a reader notices."""
    attributes = {name: value for name, value in element.items() if name in _SHOWN}
    if tag in ("td", "th"):
        attributes.pop("style", None)  # its alignment, which was once spelled otherwise
    if "href" in element.attrib:
        attributes["href"] = link(element.get("href", ""))
    if tag == "details" or not _CONTAINERS.isdisjoint(classes):
        return "blockquote", attributes | {CALLOUT: " ".join(sorted(classes))}
    return tag if attributes else _WRAPPERS.get(tag, tag), attributes


def _token(kind: TokenKind, text: str, attributes: dict[str, str] | None = None) -> Token:
    return Token(kind, text, 0, 0, attributes or {})
