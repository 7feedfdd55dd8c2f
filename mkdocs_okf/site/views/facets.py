"""Pages by tag, by type and by owner, across all bundles."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from mkdocs_okf.site.summaries import PageSummary, natural_order
from mkdocs_okf.site.urls import UrlSpace, slug
from mkdocs_okf.site.views.listings import Row, by_type, paged
from mkdocs_okf.site.views.view import View


class Facet:
    """One way to slice the concepts: an overview, and a listing for each name."""

    def __init__(
        self,
        stem: str,
        members: Mapping[str, Sequence[PageSummary]],
        words: Mapping[str, str],
        urls: UrlSpace,
    ) -> None:
        self._stem, self._members, self._words = stem, members, words
        self._overview = urls.index(stem)
        # Names that differ only in punctuation share a slug; the plainest keeps it.
        names = sorted(members, key=lambda name: (name != slug(name), name))
        self._places = {name: urls.page(f"{stem}/{slug(name)}") for name in names}
        self.entry = PageSummary(words["title"], self._overview.url)
        self.urls = {name: place.url for name, place in self._places.items()}

    def views(
        self, urls: UrlSpace, dressed: Callable[[str, View], View] = lambda _, view: view
    ) -> Iterator[View]:
        """`dressed` may add to the first page of each name."""
        members = self._members
        names = sorted(members, key=lambda name: (-len(members[name]), natural_order(name), name))
        rows = [Row(PageSummary(name, self.urls[name]), "", len(members[name])) for name in names]
        context = {"compact": True, "empty": self._words["empty"]}
        yield from paged(
            View(self._overview, self.entry, "listing", context), rows, self._stem, urls
        )
        for row in rows:
            name = row.entry.title
            place = self._places[name]
            first = dressed(name, View(place, row.entry, "listing", {"trail": [self.entry]}))
            stem = place.file.removesuffix("/index.html").removesuffix(".html")
            yield from paged(first, by_type(members[name], ""), stem, urls)
