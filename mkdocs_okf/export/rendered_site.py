"""One bundle's pages as its site has them, as trees that an export can take apart."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

import lxml.html
from lxml.html import HtmlElement

from mkdocs_okf.bundle.paths import ancestors, parent
from mkdocs_okf.errors import UserError
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.site.assets import Copy
from mkdocs_okf.site.folder_names import humanised
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.planning import HostSite, plan_site
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import THEME_DIR, load_text
from mkdocs_okf.site.views.view import View

_NEEDS_THE_SITE = frozenset(
    {
        *("headerlink", "okf-near__centre", "okf-near__views", "okf-summary__links"),
        *("okf-run", "tabbed-labels"),
    }
)


@dataclass(frozen=True, slots=True)
class RenderedPage:
    view: View
    tree: HtmlElement
    ids: frozenset[str]


def plan_alone(judged: JudgedBundle, *, directory_urls: bool = True) -> SitePlan:
    """The site of this one bundle."""
    name, text = humanised(judged.mount.root.name), load_text([str(THEME_DIR)], "en")
    return plan_site([judged], HostSite(name, text, directory_urls))


class RenderedSite:
    def __init__(self, plan: SitePlan, now: datetime, folder: str = "") -> None:
        """With a `folder`, it has only the pages in that."""
        self.plan, self.now, (self.bundle,) = plan, now, plan.bundles
        self.text = load_text([str(THEME_DIR)], "en")
        urls = {name: entry.url for name, entry in plan.tools.items()} | {"home": ""}
        self.templates = Templates([str(THEME_DIR)], (), self.text, plan, urls, now, live=False)
        if folder not in self.bundle.publication.folders:
            raise UserError(f"No published page lies in '{folder}'; give a folder of the bundle.")
        self.views = [v for v in plan.views if folder in ancestors(v.path or v.listing_of or "")]
        self.files = {
            self.bundle.places[path].file: asset
            for path, asset in self.bundle.assets.items()
            if isinstance(asset, Copy)
        }

    def pages(self) -> Iterator[RenderedPage]:
        for view in self.views:
            html = self.templates.render(view, self.templates.body(view, view.markdown)).html
            tree = lxml.html.fragment_fromstring(html, create_parent="article")
            for element in list(tree.iter()):
                is_ours = element.get("type") == "radio" or _NEEDS_THE_SITE & set(element.classes)
                if is_ours:
                    element.drop_tree()
            ids = frozenset(filter(None, (element.get("id") for element in tree.iter())))
            yield RenderedPage(view, tree, ids)


def target_of(view: View, url: str) -> tuple[str, str] | None:
    """The site's file that a page's link leads to, and its anchor. None if it is elsewhere."""
    parts = urlsplit(url)
    if parts.scheme or url.startswith("//"):
        return None
    path = unquote(parts.path) + ("index.html" if parts.path.endswith("/") else "")
    file = posixpath.normpath(posixpath.join(parent(view.place.file), path))
    return file if path else view.place.file, unquote(parts.fragment)


def content_of(asset: Copy) -> bytes:
    return asset.file.read_bytes() if asset.content is None else asset.content
