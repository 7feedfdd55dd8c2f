"""A whole site as one HTML file, which needs no script and calls no host."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

import lxml.html
from lxml.html import HtmlElement

from mkdocs_okf.bundle.paths import ancestors, index_of, parent
from mkdocs_okf.errors import UserError
from mkdocs_okf.export.graph_picture import graph_picture
from mkdocs_okf.export.rendered_site import RenderedPage, RenderedSite, content_of, target_of
from mkdocs_okf.export.verdict import in_plain_words
from mkdocs_okf.site.summaries import natural_order
from mkdocs_okf.site.text import THEME_DIR
from mkdocs_okf.site.views.view import View

MAX_MEGABYTES = 20
"""About the most that can be mailed."""
MARK = b'<meta name="generator" content="okf export html">'

_STYLES = ("marks", "banner", "page", "body", "listing", "graph", "export/single-file")


def single_file(site: RenderedSite) -> bytes:
    """Raises UserError if it would be too large."""
    size, pages = 0, {}
    for page in site.pages():
        _require_room(size := size + len(page.tree.text_content()))
        pages[page.view.place.file] = page
    size, articles = 0, []
    for page in sorted(pages.values(), key=lambda page: _order(page.view)):
        _join(page, pages, site)
        articles.append(lxml.html.tostring(page.tree, encoding="unicode"))
        _require_room(size := size + len(articles[-1]))
    hrefs = {page.view.place.url: _href(page.view) for page in pages.values()}
    nodes = [node for node in site.plan.nodes if node.entry.url in hrefs]
    styles = ((THEME_DIR / f"assets/okf/{name}.css").read_text("utf-8") for name in _STYLES)
    data = site.templates.fill_in(
        "single_file",
        name=site.bundle.entries[index_of("")].title,
        mark=MARK.decode(),
        styles="".join(styles),
        contents=_contents(site),
        picture=graph_picture(nodes) if nodes else None,
        articles=articles,
        hrefs=hrefs,
        in_words=in_plain_words,
    ).encode()
    _require_room(len(data))
    return data


def _require_room(size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise UserError(
            f"The file would be larger than {MAX_MEGABYTES} MB; export a part with --folder FOLDER."
        )


def _order(view: View) -> tuple[object, ...]:
    """Each folder's index, then its pages, then its subfolders."""
    path = view.path or view.listing_of or ""
    is_index = path == index_of(parent(path))
    folders = [natural_order(name) for name in parent(path).split("/")]
    is_generated = view.document is None and not is_index
    return folders, parent(path), not is_index, is_generated, view.entry.order


class _Folder(NamedTuple):
    view: View
    pages: list[View]
    folders: list["_Folder"]


def _contents(site: RenderedSite) -> list[_Folder]:
    """The outermost folders."""
    listed = (
        view
        for view in site.views
        if view.template in ("folder", "document") and not view.is_later_page
    )
    outermost, found = list[_Folder](), dict[str, _Folder]()
    for path, views in groupby(sorted(listed, key=_order), lambda view: parent(view.path or "")):
        index, *pages = views
        above = next((found[each] for each in ancestors(path) if each in found), None)
        found[path] = _Folder(index, pages, [])
        (above.folders if above else outermost).append(found[path])
    return outermost


def _join(page: RenderedPage, pages: Mapping[str, RenderedPage], site: RenderedSite) -> None:
    """Gives the page ids of its own, and links that stay in the file."""
    for element in list(page.tree.iter()):
        if id_ := element.get("id"):
            element.set("id", _id(page.view, id_))
        url = element.get("href") if element.tag == "a" else None
        if element.tag == "img":
            _inline_image(element, page.view, site)
        elif url is not None and (target := target_of(page.view, url)):
            file, anchor = target
            if other := pages.get(file):
                element.set("href", _href(other.view, anchor if anchor in other.ids else ""))
            elif asset := site.files.get(file):
                element.set("href", _data_url("application/octet-stream", content_of(asset)))
                element.set("download", file.rpartition("/")[2])
            else:
                del element.attrib["href"]
    page.tree.set("id", _id(page.view))


def _inline_image(image: HtmlElement, view: View, site: RenderedSite) -> None:
    """One from another host becomes a link to it."""
    source = image.get("src", "")
    image.attrib.pop("loading", None)  # or a browser may print without it
    file, _ = target_of(view, source) or ("", "")
    if asset := site.files.get(file):
        image.set("src", _data_url(mimetypes.guess_type(file)[0] or "image/*", content_of(asset)))
    elif not source.lower().startswith("data:"):
        image.tag, image.text = "a", image.get("alt") or source
        image.attrib.clear()
        if not file and next(image.iterancestors("a"), None) is None:
            image.set("href", source)
        else:
            image.drop_tag()


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _id(view: View, anchor: str = "") -> str:
    """The file's own ids start with a colon."""
    page, inner = (
        re.sub(r"[\s:%~]", lambda c: f"~{ord(c[0]):x}", text)
        for text in (view.place.file.removesuffix("/index.html"), anchor)
    )
    return f"{page}:{inner}" if anchor else page


def _href(view: View, anchor: str = "") -> str:
    return f"#{quote(_id(view, anchor), safe='/:')}"
