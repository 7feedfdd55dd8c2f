"""What git says about sources: how they were in a commit, and whether they differ now."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.dependencies import Dependency, Lines, SourceChange
from mkdocs_okf.bundle.files import text_of
from mkdocs_okf.bundle.frontmatter.placement import find_parts
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.history.file_log import FileLog
from mkdocs_okf.history.old_files import Converted, OldFiles
from mkdocs_okf.history.past import Past
from mkdocs_okf.history.reviews import PageComparer, first_versions, shows_other_files
from mkdocs_okf.markdown.words import count_changed_words
from mkdocs_okf.sources.lines import cut, follow
from mkdocs_okf.sources.work_tree import WorkTree, lines_of


class OldSources:
    def __init__(
        self, past: Past, old: OldFiles, bundle: Bundle, files: WorkTree, log: Callable[[], FileLog]
    ) -> None:
        self.past, self.old, self._bundle, self._files, self._log = past, old, bundle, files, log
        self._pages = PageComparer(past, bundle, old)
        self._page_change = cache(self._compare_page)
        # One page's sources are asked about in a row.
        self.text_at, self._page_text = lru_cache(8)(self._text_at), lru_cache(8)(old.text)

    def commit_of(self, concept: Document, check: Verification | None) -> str | None:
        """That which added a verification. With none, that which gave the page its meaning."""
        if check is None:
            return self._pages.last_change(concept)
        versions = first_versions(self.past, concept, [check], self.old)
        return next((version.commit for _, version, _ in versions), None)

    def commits_of(self, source: Dependency) -> list[str]:
        """Those that changed it, the latest first."""
        if source.file is None:
            return self.past.commits([source.path])
        return [c for name in self._names(source) for c in reversed(self._log().commits(name))]

    def hashes_at(self, source: Dependency, commit: str) -> Mapping[str, str]:
        hashes = self.files_at(source, commit, self._files.hash)
        return {path: each for path, each in hashes.items() if each}

    def files_at(
        self, source: Dependency, commit: str, convert: Callable[[str, bytes], Converted]
    ) -> Mapping[str, Converted]:
        """As `OldFiles.files` gives them. One that came only later is taken as it first was."""
        for name in self._names(source):
            if files := self.old.files(commit, name, convert):
                return files
        file = source.file or ""
        first = self._log().commits(file)[:1] if self._files.names_in(file) else []
        return self.old.files(first[0], file, convert) if first else {}

    def _text_at(self, source: Dependency, commit: str) -> Sequence[str]:
        return self.files_at(source, commit, _as_lines).get("", [])

    def lines_in(self, source: Dependency, text: Sequence[str]) -> Lines:
        """Where a range is in a version of its file, followed from its review or first mention."""
        assert source.written_lines
        if source.seen:
            return follow(source.seen[1], self.text_at(source, source.seen[0]), text)
        written = None
        for commit, blob, _ in reversed(self.past.versions(source.origin)):
            if source.reference.text not in self._page_text(commit, blob):
                break
            written = commit
        if written is None or written in self.past.cut_off:
            return source.lines or source.written_lines
        return follow(source.written_lines, self.text_at(source, written), text)

    def change(
        self, source: Dependency, commit: str, *, counts: bool = False
    ) -> SourceChange | None:
        """None if it is as it was in that commit. `counts` asks for a file's changed words."""
        if source.file is None:
            return self._change_in_page(source, commit)
        if not (source.lines and source.has_files):
            now, then = self._files.hashes(source.file), self.hashes_at(source, commit)
            if then == now or not then:
                return None
            if "" not in now or not counts:
                return SourceChange(source, is_gone=not now)
        before, after = self.compared_lines(source, commit)
        if source.lines and (before == after or not self.text_at(source, commit)):
            return None
        words = count_changed_words("\n".join(before), "\n".join(after)) if counts else None
        return SourceChange(source, words=words)

    def compared_lines(
        self, source: Dependency, commit: str
    ) -> tuple[Sequence[str], Sequence[str]]:
        """Those of a file or a range, as they were and as they are."""
        before, after = self.text_at(source, commit), self._files.lines(source.file or "")
        if source.lines is None:
            return before, after
        lines = self.lines_in(source, before)
        return cut(before, lines), cut(after, follow(lines, before, after))

    def _change_in_page(self, source: Dependency, commit: str) -> SourceChange | None:
        page = self._bundle.documents.get(source.path)
        if page is None:
            is_excluded = os.path.lexists(self._bundle.root / source.path)
            tree = self.past.tree_at(commit, self.old)
            name = self._files.name_of(tree.resolve(source.origin, source.reference).path)
            was_there = not is_excluded and self.old.file(commit, name) is not None
            return SourceChange(source, is_gone=True) if was_there else None
        then = self.past.file_at(page.path, commit, self.old)
        when = commit if shows_other_files(page) else None
        words = self._page_change(page.path, when, *then) if then else None
        return None if words is None else SourceChange(source, words=words)

    def _compare_page(self, now: str, commit: str | None, path: str, data: bytes) -> int | None:
        """How many words have changed. None if the page shows the same."""
        page, text = self._bundle.documents[now], text_of(data) or ""
        if self._pages.differs(page, commit, path, text):
            return count_changed_words(find_parts(text).body, page.body)
        return None

    def _names(self, source: Dependency) -> Iterator[str]:
        """From the present one back."""
        yield (file := source.file or "")
        if (named := self._files.name_of(source.path)) != file:
            yield from (*reversed(self._log().later_names(named)), named)
        yield from map(self._files.name_of, former_paths(source.path, self._bundle.moves))
        if not source.has_files:
            yield f"{named}.md"  # it may have been a page's id


def _as_lines(_name: str, data: bytes) -> Sequence[str]:
    return lines_of(data)
