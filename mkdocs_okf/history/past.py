"""Every committed version of a bundle's files, through their renames."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property, partial
from typing import NamedTuple

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import text_of
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import Document, Reference, Target, TargetKind
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.bundle.paths import ancestors, is_markdown, nfc
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.history.git import Change, Repository, is_blob
from mkdocs_okf.history.old_files import OldFiles


class Version(NamedTuple):
    commit: str
    blob: str
    path: str
    """From the bundle's root, as the file was named then."""


class Past:
    """A few git commands read the whole history. Files are named by their present paths."""

    def __init__(self, repository: Repository, bundle: Bundle, head: str) -> None:
        self.repository, self.head, self._bundle = repository, head, bundle
        self._root, self._names = bundle.root, cache(self._find_names)
        self.cut_off = set(repository.cut_off_commits())
        """The commits in which a shallow clone's history seems to begin."""
        inputs = "changes", repository.prefix, head, sorted(self.cut_off)
        self._changes = bundle.reader.cache.result(inputs, partial(_changes_of, repository, head))
        self._submodules: dict[str, str] = {}
        self._add_submodules()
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
        self._names.cache_clear()  # there may now be more
        homes = (name for file in ("index.md", "log.md") for name in self._names(file))
        self._prefixes = sorted({name[: name.rfind("/") + 1] for name in homes}, key=len)[::-1]

    def versions(self, path: str) -> list[Version]:
        """Oldest first, and each after those that it descends from."""
        return [
            Version(change.commit, change.blob, self._inner(change.path, path))
            for change in self._changes_to(path)
            if change.blob
        ]

    def reading(self) -> OldFiles:
        return OldFiles(self.repository, self._submodules)

    def time_of(self, commit: str) -> datetime:
        top = self.repository.top / self._submodules.get(commit, "")
        return Repository(top, "").time_of(commit)

    def author_of(self, commit: str) -> str | None:
        top = self.repository.top / self._submodules.get(commit, "")
        said = Repository(top, "").ask("rev-list", "--max-count=1", "--format=%an", commit)
        return said and said.partition("\n")[2]

    def commits(self, paths: Iterable[str]) -> list[str]:
        """Those that changed any of the files, the latest first."""
        names = (name for path in paths for name in self._names(path))
        positions = sorted(p for name in names for p in self._positions.get(name, ()))
        return list(dict.fromkeys(self._changes[p].commit for p in reversed(positions)))

    def was_outside(self, path: str, commit: str) -> bool:
        """Whether a file lay outside the bundle's folder in a commit."""
        with self.reading() as old:
            found = self._at(path, commit, old)
        return found is not None and not found[0].startswith(tuple(self._prefixes))

    def file_at(self, path: str, commit: str, old: OldFiles) -> tuple[str, bytes] | None:
        """The path and the bytes that it had. One that came only later is taken as it first was."""
        versions = self.versions(path)
        if versions[1:] and (found := self._at(path, commit, old)):
            return self._inner(found[0], path), found[1]
        return (versions[0].path, self.data_of(path, versions[0], old)) if versions else None

    def data_of(self, path: str, version: Version, old: OldFiles) -> bytes:
        """Git is not asked for a page that still has those bytes, as most do."""
        page = self._bundle.documents.get(path)
        if page and is_blob(data := page.text.encode(), version.blob):
            return data
        return old.blob(version.commit, version.blob)

    def text_of(self, path: str, version: Version, old: OldFiles) -> str:
        """Empty for what can't be read as text."""
        return text_of(self.data_of(path, version, old)) or ""

    def present_path(self, path: str) -> str:
        return self._present_paths.get(path, path)

    def tree_at(self, commit: str | None, old: OldFiles) -> Tree:
        """A file that git has never had is as it is now. With no commit, they all are."""
        now = self._bundle.tree

        def resolve(origin: str, reference: Reference) -> Target:
            target = now.resolve(origin, reference)
            if target.kind not in (TargetKind.MISSING, TargetKind.PROSE):
                return target
            earlier = self._with_earlier_paths.resolve(origin, reference)
            return target if earlier.kind in (TargetKind.MISSING, TargetKind.HOST) else earlier

        def then(path: str) -> tuple[str, bytes] | None:
            return self.file_at(self.present_path(path), commit, old) if commit else None

        def page(path: str) -> Document | None:
            found, known = then(path), now.page(self.present_path(path))
            if found is None or (known and (known.path, known.text.encode()) == found):
                return known
            return self._bundle.reader.parse(*found)

        def data(path: str) -> bytes | None:
            return found[1] if (found := then(path)) else now.data(self.present_path(path))

        return Tree(resolve, page, data)

    def _at(self, path: str, commit: str, old: OldFiles) -> tuple[str, bytes] | None:
        names = dict.fromkeys(change.path for change in reversed(self._changes_to(path)))
        files = ((name, old.file(commit, name)) for name in names)
        return next(((name, data) for name, data in files if data is not None), None)

    @cached_property
    def _present_paths(self) -> Mapping[str, str]:
        """By the earlier paths that no file has now."""
        files = {*self._bundle.documents, *self._bundle.assets}
        pairs = ((self._inner(n, path), path) for path in files for n in self._names(path)[1:])
        return {old: path for old, path in pairs if old not in files}

    @cached_property
    def _with_earlier_paths(self) -> Resolver:
        """It also finds the files that have been moved or deleted."""
        bundle, prefix = self._bundle, self.repository.prefix
        moved = {
            old: replace(bundle.documents[new], path=old)
            for old, new in self._present_paths.items()
            if new in bundle.documents
        }
        pages = {**{page.path: page for page, _ in self.deleted}, **moved, **bundle.documents}
        paths = (name.removeprefix(prefix) for name in self._positions if name.startswith(prefix))
        assets = {path for path in (*paths, *self._present_paths) if not is_markdown(path)}
        # One that is on the disk, and yet no asset, is excluded.
        gone = {path for path in assets - bundle.assets if not os.path.lexists(self._root / path)}
        if len(pages) == len(bundle.documents) and not gone:
            return bundle.resolver
        return Resolver(bundle.root, pages, bundle.assets | gone)

    def _add_submodules(self) -> None:
        """Those inside the bundle, as if their commits were the repository's."""
        folders = {folder for path in self._bundle.documents for folder in ancestors(path)}
        for folder in sorted(folders - {""}):
            if (self._root / folder / ".git").exists():
                name, inner = self.repository.name_of(folder), Repository(self._root / folder, "")
                head = inner.commit("HEAD")
                for commit, path, blob, old in inner.changes(head, [""]) if head else ():
                    self._submodules[commit] = name
                    self._changes.append(
                        Change(commit, f"{name}/{path}", blob, old and f"{name}/{old}")
                    )
                self.cut_off.update(inner.cut_off_commits())

    def _changes_to(self, path: str) -> list[Change]:
        positions = (p for name in self._names(path) for p in self._positions.get(name, ()))
        return [self._changes[position] for position in sorted(positions)]

    def _find_names(self, path: str) -> list[str]:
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
        with self.reading() as files:
            for name in sorted(gone):
                changes = [self._changes[position] for position in self._positions[name]]
                blobs = (files.blob(c.commit, c.blob) for c in reversed(changes) if c.blob)
                data = next(blobs, b"")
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
