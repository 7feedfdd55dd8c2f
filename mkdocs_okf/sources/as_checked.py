"""Finds a source as it was when a concept was checked, and how its files differ from that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.paths import joined
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.on_demand import SHALLOW
from mkdocs_okf.sources.marks import ALL, Marks, hashes_in
from mkdocs_okf.sources.old_sources import OldSources
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.sources.work_tree import lines_of

MOST_FILES = 50
"""Of a folder's changed files, only these many are given with their text."""
_NO_OLD_VERSION = "no commit holds the source as it was then; read the whole source."


class FileDiff(NamedTuple):
    """The lines are empty for a file that is new, gone or binary."""

    name: str
    old: Sequence[str] = ()
    new: Sequence[str] = ()


def commit_as_checked(
    watch: SourceWatch, concept: Document, check: Verification | None, source: Dependency
) -> str:
    """One that holds a source as it was when the concept was checked. Raises HistoryError."""
    is_direct = source in watch.dependencies[concept.path]
    stored = check and (check.sources if is_direct else check.upstream)
    with watch.old_sources() as old:
        commit = old.commit_of(concept, check) or old.past.head
        if not stored or (ALL in stored and not (is_direct and source.lines)):
            return commit
        known = set(hashes_in(stored))
        if _mark_at(watch.marks, source, commit, old) in known:
            return commit
        for each in old.commits_of(source):  # as after a rebase
            if _mark_at(watch.marks, source, each, old) in known:
                return each
        raise HistoryError(SHALLOW if old.past.cut_off else _NO_OLD_VERSION)


def _mark_at(marks: Marks, source: Dependency, commit: str, old: OldSources) -> str:
    if source.file is None:
        tree = old.past.tree_at(commit, old.old)
        page = tree.page(source.path)
        return marks.of_page(source, Shown(tree, page) if page else None, old.past.present_path)
    if source.lines:
        text = old.text_at(source, commit)
        return marks.of_lines(replace(source, lines=old.lines_in(source, text)), text)
    return marks.of_files(source, old.hashes_at(source, commit))


def file_diffs(watch: SourceWatch, source: Dependency, commit: str) -> list[FileDiff]:
    """Raises HistoryError. A file that git has never had is only named, since it may be private."""
    file = source.file or ""
    with watch.old_sources() as old:
        then, now = old.hashes_at(source, commit), watch.files.hashes(file)
        if not then or then == now:
            return []
        if "" in now:
            before, after = old.compared_lines(source, commit)
            return [] if source.lines and before == after else [FileDiff(file, before, after)]
        changed = sorted(path for path in {*then, *now} if then.get(path) != now.get(path))
        texts = old.files_at(source, commit, lambda _, data: data)
        compared = {*then, *old.hashes_at(source, old.past.head)} & {*changed[:MOST_FILES]}
    return [
        FileDiff(
            joined(file, path), lines_of(texts.get(path)), watch.files.lines(joined(file, path))
        )
        if path in compared
        else FileDiff(joined(file, path))
        for path in changed
    ]
