"""Reduce a page to the bare document that Pagefind reads."""

import re
from collections.abc import Sequence
from html import escape, unescape

from mkdocs_okf.search.words import END, segment
from mkdocs_okf.site.summaries import PageSummary

LISTING_LIMIT = 200_000
"""Characters of a listing's HTML. The rest repeats other pages, and an excerpt loads it all."""

# Patterns rather than a parser, which takes ten times as long. A mistake costs only a stray word:
# what they leave is escaped, and reaches the reader as text.
_CHROME = re.compile(
    r"<(?:(span|a|sup)\s[^<>]*?class=\"(?:[^\"<>]* )?(?:okf-mark|headerlink|okf-cite)[ \"]"
    r".*?(?:</\1>|\Z)|(script|style|svg|template)\b.*?(?:</\2>|\Z)|!--.*?(?:-->|\Z))",
    re.DOTALL,
)
_HEADING = re.compile(r"</?h[1-6]\b[^<>]*>")
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|div|dt|dd|summary|caption|figcaption)>")
_GAP = re.compile(r"<(?:t[dh]|br|hr|[uo]l|img)\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# A name that starts a table's row is likely a column, and this page the one that defines it.
_ROW_NAME = re.compile(r"<tr>\s*<td[^<>]*>(?:<code>)?(\w+)(?:</code>)?</td>")
# Control characters, which count as white space, hold the place of markup while text is escaped.
_BREAK, _HEAVY, _HEAVY_END = "\x1c\x1d\x1e"
_MARKUP = {_BREAK: "</p><p>", _HEAVY: '<b data-pagefind-weight="9">', _HEAVY_END: "</b>"}


def search_text(
    entry: PageSummary, html: str, tags: Sequence[str] = (), *, is_listing: bool = False
) -> bytes:
    """The description and the body's `html`, and then the words that excerpts leave out."""
    if is_listing and len(html) > LISTING_LIMIT:
        html = html[:LISTING_LIMIT].rpartition("<")[0]
    parts = [_element("p", entry.description or "")]
    html = _ROW_NAME.sub(lambda name: f" {_HEAVY}{name[1]}{_HEAVY_END}", _CHROME.sub("", html))
    for position, part in enumerate(_HEADING.split(html)):
        text = unescape(_TAG.sub("", _GAP.sub(" ", _BLOCK_END.sub(_BREAK, part))))
        if position % 2 == 0:
            parts.append(_element("p", text))
        elif text.strip() != entry.title:
            parts.append(_element("h4", text))  # one weight for all levels, below the title's
    labels = " ".join((entry.type or "", *tags))
    parts += [f"<p>{END}</p>", _element("h1", entry.title), _element("h5", labels)]
    return f"<html><body>{''.join(parts)}</body></html>".encode(errors="replace")


def _element(tag: str, text: str) -> str:
    html = escape(segment(text), quote=False)
    for character, markup in _MARKUP.items():
        html = html.replace(character, markup)
    return f"<{tag}>{html}</{tag}>"
