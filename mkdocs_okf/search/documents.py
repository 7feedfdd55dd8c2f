"""Reduces a page's HTML to the words that are indexed, and the lines that results quote."""

import gzip
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.search.words import PageWords
from mkdocs_okf.site.summaries import CODE_SPAN, PageSummary
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.policy import Publication

LISTING_LIMIT = 200_000
"""Characters of a listing's HTML. The rest repeats other pages, and an excerpt loads it all."""

# Patterns rather than a parser, which takes ten times as long. A mistake costs only a stray word:
# what they leave reaches the reader as text.
_CHROME = re.compile(
    r"<(?:(span|a|sup)\s[^<>]*?class=\"(?:[^\"<>]* )?(?:okf-mark|headerlink|okf-cite)[ \"]"
    r".*?(?:</\1>|\Z)|(script|style|svg|template)\b.*?(?:</\2>|\Z)|!--.*?(?:-->|\Z))",
    re.DOTALL,
)
_STRUCK = re.compile(r"<(del|s|strike)\b[^<>]*>.*?(?:</\1>|\Z)", re.DOTALL)
_HEADING = re.compile(r"(</?h[1-6]\b[^<>]*>)")
_ID = re.compile(r' id="([^"]+)"')
_ROW = re.compile(r"<tr\b.*?(?:</tr>|\Z)", re.DOTALL)
_CELL = re.compile(r"<t[dh]\b[^<>]*>")
_BLOCK_END = re.compile(r"</(?:p|li|pre|div|dt|dd|summary|caption|figcaption)>|<[uo]l\b[^<>]*>")
_GAP = re.compile(r"<(?:br|hr|img)\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# Control characters hold the place of markup. `search/excerpt.js` knows the last two.
_LINE_END, _CELL_START, _STRIKE = "\x01\x02\x03"


class SearchText(NamedTuple):
    words: PageWords
    lines: bytes
    """Gzipped JSON: each section's anchor and its lines. A row with no text ends a table."""


def search_text(
    entry: PageSummary, html: str, labels: Iterable[str] = (), *, is_listing: bool = False
) -> SearchText:
    if is_listing and len(html) > LISTING_LIMIT:
        html = html[:LISTING_LIMIT].rpartition("<")[0]
    html = _STRUCK.sub(_struck, _CHROME.sub("", html))
    sections, body = (
        [("", [CODE_SPAN.sub(r"\2", entry.description)] if entry.description else [])],
        [],
    )
    pieces = _HEADING.split(html)
    for opening, part in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        lines = _lines(part)
        if opening.startswith("<h") and lines == [entry.title]:
            continue
        if opening.startswith("<h") and (anchor := _ID.search(opening)):
            sections.append((unescape(anchor[1]), []))
        sections[-1][1].extend(lines)
        body += lines
    text = "\n".join(body).replace(_CELL_START, "|")
    words = PageWords.of(entry.title, entry.description or "", labels, text)
    data = json.dumps(sections, ensure_ascii=False, separators=(",", ":"))
    return SearchText(words, gzip.compress(data.encode(errors="replace"), 6, mtime=0))


def _struck(element: re.Match[str]) -> str:
    """Each run of its text by itself, since it may hold several lines."""
    return re.sub(r"(?<=>)[^<]*[^<\s][^<]*", rf"{_STRIKE}\g<0>{_STRIKE}", element[0])


def _row(row: re.Match[str]) -> str:
    return _LINE_END + _BLOCK_END.sub(" ", _CELL.sub(_CELL_START, row[0])) + _LINE_END


def _lines(html: str) -> list[str]:
    html = _BLOCK_END.sub(_LINE_END, _ROW.sub(_row, html))
    text = unescape(_TAG.sub("", _GAP.sub(" ", html.replace("</table>", _CELL_START + _LINE_END))))
    return [*filter(None, (" ".join(line.split()) for line in text.split(_LINE_END)))]


def search_text_of(view: View, html: str) -> SearchText:
    assert view.bundle
    assert view.document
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
