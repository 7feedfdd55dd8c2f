"""Tells a page's main content from the furniture around it, and finds its title."""

import re
import time
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from producer.web.errors import SkippedError

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_LANDMARKS = (
    "[data-okf-body]:not(.okf-index)",
    "main, [role=main]",
    "article",
    "#main-content, .main-content",
    "#content",
    "#main",
)
_NEVER_CONTENT = frozenset(
    {"audio", "button", "canvas", "dialog", "embed", "footer", "iframe", "nav", "noscript"}
    | {"object", "rp", "script", "select", "style", "svg", "template", "textarea", "title", "video"}
    | {"annotation", "annotation-xml"}
)
_ROLES = frozenset({"banner", "contentinfo", "dialog", "navigation", "search", "tablist"})
_CLASSES = frozenset(
    {"anchor-link", "anchorjs-link", "hash-link", "header-anchor", "headerlink", "permalink"}
    | {"breadcrumb", "breadcrumbs", "navbar", "navfooter", "navheader", "pagination", "skip-link"}
    | {"footnote-backref", "lineno", "linenos", "mw-editsection", "viewcode-link"}
    | {"screen-reader-text", "sr-only", "visually-hidden", "cookie-banner", "cookie-consent"}
    | {"mathjax_preview"}
    | {"md-content__button", "md-source-file", "md-tags", "tabbed-labels"}
)
_AROUND_CONTENT = frozenset({"aside", "footer", "header", "menu", "nav", "navigation", "sidebar"})
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_LINE_NUMBER = re.compile(
    r"^lnt?$|line-?n(?:o|um)|gutter|ln-n(?:um|$)|blob-num|^lineno|user-select\s*:\s*none", re.I
)
_MARKS = re.compile(r"\s*(?:[¶#§🔗⚓]|↩\W?\d*)\s*")  # permalinks, and ways back from footnotes


def attribute(tag: Tag | None, name: str) -> str:
    value = None if tag is None else tag.get(name)
    return value if isinstance(value, str) else " ".join(value or ())


def classes(tag: Tag) -> list[str]:
    return attribute(tag, "class").lower().split()


