"""Turns a response into a title and sections of Markdown, and lists its links."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import webencodings
from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector

from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.bundle.outline import outline_of
from mkdocs_okf.edit.markup import fenced
from mkdocs_okf.markdown.anchors import Anchors
from mkdocs_okf.markdown.headings import heading_at
from mkdocs_okf.markdown.reader import tokens
from producer.web import inline
from producer.web.convert import Converter
from producer.web.errors import NotAPageError, SkippedError
from producer.web.formulas import mark_formulas
from producer.web.layout import Layout, attribute
from producer.web.parsing import markdown_as_html, parse_html
from producer.web.urls import canonical

_HTML = ("text/html", "application/xhtml+xml")
_MARKDOWN = ("text/markdown", "text/x-markdown")
MEDIA_TYPES = (*_HTML, *_MARKDOWN, "text/plain")

_MOST_TITLE, _MOST_DESCRIPTION = 200, 400
_REFRESH = re.compile(r"\s*[0-5]\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.I)


@dataclass(frozen=True, slots=True)
class Section:
    """From one heading to the next."""

    anchor: str
    """In the bundle. The text before the first heading has none."""
    draft: str

    def markdown(self, destination: Callable[[str, str], str]) -> str:
        """`destination` is given each link's URL and fragment."""
        return inline.with_links(self.draft, destination)


@dataclass(frozen=True, slots=True)
class Content:
    title: str
    description: str
    sections: tuple[Section, ...]
    links: tuple[str, ...]
    """Those of the content, and then those of the navigation, which finds a site's other pages."""
    anchors: Mapping[str, str]
    """For each id in the original, the anchor of the section that it fell into."""
    moved_to: str | None = None
    """A static site can redirect only by asking the browser to load another page."""


def read_content(url: str, body: bytes, media_type: str, charset: str, seconds: float) -> Content:
    """Raises SkippedError for a page that can't be kept."""
    text = _decoded(body, charset, is_html=media_type in _HTML)
    if "\0" in text[:1024]:
        raise NotAPageError("It is binary, whatever its type says.")
    text = re.sub(r"\r\n?", "\n", text)
    # Code hosts serve Markdown as plain text.
    if media_type in _MARKDOWN or (
        media_type not in _HTML and urlsplit(url).path.lower().endswith((".md", ".markdown"))
    ):
        content = _from_html(url, parse_html(markdown_as_html(text)), seconds)
    elif media_type in _HTML:
        content = _from_html(url, parse_html(text), seconds)
    else:
        sections = (Section("", fenced(inline.cleaned(text), "text")),) if text.strip() else ()
        content = Content(_name_in(url), "", sections, (), {})
    _require_readable("\n\n".join(section.draft for section in content.sections))
    return content


def _decoded(body: bytes, charset: str, *, is_html: bool) -> str:
    """By a byte order mark, the header or the page's own word, as in a browser."""
    encoding = webencodings.lookup(charset)
    if is_html and not encoding:
        own = EncodingDetector.find_declared_encoding(body[:4096], True, True) or ""
        # A page whose declaration can be read as ASCII is not UTF-16.
        encoding = webencodings.lookup("utf-8" if own.startswith("utf-16") else own)
    if not encoding:
        with suppress(UnicodeDecodeError):
            return body.decode("utf-8-sig")
    return webencodings.decode(body, encoding or "windows-1252")[0]


def _from_html(url: str, soup: BeautifulSoup, seconds: float) -> Content:
    mark_formulas(soup)
    layout = Layout(soup, seconds)
    base = canonical(attribute(soup.find("base", href=True), "href"), url) or url
    converter = Converter(layout, inline.Addresses(url, base))
    drafts = converter.sections()
    anchors = ["", *_anchors(drafts[1:])]
    pairs = zip(anchors, drafts, strict=True)
    return Content(
        _line(layout.title, _MOST_TITLE) or _name_in(url),
        _line(layout.description, _MOST_DESCRIPTION),
        tuple(Section(anchor, draft) for anchor, draft in pairs if draft),
        _links(url, base, layout.main, soup),
        {a: a for a in anchors} | {id_: anchors[n] for id_, n in converter.section_of.items()},
        _refresh(soup, base),
    )


def _anchors(drafts: list[str]) -> Iterator[str]:
    anchors = Anchors()
    for draft in drafts:
        heading = inline.with_links(draft.partition("\n")[0], lambda url, _: url)
        yield anchors.for_heading(heading_at(list(tokens(heading)), 0)[0])


def _links(url: str, base: str, *parts: Tag) -> tuple[str, ...]:
    """Without those to the same page in another form, as many sites offer its Markdown."""
    references = dict.fromkeys(
        attribute(tag, "href").partition("#")[0]
        for part in parts
        for tag in part.find_all(["a", "area"])
        if not tag.has_attr("download") and "nofollow" not in attribute(tag, "rel").split()
    )
    stem = re.sub(r"(?:/|/index\.html|\.html)$", "", url)
    twins = {f"{url}.md", f"{stem}.md", f"{stem}/index.md"}
    links = (canonical(reference, base) for reference in references if reference)
    return tuple(dict.fromkeys(link for link in links if link and link not in twins))


def _refresh(soup: BeautifulSoup, base: str) -> str | None:
    for tag in soup.select('meta[http-equiv="refresh" i]:not(noscript meta)'):
        if found := _REFRESH.match(attribute(tag, "content")):
            return canonical(found[1], base)
    return None


def _require_readable(body: str) -> None:
    if len(body.encode()) > MAX_FILE_BYTES * 0.8:  # the frontmatter needs room too
        raise SkippedError("Its text is more than one file of a bundle may hold.")
    try:
        outline_of(body)
    except UnreadableError as error:
        raise SkippedError("Its lists or quotations are nested too deeply.") from error


def _line(text: str, most: int) -> str:
    text = " ".join(inline.cleaned(text).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _name_in(url: str) -> str:
    parts = urlsplit(url)
    name = unquote(parts.path.rstrip("/").rpartition("/")[2])
    return _line(name, _MOST_TITLE) or parts.netloc
