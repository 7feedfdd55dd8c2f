"""Finds the changes further up than a reviewed page's own sources, with the way to each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mkdocs_okf.bundle.dependencies import Dependency, SourceChange, shortened
from mkdocs_okf.sources.comparison import Comparison
from mkdocs_okf.sources.reliance import components

Way = tuple[str, ...]

_MOST_CHANGES = 50


class FurtherUp:
    """A change counts for a page until it, or a page on the way, is signed off again."""

    def __init__(
        self,
        dependencies: Mapping[str, Sequence[Dependency]],
        reviews: Mapping[str, Comparison],
        direct: Mapping[str, Sequence[SourceChange]],
    ) -> None:
        self._dependencies, self._reviews, self._direct = dependencies, reviews, direct
        self._settled: dict[str, list[SourceChange]] = {}
        """Every change under some reviewed pages. A search need not go past one of them."""

    def changes(self) -> dict[str, list[SourceChange]]:
        """By path."""
        found = {}
        for path in self._sources_first():
            review = self._reviews[path]
            further = found[path] = [] if review.is_same_further_up else self._search(path)
            every = [*self._direct[path], *further]
            is_whole = all(each.source for each in every) and len(further) < _MOST_CHANGES
            if is_whole and review.is_exact:
                self._settled[path] = every
        return found

    def _sources_first(self) -> list[str]:
        edges = {
            path: [path, *(each.path for each in sources if each.file is None)]
            for path, sources in self._dependencies.items()
            if sources
        }
        wanted = edges.keys() & self._reviews.keys()
        if not any(other in edges for path in wanted for other in edges[path][1:]):
            return []  # nothing lies further up, and the graph library is slow to import
        return [path for group in components(edges) for path in sorted(wanted.intersection(group))]

    def _search(self, path: str) -> list[SourceChange]:
        """The nearest change along each way up."""
        review, sources = self._reviews[path], self._dependencies[path]
        changed = {each.source for each in self._direct[path]}
        ways: list[Way] = [(s.path,) for s in sources if s.file is None and s not in changed]
        seen, found = set(sources), list[SourceChange]()
        for way in ways:
            for source, via, known in self._suspects(review, way):
                if source in seen or source.path == path:
                    continue
                seen.add(source)
                change = review.further_up(source) or known
                if change and (open_way := self._open_way(path, source, via)):
                    found.append(replace(change, via=open_way))
                elif source.file is None:
                    ways.append(shortened((*via, source.path)))
            if len(found) >= _MOST_CHANGES:
                break
        if review.has_one_mark_further_up and not (found or changed):
            return self._unnamed(review, ways)
        return found

    def _suspects(
        self, review: Comparison, way: Way
    ) -> Iterator[tuple[Dependency, Way, SourceChange | None]]:
        """Each with the way to it, and its change if a review that is no older shows one."""
        if way[-1] not in self._settled:
            yield from ((source, way, None) for source in self._dependencies.get(way[-1], ()))
            return
        tells = review.has_one_mark_further_up and not review.is_after(self._reviews[way[-1]])
        for each in self._settled[way[-1]]:
            if each.source:
                yield each.source, shortened((*way, *each.via)), each if tells else None

    def _open_way(self, path: str, source: Dependency, known: Way) -> Way | None:
        """One on which no page has seen the change. Only in a circle can the known one be none."""
        if not any(self._has_seen(page, source) for page in known):
            return known
        ways: dict[str, Way] = {path: ()}
        pages = [path]
        for page in pages:
            for each in self._dependencies.get(page, ()):
                if each == source:
                    return ways[page]
                if each.file is None and each.path not in ways:
                    ways[each.path] = shortened((*ways[page], each.path))
                    pages += [] if self._has_seen(each.path, source) else [each.path]
        return None

    def _has_seen(self, page: str, source: Dependency) -> bool:
        """Whether a page is known to have been signed off with that as it is now."""
        review = self._reviews.get(page)
        if review is None or not review.is_exact:
            return False
        if source in self._dependencies[page]:
            return all(each.source not in (None, source) for each in self._direct[page])
        can_tell = not review.has_one_mark_further_up
        return review.is_same_further_up or (can_tell and review.further_up(source) is None)

    def _unnamed(self, review: Comparison, ways: Sequence[Way]) -> list[SourceChange]:
        """One mark for all has changed, and git can't say why. A later review between may know."""
        between = (self._reviews[way[-1]] for way in ways if way[-1] in self._reviews)
        if review.has_commit and any(each.is_after(review) for each in between):
            return []
        doubtful = (w for w in ways if self._settled.get(w[-1], self._dependencies.get(w[-1])))
        return [SourceChange(None, via=way)] if (way := next(doubtful, None)) else []
