"""Turns the text of a written page into Markdown, with links as paths from docs_dir."""

import re
from collections.abc import Mapping
from copy import deepcopy
from html import unescape
from typing import Any
from urllib.parse import quote, unquote, urljoin

import lxml.html
import markdownify
from lxml.html import HtmlElement

from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.markdown.reader import ticks_around
from mkdocs_okf.mkdocs_plugin.written_html import WrittenHtml
from mkdocs_okf.project.written_pages import WrittenPage
from mkdocs_okf.render.relink import as_text

_STOCK: Any = markdownify.MarkdownConverter  # its stubs leave out what a subclass needs
_WORDS = re.compile(r"\S(?:.*\S)?")


class _Converter(_STOCK):  # type: ignore[misc]
    def escape(self, text: str, parent_tags: object) -> str:
        return _WORDS.sub(lambda words: as_text(words[0]), text)

    def convert_pre(self, element: Any, text: str, parent_tags: object) -> str:
        around = (element, element.code, *element.find_parents("div", "highlight"))
        names = (name for each in around if each for name in each.get("class", ()))
        language = next((n.removeprefix("language-") for n in names if "language-" in n), "")
        code = element.get_text().rstrip("\n")
        fence = ticks_around(code, 3)
        language = "mermaid" if "mermaid" in element.get("class", ()) else language
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n"


def written_page(written: WrittenHtml, sources: Mapping[str, str]) -> WrittenPage:
    """`sources` has the path in docs_dir of each file under site_dir."""
    text, page = deepcopy(written.text), written.page
    _relink(text, page.url, sources)
    _simplify(text)
    converter = _Converter(heading_style="atx", bullets="-", table_infer_header=True)
    markdown = converter.convert(lxml.html.tostring(text, encoding="unicode", with_tail=False))
    return WrittenPage(
        page.url,
        written.title,
        f"{markdown.strip()}\n",
        written.if_shown(page.meta.get("description")),
        written.tags,
        written.is_searched,
        " ".join(unescape(each[0]) for each in written.additions),
    )


def site_file(page_url: str, link: str) -> str | None:
    """The path under site_dir that a relative link leads to. None for any other link."""
    if is_external(link) or link.startswith("/") or not (path := re.split("[?#]", link)[0]):
        return None
    file = unquote(urljoin(f"/{page_url}", path)).lstrip("/")
    return f"{file}index.html" if f"/{file}".endswith("/") else file


def _relink(text: HtmlElement, page_url: str, sources: Mapping[str, str]) -> None:
    """A link to what is no file of docs_dir becomes plain text."""
    for element in list(text.iter("a", "img")):
        attribute = "href" if element.tag == "a" else "src"
        link = element.get(attribute, "")
        if is_external(link):
            continue
        file, fragment = site_file(page_url, link), link.partition("#")[2]
        if source := file and (sources.get(file) or sources.get(f"{file}/index.html")):
            element.set(attribute, f"/{quote(source)}#{fragment}".removesuffix("#"))
        elif "footnote-backref" in element.classes:
            element.drop_tree()
        elif "footnote-ref" in element.classes:
            element.text = f"[{element.text}]"
            element.drop_tag()
        else:
            element.text = element.get("alt") if element.tag == "img" else element.text
            element.drop_tag()


def _simplify(text: HtmlElement) -> None:
    """Callouts become quotations, and each tab a passage under its label."""
    for table in text.find_class("highlighttable"):  # which only sets line numbers beside code
        for element in list(table.iter("table", "tbody", "tr", "td")):
            element.tag = "div"
    for tabs in text.find_class("tabbed-set"):
        labels = tabs.xpath("./label | ./*[@class='tabbed-labels']/label")
        blocks = tabs.xpath("./*/*[@class='tabbed-block']") or tabs.xpath(
            "./*[@class='tabbed-content']"
        )
        for label, block in zip(labels, blocks, strict=False):
            block.addprevious(label)
            label.tag = "summary"
    for callout in (*text.find_class("admonition"), *text.iter("details")):
        callout.tag = "blockquote"
    for title in (*text.find_class("admonition-title"), *text.iter("summary")):
        title.tag = "strong"
        paragraph = text.makeelement("p")
        title.addprevious(paragraph)
        paragraph.append(title)
