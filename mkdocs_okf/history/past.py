"""Every committed version of a bundle's files, through their renames."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.bundle.paths import is_markdown, nfc
from mkdocs_okf.history.git import Change, ReadBlob, Repository


class Version(NamedTuple):
    commit: str
    blob: str
    path: str
    """From the bundle's root, as the file was named then."""


class Past:
    """Two git commands read the whole history. Files are named by their present paths."""

    def __init__(self, repository: Repository, bundle: Bundle, head: str) -> None:
        self.repository, self._root = repository, bundle.root
        self._changes = _changes_of(repository, head)
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        self._earlier_names: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for position, change in enumerate(self._changes):
            self._positions[nfc(change.path)].append(position)
            if change.renamed_from:
                self._earlier_names[nfc(change.path)][nfc(change.renamed_from)] = None
        for path in (*bundle.documents, *bundle.assets) if bundle.moves else ():
            former = (nfc(repository.prefix + old) for old in former_paths(path, bundle.moves))
            self._earlier_names[nfc(repository.prefix + path)].update(dict.fromkeys(former))
        self.deleted: list[tuple[Document, str | None]] = []
        """Each page that is gone, as it last was, with the commit that deleted it if one did."""
        self._follow_unseen_moves(bundle)
        homes = (name for file in ("index.md", "log.md") for name in self._names(file))
        self._prefixes = sorted({name[: name.rfind("/") + 1] for name in homes}, key=len)[::-1]

    def versions(self, path: str) -> list[Version]:
        """Oldest first, and each after those that it descends from."""
        return [
            Version(change.commit, change.blob, self._inner(change.path, path))
            for change in self._changes_to(path)
            if change.blob
        ]

    def was_outside(self, path: str, commit: str) -> bool:
        """Whether a file lay outside the bundle's folder in a commit."""
        names = dict.fromkeys(change.path for change in reversed(self._changes_to(path)))
        with self.repository.reading() as read:
            name = next((each for each in names if read(f"{commit}:{each}") is not None), None)
        return name is not None and not name.startswith(tuple(self._prefixes))

    def earlier_paths(self, path: str) -> list[str]:
        return [self._inner(name, path) for name in self._names(path)[1:]]

    def version_at(self, path: str, commit: str, read: ReadBlob) -> tuple[str, bytes] | None:
        """The path and the bytes that a file had in a commit."""
        for name in dict.fromkeys(change.path for change in reversed(self._changes_to(path))):
            if (data := read(f"{commit}:{name}")) is not None:
                return self._inner(name, path), data
        return None

    def bytes_at(self, path: str, commit: str, read: ReadBlob) -> bytes | None:
        found = self.version_at(path, commit, read)
        return found[1] if found else None

    def _changes_to(self, path: str) -> list[Change]:
        positions = (p for name in self._names(path) for p in self._positions.get(name, ()))
        return [self._changes[position] for position in sorted(positions)]

    def _names(self, path: str) -> list[str]:
        """From the top of the repository: the present one, and all that came before."""
        file = os.path.join(self._root, path)
        if os.path.islink(file):
            path = os.path.relpath(os.path.realpath(file), self._root).replace(os.sep, "/")
        names = [nfc(self.repository.prefix + path)]
        for name in names:
            names += [old for old in self._earlier_names.get(name, ()) if old not in names]
        return names

    def _inner(self, name: str, present: str) -> str:
        """The bundle itself may have moved. A file from outside is taken to have been here."""
        prefix = next((each for each in self._prefixes if name.startswith(each)), None)
        return present if prefix is None else name.removeprefix(prefix)

    def _follow_unseen_moves(self, bundle: Bundle) -> None:
        """Git sees no rename that isn't committed, or that comes with a rewrite.

        So a page also follows one that went as it came, and had its file name, title or body.
        """
        prefix = self.repository.prefix
        present = {nfc(prefix + path): document for path, document in bundle.documents.items()}
        renamed = {old for names in self._earlier_names.values() for old in names}
        gone = [
            name
            for name in self._positions.keys() - present.keys() - renamed
            if name.startswith(prefix) and is_markdown(name)
            if not os.path.lexists(self._root / name.removeprefix(prefix))
        ]
        if not gone:
            return
        by_trait, last = {}, {}
        with self.repository.reading() as read:
            for name in sorted(gone):
                changes = [self._changes[position] for position in self._positions[name]]
                blob = next((each.blob for each in reversed(changes) if each.blob), None)
                data = (blob and read(blob)) or b""
                document = bundle.reader.parse(name.removeprefix(prefix), data)
                went = None if changes[-1].blob else changes[-1].commit
                last[name] = document, went
                by_trait.update({(went, trait): name for trait in _traits(document)})
        for name, document in present.items():
            first = self._changes_to(document.path)[:1]
            came = first[0].commit if first else None
            alike = (by_trait.get((came, trait)) for trait in _traits(document))
            if old := next(filter(None, alike), None):
                self._earlier_names[name][old] = None
                last.pop(old, None)
        self.deleted = list(last.values())


def _traits(document: Document) -> Iterator[str]:
    if document.is_content:
        yield from filter(str.strip, (document.body, document.title))
        yield posixpath.basename(document.path)


def _changes_of(repository: Repository, head: str) -> list[Change]:
    """Those of the bundle's folder, and of files from before they moved into it."""
    prefix, outside = repository.prefix, set[str]()
    while True:
        changes = repository.changes(head, [prefix, *sorted(outside)])
        ours = [c for c in changes if c.path.startswith(prefix) or c.path in outside]
        origins = {c.renamed_from for c in ours if c.renamed_from}
        found = {name for name in origins if not name.startswith(prefix) and "\n" not in name}
        if found <= outside:
            return ours
        outside |= found
