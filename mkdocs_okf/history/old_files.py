"""Reads files as they were in a commit, with one git process for a repository or a submodule."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

from mkdocs_okf.bundle.files import text_of
from mkdocs_okf.bundle.paths import joined, parent
from mkdocs_okf.history.git import HistoryError, Repository

Converted = TypeVar("Converted")

_FOLDER, _SUBMODULE = b"40000", b"160000"
_PARTIAL = "this clone lacks the old versions of files; clone without --filter."
_FILES = (b"100644", b"100755")


class _Object(NamedTuple):
    id: str
    kind: bytes
    data: bytes


class OldFiles(ExitStack):
    """A context manager. Names start at the top of the repository."""

    def __init__(self, repository: Repository, submodules: Mapping[str, str]) -> None:
        """`submodules` has the folder of the submodule for each commit that is of one."""
        super().__init__()
        self._top, self._submodules = repository.top, submodules
        self._process, self._checkout_at = cache(self._start), cache(self._find_checkout_at)
        self._commit_in, self._converted = cache(self._find_commit_in), cache(self._convert)
        self._folders: dict[object, dict[str, Any]] = {}

    def blob(self, commit: str, id_: str) -> bytes:
        """One that the commit holds."""
        return self._blob(self._submodules.get(commit, ""), id_)

    def text(self, commit: str, id_: str) -> str:
        """A blob as text, which is empty for one that can't be read as text."""
        return text_of(self.blob(commit, id_)) or ""

    def file(self, commit: str, name: str) -> bytes | None:
        found = self._at(commit, name)[1]
        return found.data if found and found.kind == b"blob" else None

    def files(
        self, commit: str, name: str, convert: Callable[[str, bytes], Converted]
    ) -> dict[str, Converted]:
        """Those in a folder, by their paths from it. A file's own path is the empty one.

        `convert` is given each one's name and bytes, once for each version.
        """
        checkout, found = self._at(commit, name)
        if found is None or found.kind != b"tree":
            return {"": convert(name, found.data)} if found else {}
        if (key := (found.id, name, convert)) not in self._folders:
            files: dict[str, Converted] = {}
            for mode, path, id_ in _entries(found):
                if mode in (_FOLDER, _SUBMODULE):
                    below = self.files(commit, joined(name, path), convert)
                    files |= {f"{path}/{inner}": each for inner, each in below.items()}
                elif mode in _FILES:
                    files[path] = self._converted(checkout, id_, joined(name, path), convert)
            self._folders[key] = files
        return self._folders[key]

    def _convert(
        self, checkout: str, id_: str, name: str, convert: Callable[[str, bytes], Any]
    ) -> Any:
        return convert(name, self._blob(checkout, id_))

    def _blob(self, checkout: str, id_: str) -> bytes:
        if (found := self._object(checkout, id_)) is None:
            raise HistoryError(_PARTIAL)
        return found.data

    def _at(self, commit: str, name: str) -> tuple[str, _Object | None]:
        own = self._submodules.get(commit, "")
        checkout = self._checkout_at(name)
        if checkout != own:
            other = self._commit_in(checkout, commit)
            checkout, commit = (checkout, other) if other else (own, commit)
        inner = name.removeprefix(checkout).lstrip("/")
        return checkout, self._object(checkout, f"{commit}:{inner}")

    def _find_checkout_at(self, name: str) -> str:
        """The folder of the submodule that holds a name now, or else the empty string."""
        if not name or os.path.exists(os.path.join(self._top, name, ".git")):
            return name
        return self._checkout_at(parent(name))

    def _find_commit_in(self, checkout: str, commit: str) -> str | None:
        """That which a commit pins a submodule to. Seen from a submodule, the last one before."""
        own = self._submodules.get(commit, "")
        if own and not checkout.startswith(f"{own}/"):
            time = Repository(self._top / own, "").time_of(commit)
            before = f"--before={time.isoformat()}"
            return Repository(self._top / checkout, "").ask("rev-list", "-1", before, "HEAD")
        folder, base = parent(checkout), checkout.rpartition("/")[2]
        tree = self._at(commit, folder)[1]
        entries = _entries(tree) if tree and tree.kind == b"tree" else ()
        return next(
            (id_ for mode, name, id_ in entries if (mode, name) == (_SUBMODULE, base)), None
        )

    def _start(self, checkout: str) -> subprocess.Popen[bytes]:
        return self.enter_context(Repository(self._top / checkout, "").object_reader())

    def _object(self, checkout: str, name: str) -> _Object | None:
        if "\n" in name:
            return None
        process = self._process(checkout)
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), os.fsencode(name) + b"\n")
        header = process.stdout.readline().split()
        if not header:
            raise HistoryError(_PARTIAL)
        if not header[-1].isdigit():
            return None
        return _Object(header[0].decode(), header[1], process.stdout.read(int(header[-1]) + 1)[:-1])


def _entries(tree: _Object) -> Iterator[tuple[bytes, str, str]]:
    """The mode, the name and the id of each."""
    entry = re.compile(rb"(\d+) ([^\0]+)\0(.{%d})" % (len(tree.id) // 2), re.S)
    return ((mode, os.fsdecode(name), id_.hex()) for mode, name, id_ in entry.findall(tree.data))
