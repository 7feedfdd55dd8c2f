"""Compares what one concept rests on with how that was when the concept was checked."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property

from mkdocs_okf.bundle.dependencies import Dependency, SourceChange
from mkdocs_okf.bundle.model import Reference, Verification
from mkdocs_okf.bundle.timestamps import Timestamp
from mkdocs_okf.sources.marks import ALL, hashes_in
from mkdocs_okf.sources.watch import OldOnDemand, SourceWatch


class Comparison:
    """It goes by the verification's marks, else by git, and by dates too."""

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
        self._upstream = (check and check.upstream) or ""

    @property
    def is_exact(self) -> bool:
        """Whether a change would have been noticed."""
        return bool(self._stored or self._commit)

    def direct(self) -> list[SourceChange]:
        left, marks = Counter(hashes_in(self._stored)), self._watch.marks
        is_grouped = ALL in (self._stored or "")
        group_differs = is_grouped and not left[marks.sources(self._concept.path).split(" ")[0]]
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

    @cached_property
    def is_same_further_up(self) -> bool:
        """Whether its marks say so."""
        marks = self._watch.marks
        return bool(self._stored) and self._upstream == marks.upstream(self._concept.path)

    @property
    def has_one_mark_further_up(self) -> bool:
        return ALL in self._upstream

    @property
    def has_commit(self) -> bool:
        return self._commit is not None

    def further_up(self, source: Dependency) -> SourceChange | None:
        """The change in something that it does not rest on directly, if that is known to differ."""
        if not self._stored or self.has_one_mark_further_up:
            return self._by_git(source) or self._by_date(source)
        is_same = self._watch.marks.of(source) in hashes_in(self._upstream)
        return None if is_same else self._described(source)

    def is_after(self, other: "Comparison") -> bool:
        """Within one second, it is if only it came with the last commit, or since."""
        own, theirs = (each._check and each._check.at.instant for each in (self, other))
        if own and theirs and own != theirs:
            return own > theirs
        past = self._watch.git.past
        return bool(past and self._commit != other._commit and self._commit == past.head)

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

    def _is_later(self, time: Timestamp | None) -> bool:
        instant, checked = time and time.instant, self._check and self._check.at.instant
        return bool(instant and checked and checked < instant <= self._latest)
