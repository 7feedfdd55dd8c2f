"""The short hashes by which a sign-off remembers what its page rested on. SPEC.md defines them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.content import hash_of
from mkdocs_okf.bundle.dependencies import Dependency, Lines
from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.moves import first_path
from mkdocs_okf.sources.lines import cut, places_of
from mkdocs_okf.sources.reliance import components
from mkdocs_okf.sources.work_tree import WorkTree

MOST_MARKS = 8
"""Past this many, one mark stands for all, and only git can tell which has changed."""
ALL = "all:"

_DIGITS = 12
_OF_LINES = re.compile(r"(\w+)@([1-9]\d{0,8})-(\d{1,9})")


class Marks:
    """Those of the files as they are now."""

    def __init__(
        self, bundle: Bundle, files: WorkTree, dependencies: Mapping[str, Sequence[Dependency]]
    ) -> None:
        self._bundle, self._files, self._dependencies = bundle, files, dependencies
        self.of = cache(self._of)
        self._below: dict[str, str] = {}

    def sources(self, path: str) -> str:
        """The value of `x-okf-sources`. A range always has a mark of its own, with its place."""
        sources = self._dependencies.get(path, ())
        marks = sorted(self.of(each) for each in sources if not each.lines)
        marks = [ALL + _short(marks)] if len(marks) > MOST_MARKS else marks
        ranges = (f"{self.of(s)}@{s.lines.first}-{s.lines.last}" for s in sources if s.lines)
        return " ".join((*marks, *ranges))

    def upstream(self, path: str) -> str:
        """The value of `x-okf-upstream`."""
        direct = self._dependencies.get(path, ())
        further: dict[Dependency, None] = {}
        pages = self._pages_under(path)
        for page in pages:
            for each in self._dependencies.get(page, ()):
                if each not in further and each not in direct and each.path != path:
                    further[each] = None
                    pages += [each.path] if each.file is None else []
                if len(further) > MOST_MARKS:
                    return ALL + _short(sorted(map(self._all_below, self._pages_under(path))))
        return " ".join(sorted(map(self.of, further)))

    def of_page(
        self, source: Dependency, shown: Shown | None, present: Callable[[str], str] = str
    ) -> str:
        """With each path as it was before any `okf move`, so that no move changes it.

        `present` gives the paths that the files which an old version names have now.
        """
        return self._mark(source, shown and shown.digest(lambda p: self._first_path(present(p))))

    def of_files(self, source: Dependency, hashes: Mapping[str, str]) -> str:
        return self._mark(source, hashes)

    def of_lines(self, source: Dependency, text: Sequence[str]) -> str:
        """With how often they occur, or a copy of them could pass for lines that have changed."""
        assert source.lines
        part = cut(text, source.lines)
        return self._mark(source, [source.written_lines, part, len(places_of(part, text))])

    def find_lines(self, source: Dependency, stored: str, text: Sequence[str]) -> Lines | None:
        """Where a version of its file has the lines that a mark was made of, if it does."""
        if not (found := _OF_LINES.fullmatch(stored)):
            return None
        then = Lines(int(found[2]), int(found[3]))
        if self.of_lines(replace(source, lines=then), text) == found[1]:
            return then
        length = max(then.last - then.first + 1, 1)
        parts = [tuple(text[n : n + length]) for n in range(len(text) - length + 1)]
        for part, count in Counter(parts).items():
            if self._mark(source, [source.written_lines, part, count]) == found[1]:
                return min(places_of(list(part), text), key=lambda p: abs(p.first - then.first))
        return None

    def _of(self, source: Dependency) -> str:
        if source.file is None:
            page = self._bundle.documents.get(source.path)
            return self.of_page(source, Shown(self._bundle.tree, page) if page else None)
        if source.lines:
            return self.of_lines(source, self._files.lines(source.file))
        return self.of_files(source, self._files.hashes(source.file))

    def _mark(self, source: Dependency, state: object) -> str:
        return _short([posixpath.basename(self._first_path(source.path)), state])

    def _first_path(self, path: str) -> str:
        return first_path(path, self._bundle.moves)

    def _pages_under(self, path: str) -> list[str]:
        return [each.path for each in self._dependencies.get(path, ()) if each.file is None]

    def _all_below(self, start: str) -> str:
        """One hash for everything that a page rests on, at any depth."""
        edges: dict[str, list[str]] = {}
        waiting = [start]
        while waiting:
            if (page := waiting.pop()) not in edges and page not in self._below:
                edges[page] = [page, *self._pages_under(page)]
                waiting += edges[page]
        for group in components(edges) if edges else ():
            if self._below.keys().isdisjoint(group):
                own = [self.of(s) for page in group for s in self._dependencies.get(page, ())]
                outside = {other for page in group for other in edges[page]} - set(group)
                mark = _short([sorted(own), sorted(self._below[other] for other in outside)])
                self._below |= dict.fromkeys(group, mark)
        return self._below[start]


def range_marks(stored: str) -> list[str]:
    return [mark for mark in stored.split() if "@" in mark]


def hashes_in(stored: str | None) -> Iterable[str]:
    return (mark.partition("@")[0] for mark in (stored or "").lower().split())


def _short(content: object) -> str:
    return hash_of(content)[:_DIGITS]
