"""The commits that touched some files or folders anywhere in a repository, and their renames."""

from collections import defaultdict
from collections.abc import Collection

from mkdocs_okf.bundle.paths import ancestors, parent
from mkdocs_okf.history.git import Repository

_MOST_PATHS = 200
"""Git compares each path that it is given with each entry of each commit."""


class FileLog:
    """Names start at the top of the repository."""

    def __init__(self, repository: Repository, head: str, names: Collection[str]) -> None:
        wanted, staged = set(names), repository.renames(head)
        while True:
            changes = repository.changes(head, _few_paths_around(wanted))
            renames = [(each.renamed_from, each.path) for each in changes if each.renamed_from]
            self._renamed = dict(p for pair in (*renames, *staged.items()) for p in _moves(*pair))
            further = {self._renamed[name] for name in wanted & self._renamed.keys()}
            if further <= wanted:
                break
            wanted |= further
        self._commits: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for change in changes:
            for name in {change.path, *ancestors(change.path)} & wanted:
                self._commits[name][change.commit] = None

    def commits(self, name: str) -> list[str]:
        """Oldest first."""
        return list(self._commits.get(name, ()))

    def later_names(self, name: str) -> list[str]:
        names = [name]
        while (new := self._renamed.get(names[-1])) and new not in names:
            names.append(new)
        return names[1:]


def _moves(old: str, new: str) -> list[tuple[str, str]]:
    """The file's, and those of the folders that may have moved with it."""
    moves = [(old, new)]
    while old.rpartition("/")[2] == new.rpartition("/")[2] and parent(old) and parent(new):
        old, new = parent(old), parent(new)
        moves.append((old, new))
    return moves


def _few_paths_around(names: Collection[str]) -> Collection[str]:
    choices = (names, {name.partition("/")[0] for name in names})
    few = next((each for each in choices if len(each) <= _MOST_PATHS), [""])
    return sorted(name for name in few if "\n" not in name)
