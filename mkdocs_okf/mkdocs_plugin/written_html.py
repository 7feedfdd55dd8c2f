"""Reads back a page that MkDocs has written, after every template and plugin has had its say."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from pathlib import Path

import lxml.html
from lxml.etree import strip_tags
from lxml.html import HtmlElement
from markupsafe import Markup
from mkdocs.structure.pages import Page

ADDITION = re.compile(r"<okf-overlay\b.*?</okf-overlay>", re.S)
"""What okf/overlay.html puts above a page's text, and again below it."""
OPENING_TITLE = re.compile(r"(?:\s|<!--.*?-->)*+<h1\b.*?</h1>", re.S)

_PARSER = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
_MAIN_PARTS = ("//article", "//*[@role='main']", "//main", "//body", "/*")
_NO_TEXT_CLASSES = {"headerlink", "linenos", "md-content__button", "md-source-file", "okf-mark"}
_NO_TEXT_TAGS = ("button", "form", "nav", "okf-overlay", "script", "style", "svg", "template")


@dataclass(frozen=True)
class WrittenHtml:
    page: Page
    html: str

    @classmethod
    def of(cls, page: Page) -> "WrittenHtml | None":
        """None if the page was not written."""
        file = Path(page.file.abs_dest_path)
        return cls(page, file.read_text("utf-8", "replace")) if file.is_file() else None

    @cached_property
    def additions(self) -> list[re.Match[str]]:
        """None are left in a page that is encrypted, or whose template leaves out its content."""
        found = list(ADDITION.finditer(self.html))
        return found if len(found) == 2 else []

    def own_html(self, *, with_title: bool) -> str | None:
        """What lies between our additions, and the H1 above them. None if they are gone."""
        if not self.additions:
            return None
        above, below = self.additions
        start = self.html.rfind("<h1", 0, above.start()) if with_title else -1
        title = self.html[start : above.start()] if start >= 0 else ""
        return title + self.html[above.end() : below.start()]

    @cached_property
    def text(self) -> HtmlElement:
        """The page's own text, without the theme's frame and our additions."""
        if self.additions:
            text = parsed(f"<div>{self.own_html(with_title=False)}</div>")
        else:
            text = _main_part(parsed(self.html))
        for element in list(filter(_is_no_text, text.iterdescendants())):
            element.drop_tree()
        for block in list(text.iter("pre")):
            strip_tags(block, "span", "a")  # a highlighter's, which may be most of a page
        return text

    @property
    def text_html(self) -> str:
        return lxml.html.tostring(self.text, encoding="unicode", with_tail=False)

    @cached_property
    def title(self) -> str:
        """That in its meta, else its heading, else MkDocs's, provided that the page shows it."""
        headings = self._whole.xpath("(//okf-overlay)[1]/preceding-sibling::h1")
        for link in (link for heading in headings for link in heading.find_class("headerlink")):
            link.drop_tree()
        titles = (
            self.page.meta.get("title"),
            *(heading.text_content() for heading in headings),
            Markup(str(self.page.title or "")).striptags(),
        )
        return next(filter(None, map(self.if_shown, titles)), self.page.file.name)

    @property
    def tags(self) -> list[str]:
        tags = self.page.meta.get("tags")
        shown = {text.strip() for text in self._whole.itertext()} if tags else set()
        return [str(tag) for tag in tags if str(tag) in shown] if isinstance(tags, list) else []

    @property
    def is_searched(self) -> bool:
        search = self.page.meta.get("search")
        return not (isinstance(search, dict) and search.get("exclude"))

    def with_additions(self, above: str, below: str) -> str:
        start, text, end = ADDITION.split(self.html)
        return start + above + text + below + end

    def if_shown(self, value: object) -> str | None:
        """A value of the page's meta, on one line, if the written page holds it."""
        line = " ".join(str(value or "").split())
        return line if line and line in self._all_words else None

    @cached_property
    def _whole(self) -> HtmlElement:
        return parsed(self.html)

    @cached_property
    def _all_words(self) -> str:
        return " ".join(f"{unescape(self.html)} {self._whole.text_content()}".split())


def _is_no_text(element: HtmlElement) -> bool:
    return (
        element.tag in _NO_TEXT_TAGS
        or not _NO_TEXT_CLASSES.isdisjoint(element.get("class", "").split())
        or element.get("hidden") is not None
        or "display:none" in element.get("style", "").replace(" ", "")
    )


def parsed(html: str) -> HtmlElement:
    return lxml.html.document_fromstring(f"{html}<p></p>".encode(errors="replace"), _PARSER)


def _main_part(page: HtmlElement) -> HtmlElement:
    main: HtmlElement = next(found[0] for path in _MAIN_PARTS if (found := page.xpath(path)))
    return main
