"""Finds what has changed under each concept since it was checked, directly and further up."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from itertools import islice

from mkdocs_okf.bundle.dependencies import Dependency, SourceChange, shortened
from mkdocs_okf.bundle.model import Reference, Verification
from mkdocs_okf.bundle.timestamps import Timestamp
from mkdocs_okf.sources.marks import ALL, hashes_in
from mkdocs_okf.sources.reliance import components
from mkdocs_okf.sources.watch import OldOnDemand, SourceWatch
from mkdocs_okf.workers import Jobs, workers_for

Checks = Mapping[str, Verification | None]
"""For each concept to watch, by path, the verification to measure from, if one counts."""

_MOST_FURTHER_UP = 50


def find_changes(
    watch: SourceWatch, checks: Checks, latest: datetime, *, in_parallel: bool
) -> dict[str, list[SourceChange]]:
    """By path. A time after `latest` is a slip, and says nothing."""

    def direct(paths: Sequence[str]) -> dict[str, list[SourceChange]]:
        with watch.reading() as old:
            return {p: _Comparison(watch, p, checks[p], latest, old).direct() for p in paths}

    paths = [p for p in checks if watch.dependencies[p] or watch.bundle.documents[p].meta.sources]
    unmarked = (path for path in paths if not ((check := checks[path]) and check.sources))
    needs_git = {path for path in unmarked if watch.dependencies[path]}
    found = direct([path for path in paths if path not in needs_git])
    by_git = sorted(needs_git)
    workers = workers_for(len(by_git)) if in_parallel and by_git and watch.git.past else 1
    jobs = [partial(direct, by_git[first::workers]) for first in range(workers)]
    for share in Jobs(jobs, workers).results():
        found |= share
    with watch.reading() as old:
        settled: dict[str, list[SourceChange]] = {}
        for path in _sources_first(watch, [p for p in paths if (c := checks[p]) and c.is_human]):
            comparison = _Comparison(watch, path, checks[path], latest, old)
            further = comparison.further_up(found[path], settled)
            found[path] += further
            is_whole = all(each.source for each in found[path]) and len(further) < _MOST_FURTHER_UP
            if is_whole and comparison.is_exact:
                settled[path] = found[path]
    return {path: changes for path, changes in found.items() if changes}


def _sources_first(watch: SourceWatch, paths: Sequence[str]) -> list[str]:
    edges = {
        path: [path, *(each.path for each in sources if each.file is None)]
        for path, sources in watch.dependencies.items()
        if sources
    }
    wanted = edges.keys() & paths
    if not any(other in edges for path in wanted for other in edges[path][1:]):
        return []  # nothing lies further up, and the graph library is slow to import
    return [path for group in components(edges) for path in sorted(group) if path in wanted]


class _Comparison:
    """Of what one concept rests on now with what it rested on when it was checked."""

    def __init__(
        self,
        watch: SourceWatch,
        path: str,
        check: Verification | None,
        latest: datetime,
        old: OldOnDemand,
    ) -> None:
        self._watch, self._check, self._latest, self._old = watch, check, latest, old
        self._concept = watch.bundle.documents[path]
        self._sources = watch.dependencies[path]
        self._stored = check.sources if check else None

    @property
    def is_exact(self) -> bool:
        """Whether a change would have been noticed."""
        return bool(self._stored or self._commit)

    def direct(self) -> list[SourceChange]:
        left, marks = Counter(hashes_in(self._stored)), self._watch.marks
        is_grouped = ALL in (self._stored or "")
        group_differs = is_grouped and not left[marks.sources(self._concept.path).split()[0]]
        changes: list[SourceChange] = []
        for source in self._sources:
            if self._stored and (source.lines or not is_grouped):
                left[marks.of(source)] -= 1
                change = self._described(source) if left[marks.of(source)] < 0 else None
            else:
                change = self._by_git(source) if group_differs or not self._stored else None
            changes += filter(None, [change or self._by_date(source)])
        if group_differs and not any(each.source and not each.source.lines for each in changes):
            changes.append(SourceChange(None))
        return [
            *changes,
            *self._modified({each.source.reference for each in changes if each.source}),
        ]

    def further_up(
        self, direct: Sequence[SourceChange], settled: Mapping[str, Sequence[SourceChange]]
    ) -> list[SourceChange]:
        """The nearest change along each way up.

        `settled` has all changes under the reviewed pages. Their reviewers have seen any other.
        """
        assert self._check
        stored = (self._check.upstream or "") if self._stored else None
        if stored is not None and stored == self._watch.marks.upstream(self._concept.path):
            return []
        differs = self._differs_further_up(stored)
        changed = {each.source for each in direct}
        ways: list[tuple[str, ...]]
        ways = [(s.path,) for s in self._sources if s.file is None and s not in changed]
        seen, found = set(self._sources), list[SourceChange]()
        for way in ways:
            if way[-1] in settled:
                suspects = [(each.source, each.via) for each in settled[way[-1]] if each.source]
            else:
                suspects = [(each, ()) for each in self._watch.dependencies.get(way[-1], ())]
            for source, via in suspects:
                if source not in seen and source.path != self._concept.path:
                    seen.add(source)
                    if change := differs(source):
                        found.append(replace(change, via=shortened((*way, *via))))
                    elif source.file is None and way[-1] not in settled:
                        ways.append(shortened((*way, source.path)))
            if len(found) >= _MOST_FURTHER_UP:
                break
        if stored and ALL in stored and not (found or direct):
            return self._unnamed(ways, settled)
        return found

    def _differs_further_up(
        self, stored: str | None
    ) -> Callable[[Dependency], SourceChange | None]:
        if stored is None or ALL in stored:
            return lambda source: self._by_git(source) or self._by_date(source)
        known, mark_of = set(hashes_in(stored)), self._watch.marks.of
        return lambda source: None if mark_of(source) in known else self._described(source)

    def _unnamed(
        self, ways: Sequence[tuple[str, ...]], settled: Mapping[str, Sequence[SourceChange]]
    ) -> list[SourceChange]:
        """One mark for all has changed, and git can't say why. A later review between may know."""
        documents, dependencies = self._watch.bundle.documents, self._watch.dependencies
        between = (documents[way[-1]].meta.verified for way in ways if way[-1] in settled)
        if self._commit and any(
            self._is_later(v.at, or_as_late=True) for vs in between for v in vs
        ):
            return []
        doubtful = (way for way in ways if settled.get(way[-1], dependencies.get(way[-1])))
        return [SourceChange(None, via=way) for way in islice(doubtful, 1)]

    @cached_property
    def _commit(self) -> str | None:
        """Marks that are not committed yet were made from about what the last commit holds."""
        with self._watch.git.noting_errors():
            if git := self._old():
                commit = git.commit_of(self._concept, self._check)
                return commit or (git.past.head if self._stored else None)
        return None

    def _by_git(self, source: Dependency) -> SourceChange | None:
        with self._watch.git.noting_errors():
            if self._commit and (git := self._old()):
                is_reviewed = bool(self._check and self._check.is_human)
                return git.change(source, self._commit, counts=is_reviewed)
        return None

    def _described(self, source: Dependency) -> SourceChange:
        """For one whose mark has changed."""
        is_there = source.has_files or source.path in self._watch.bundle.documents
        return self._by_git(source) or SourceChange(source, is_gone=not is_there)

    def _by_date(self, source: Dependency) -> SourceChange | None:
        page = self._watch.bundle.documents.get(source.path)
        return SourceChange(source) if page and self._is_later(page.meta.generated_at) else None

    def _modified(self, known: Collection[Reference]) -> Iterator[SourceChange]:
        """The sources, of any kind, whose `last_modified` says that they have changed."""
        by_reference, path = {each.reference: each for each in self._sources}, self._concept.path
        for entry in self._concept.meta.sources:
            if (named := entry.resource) not in known and self._is_later(entry.last_modified):
                yield SourceChange(by_reference.get(named) or Dependency(named.text, path, named))

    def _is_later(self, time: Timestamp | None, *, or_as_late: bool = False) -> bool:
        instant, checked = time and time.instant, self._check and self._check.at.instant
        if not (instant and checked and instant <= self._latest):
            return False
        return instant >= checked if or_as_late else instant > checked
