"""Reduce a page to the bare document that Pagefind reads."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from html import escape, unescape

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.search.words import END, segment
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.policy import Publication

LISTING_LIMIT = 200_000
"""Characters of a listing's HTML. The rest repeats other pages, and an excerpt loads it all."""

# Patterns rather than a parser, which takes ten times as long. A mistake costs only a stray word:
# what they leave is escaped, and reaches the reader as text.
_CHROME = re.compile(
    r"<(?:(span|a|sup)\s[^<>]*?class=\"(?:[^\"<>]* )?(?:okf-mark|headerlink|okf-cite)[ \"]"
    r".*?(?:</\1>|\Z)|(script|style|svg|template)\b.*?(?:</\2>|\Z)|!--.*?(?:-->|\Z))",
    re.DOTALL,
)
_HEADING = re.compile(r"(</?h[1-6]\b[^<>]*>)")
_ID = re.compile(r' id="([^"]+)"')
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|div|dt|dd|summary|caption|figcaption)>")
_GAP = re.compile(r"<(?:t[dh]|br|hr|[uo]l|img)\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# A name that starts a table's row is likely a column, and this page the one that defines it.
_ROW_NAME = re.compile(r"<tr>\s*<td[^<>]*>(?:<code>)?(\w+)(?:</code>)?</td>")
# Control characters, which count as white space, hold the place of markup while text is escaped.
_BREAK, _HEAVY, _HEAVY_END = "\x1c\x1d\x1e"
_MARKUP = {_BREAK: "</p><p>", _HEAVY: '<b data-pagefind-weight="9">', _HEAVY_END: "</b>"}


def search_text(
    entry: PageSummary, html: str, labels: Iterable[str] = (), *, is_listing: bool = False
) -> bytes:
    """The description and the body's `html`, and then the words that excerpts leave out."""
    if is_listing and len(html) > LISTING_LIMIT:
        html = html[:LISTING_LIMIT].rpartition("<")[0]
    parts = [_element("p", entry.description or "", ' data-pagefind-weight="3"')]
    html = _ROW_NAME.sub(lambda name: f" {_HEAVY}{name[1]}{_HEAVY_END}", _CHROME.sub("", html))
    pieces = _HEADING.split(html)
    for opening, part in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        text = unescape(_TAG.sub("", _GAP.sub(" ", _BLOCK_END.sub(_BREAK, part))))
        if not opening.startswith("<h"):
            parts.append(_element("p", text))
        elif text.strip() != entry.title:
            anchor = _ID.search(opening)
            more = f' id="{escape(unescape(anchor[1]))}"' if anchor else ""
            parts.append(_element("h6", text, more))  # one weight for all levels
    parts += [f"<p>{END}</p>", _element("h4", entry.title), _element("h6", " ".join(labels))]
    return f"<html><body>{''.join(parts)}</body></html>".encode(errors="replace")


def plain_text(document: bytes) -> str:
    return unescape(_TAG.sub(" ", document.decode()))


def _element(tag: str, text: str, attributes: str = "") -> str:
    html = escape(segment(text), quote=False)
    for character, markup in _MARKUP.items():
        html = html.replace(character, markup)
    return f"<{tag}{attributes}>{html}</{tag}>"


def search_text_of(view: View, html: str) -> bytes:
    if not (view.bundle and view.document):
        return b""
    labels = labels_of(view.document, view.bundle.publication)
    return search_text(view.entry, html, labels, is_listing=not view.document.is_content)


def labels_of(document: Document, publication: Publication) -> Iterator[str]:
    """What a page shows besides its text, and is found by."""
    meta = document.meta
    yield from (meta.type or "", *meta.tags, *meta.aliases)
    if document.is_content:
        yield posixpath.basename(document.id)
        yield from (owner.rpartition(":")[2] for owner in publication.owners(document.path))
    yield meta.resource.text if meta.resource else ""
    yield from (rejection.term for rejection in meta.rejections)
