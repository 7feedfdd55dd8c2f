"""A bundle's files at one moment, and reading them again, parsing only those that changed."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.document import Reader
from mkdocs_okf.bundle.links.host_files import HostFiles
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.project.assemble import assemble, other_files
from mkdocs_okf.project.inventory import Inventory
from mkdocs_okf.workers import parallel_map

_SECOND = 10**9

Stamp = tuple[int, ...]
"""Changes whenever a file does."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    root: Path
    inventory: Inventory
    reader: Reader
    host: HostFiles
    documents: Mapping[str, Document] = field(default_factory=dict)
    """Empty until it is `read`."""
    stamps: Mapping[str, Stamp | None] = field(default_factory=dict)
    """Of each file and folder, by path."""

    def read(
        self,
        earlier: "Snapshot | None",
        parsed: Mapping[str, Document],
        step: Callable[[int], object],
        *,
        in_parallel: bool,
    ) -> "Snapshot":
        """A document that reads as it did `earlier`, or as one of `parsed`, is that same object."""
        files, last = self.inventory, earlier if earlier and earlier.reader == self.reader else self
        stamps = settled_stamps(self.root, (*files.markdown, *files.assets, *files.folders))
        known = {**last.documents, **parsed}
        changed = [p for p in files.markdown if not stamps[p] or stamps[p] != last.stamps.get(p)]

        def read(path: str) -> Document:
            return self.reader.read(self.root, path, known.get(path))

        # A worker would take longer to send one than it takes to load.
        fresh = {p: found for p in changed if (found := self.reader.cached(self.root, p))}
        step(len(fresh))
        rest = [path for path in changed if path not in fresh]
        read_now = parallel_map(read, rest, step) if in_parallel else map(read, rest)
        fresh |= {each.path: each for each in read_now}
        current = dict(last.documents)
        current |= {p: known[p] if new == known.get(p) else new for p, new in fresh.items()}
        return replace(self, documents={p: current[p] for p in files.markdown}, stamps=stamps)

    @property
    def other_files(self) -> list[Path]:
        """Those beside its pages that its bundle depends on."""
        return other_files(self.root)

    def bundle(
        self, documents: Mapping[str, Document] | None = None, held_files: Mapping[str, bytes] = {}
    ) -> Bundle:
        """`documents` stand in for the files, as those that a writer has staged do."""
        documents = self.documents if documents is None else dict(documents)
        return assemble(self.root, self.inventory, documents, self.host, self.reader, held_files)


def settled_stamps(root: Path, paths: Iterable[str]) -> dict[str, Stamp | None]:
    """None for a file that was written so recently that a further change might not show."""
    now, stamps = time.time_ns(), ((path, stamp(os.path.join(root, path))) for path in paths)
    return {path: each if _is_settled(each, now) else None for path, each in stamps}


def has_changed(root: Path, stamps: Mapping[str, Stamp | None]) -> bool:
    return any(stamp(os.path.join(root, path)) != then for path, then in stamps.items())


def stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return (0,)
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size, status.st_ino


def _is_settled(stamp_: Stamp, now: int) -> bool:
    """File times move in ticks: of milliseconds mostly, but of two seconds on some disks."""
    changed = stamp_[0]
    return now - changed > (_SECOND // 20 if changed % _SECOND else 2 * _SECOND)
