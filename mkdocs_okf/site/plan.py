"""Puts the mounted bundles together as one site."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import GraphNode, PageSummary
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.site.views.bundle_pages import bundle_views, summary
from mkdocs_okf.site.views.facets import Facet
from mkdocs_okf.site.views.review import review_queue
from mkdocs_okf.site.views.view import View


class SitePlan:
    """Every page of the site. The bundles have claimed their URLs; generated views come after."""

    def __init__(
        self, bundles: Sequence[MountedBundle], urls: UrlSpace, text: Text, name: str, now: datetime
    ) -> None:
        self.bundles, self.urls, self.name = bundles, urls, name
        self.nodes: list[GraphNode] = [node for bundle in bundles for node in bundle.nodes.values()]
        self.mounted = [bundle for bundle in bundles if not bundle.mount.is_overlay]
        """Those whose pages we render."""
        self.home = self._home(urls, name) if self.mounted and urls.is_free("index.html") else None
        self.tags, self.types, self.owners = self._facets(urls, text)
        self.queue = review_queue(bundles, now)
        graph, review = urls.index("_okf/graph"), urls.index("_okf/review")
        self.graph_data = urls.file("_okf/graph/graph.json")
        self.review_data = urls.file("_okf/review/review.json")
        self.graph = View(
            graph,
            PageSummary(text["graph"]["title"], graph.url),
            "graph",
            {"data_url": self.graph_data.url, "count": len(self.nodes)},
        )
        self.review = View(
            review,
            PageSummary(text["review"]["title"], review.url),
            "review",
            {"data_url": self.review_data.url, "queue": self.queue},
        )
        self.exports = {
            node.entry.url: urls.file(bundle.mount.site_path(path))
            for bundle in bundles
            for path, node in bundle.nodes.items()
        }
        """Where each concept's Markdown goes, by the URL of its page."""
        self.redirects: dict[str, str] = {}
        """Pages at the URLs from before a move, by their paths under site_dir."""
        views = list(self._views(urls, text))
        self.views = [view for view in views if not view.is_overlaid]
        self.overlaid = {view.path or "": view for view in views if view.is_overlaid}
        """What we add to the pages that MkDocs renders."""

    @property
    def tools(self) -> dict[str, PageSummary]:
        """The generated views that the navigation offers."""
        tools = {"graph": self.graph.entry, "review": self.review.entry, "types": self.types.entry}
        owners = {"owners": self.owners.entry} if self.owners.urls else {}
        return tools | {"tags": self.tags.entry} | owners

    def _views(self, urls: UrlSpace, text: Text) -> Iterator[View]:
        if self.home:
            yield self.home
        for bundle in self.bundles:
            yield from bundle_views(bundle, urls, text)
        yield from (self.graph, self.review, *self.types.views(urls), *self.tags.views(urls))
        if self.owners.urls:
            yield from self.owners.views(urls, self._owners_page)

    def _owners_page(self, owner: str, view: View) -> View:
        context = {"queue": self.queue.of_owner(owner), "data_url": self.review_data.url}
        return replace(view, template="owner", context={**view.context, **context})

    def _home(self, urls: UrlSpace, name: str) -> View:
        place = urls.index("")
        shelves = [(bundle.entries["index.md"], summary(bundle)) for bundle in self.mounted]
        return View(place, PageSummary(name, place.url), "home", {"bundles": shelves})

    def _facets(self, urls: UrlSpace, text: Text) -> tuple[Facet, Facet, Facet]:
        tags, types, owners = defaultdict(list), defaultdict(list), defaultdict(list)
        for bundle in self.bundles:
            for path, node in bundle.nodes.items():
                types[node.entry.type or ""].append(node.entry)
                for tag in bundle.spellings.tags_of(bundle.publication.documents[path]):
                    tags[tag].append(node.entry)
                for owner in bundle.publication.owners(path):
                    owners[owner].append(node.entry)
        words = text["listing"]
        return (
            Facet("_okf/tags", tags, words["tags"], urls),
            Facet("_okf/types", types, words["types"], urls),
            Facet("_okf/owners", owners, words["owners"], urls),
        )