class Layout:
    def __init__(self, soup: BeautifulSoup, seconds: float) -> None:
        """`seconds` of processor time are allowed for all the work on the page."""
        self._soup = soup
        self._deadline = time.process_time() + seconds
        self._is_whole_page = False
        self.main = self._landmark() or soup
        self._is_whole_page = self.main is soup
        if self.main.has_attr("data-okf-body"):  # one of our sites, whose footnotes follow the body
            self.main.extend(soup.select("[data-okf-body] ~ [data-okf-sources]"))
        self.title_heading = self._title_heading()

    @property
    def title(self) -> str:
        if self.title_heading:
            return self.text_of(self.title_heading)
        headings = self._soup.select("main h1, [role=main] h1, article h1")
        if len(headings) == 1 and not any(each is self.main for each in headings[0].parents):
            return self.text_of(headings[0])
        return self._meta("og:title") or self._window_title()

    @property
    def description(self) -> str:
        return self._meta("description") or self._meta("og:description")

    def is_furniture(self, tag: Tag) -> bool:
        if time.process_time() > self._deadline:  # every walk of the tree comes through here
            raise SkippedError("Its HTML takes too long to convert; raise --timeout.")
        if tag.name in _NEVER_CONTENT:
            return True
        # lxml leaves content in the head of a page that omits the optional `<body>`.
        if tag.name in ("html", "head", "body"):
            return False
        if self._is_whole_page:
            names = {tag.name, attribute(tag, "id").lower(), *classes(tag)}
            is_around = not _AROUND_CONTENT.isdisjoint(names)
            if is_around and not tag.find_parent(["article", "section"]):
                return True
        if not tag.attrs:
            return False
        role = attribute(tag, "role")
        is_hidden = (
            tag.get("hidden") not in (None, "until-found")
            or tag.get("aria-hidden") == "true"
            or _HIDDEN.search(attribute(tag, "style")) is not None
        )
        return (
            (is_hidden and role != "tabpanel")
            or role in _ROLES
            or not _CLASSES.isdisjoint(classes(tag))
            or _is_own_contents(tag)
            or _is_line_number(tag)
            or ("#" in attribute(tag, "href") and _MARKS.fullmatch(tag.get_text()) is not None)
        )

    def text_of(self, tag: Tag) -> str:
        return "".join(self._strings(tag))

    def _strings(self, tag: Tag) -> Iterator[str]:
        for child in tag.children:
            if is_text(child):
                yield str(child)
            elif isinstance(child, Tag) and not self.is_furniture(child):
                yield from self._strings(child)
                # Some highlighters give each line a block of its own.
                is_line = child.name in ("div", "p", "tr") and not child.get_text().endswith("\n")
                if child.name == "br" or (is_line and not child.find(["br", "div"])):
                    yield "\n"

    def _landmark(self) -> Tag | None:
        for selector in _LANDMARKS:
            found = self._soup.select(selector, limit=20)
            # One inside another is the same content.
            outer = [a for a in found if not any(p is b for p in a.parents for b in found)]
            shown = [tag for tag in outer if not tag.has_attr("hidden")]
            if len(shown) == 1 and (selector != "article" or self._is_bulk(shown[0], self._soup)):
                articles = shown[0].find_all("article", limit=2)
                is_article = len(articles) == 1 and self._is_bulk(articles[0], shown[0])
                return articles[0] if is_article else shown[0]
        return None

    def _is_bulk(self, part: Tag, whole: Tag) -> bool:
        """An `article` may be no more than a teaser."""
        has_title = part.find("h1") is not None
        return has_title or _length(self.text_of(part)) * 2 >= _length(self.text_of(whole))

    def _title_heading(self) -> Tag | None:
        """The first heading, if it is the only H1 or says what the window's title says."""
        headings = list(self._headings(self.main))
        if not headings:
            return None
        first, stated = headings[0], self._meta("og:title") or self._window_title()
        text = "".join(self.text_of(first).split())
        if first.name == "h1" and [each.name for each in headings].count("h1") == 1:
            # Unless the title stands above the content, and this heads its only section.
            return None if self.main.has_attr("data-okf-body") else first
        return first if text and "".join(stated.split()).startswith(text) else None

    def _headings(self, tag: Tag) -> Iterator[Tag]:
        for child in tag.children:
            if isinstance(child, Tag) and not self.is_furniture(child):
                yield from [child] if child.name in HEADINGS else self._headings(child)

    def _window_title(self) -> str:
        title = self._soup.select_one("title:not(svg title)")
        return title.get_text() if title else ""

    def _meta(self, name: str) -> str:
        found = self._soup.select_one(f'meta[name="{name}" i], meta[property="{name}" i]')
        return attribute(found, "content").strip()


def is_text(node: PageElement | None) -> bool:
    """Comments and declarations are strings too."""
    return isinstance(node, NavigableString) and not isinstance(node, PreformattedString)


def _is_line_number(tag: Tag) -> bool:
    """Or a column of them. Highlighters give the same names to a whole block that has them."""
    names = (*classes(tag), attribute(tag, "style"), *(a for a in tag.attrs if "line-n" in a))
    if not any(map(_LINE_NUMBER.search, names)):
        return False
    return all(text.rstrip(".:|").isdecimal() for text in " ".join(tag.strings).split()) and (
        tag.name not in ("pre", "code")
    )


def _is_own_contents(tag: Tag) -> bool:
    """A list of one page's headings, which the site will make again."""
    if {"toc", "contents"}.isdisjoint(classes(tag)) or tag.find(HEADINGS[:2]):
        return False
    links = tag.find_all("a", href=True)
    targets = {attribute(link, "href").partition("#")[:2] for link in links}
    is_one_page = len(targets) == 1 and all(mark for _, mark in targets)
    return is_one_page and sum(_length(a.get_text()) for a in links) * 2 > _length(tag.get_text())


def _length(text: str) -> int:
    return sum(map(len, text.split()))
