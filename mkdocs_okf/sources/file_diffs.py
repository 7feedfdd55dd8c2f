"""How a source that is a file, a folder or a range of lines differs from an earlier version."""

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.paths import joined
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.sources.work_tree import lines_of

MOST_FILES = 50
"""Of a folder's changed files, only these many are given with their text."""


class FileDiff(NamedTuple):
    """The lines are empty for a file that is new, gone or binary."""

    name: str
    old: Sequence[str] = ()
    new: Sequence[str] = ()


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
