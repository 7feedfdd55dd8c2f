"""A bundle's files at one moment, and reading them again, parsing only those that changed."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mkdocs_okf.bundle.document import read_document
from mkdocs_okf.bundle.files import Inventory
from mkdocs_okf.bundle.links.host_files import HostFiles
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.workers import parallel_map

_SECOND = 10**9

Stamp = tuple[int, ...]
"""Changes whenever a file does."""


@dataclass(frozen=True, slots=True)
class BundleSnapshot:
    root: Path
    inventory: Inventory
    syntax: Syntax
    host: HostFiles
    documents: Mapping[str, Document] = field(default_factory=dict)
    """Empty until it is `read`."""
    stamps: Mapping[str, Stamp] = field(default_factory=dict)
    """Without the files that were written so recently that a further change might not show."""

    def read(
        self, earlier: "BundleSnapshot | None", step: Callable[[int], object] = lambda _: None
    ) -> "BundleSnapshot":
        """A document that reads the same as it did `earlier` is the same object."""
        now, root, files = time.time_ns(), str(self.root), self.inventory
        stamps = {path: stamp(f"{root}/{path}") for path in (*files.markdown, *files.assets)}
        known = earlier if earlier and earlier.syntax is self.syntax else self
        changed = [path for path in files.markdown if stamps[path] != known.stamps.get(path)]
        fresh = parallel_map(partial(read_document, self.root, syntax=self.syntax), changed, step)
        current = dict(known.documents)
        current |= {new.path: new for new in fresh if new != current.get(new.path)}
        return replace(
            self,
            documents={path: current[path] for path in files.markdown},
            stamps={path: each for path, each in stamps.items() if is_settled(each, now)},
        )


def stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return (0,)
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size, status.st_ino


def is_settled(stamp_: Stamp, now: int) -> bool:
    """File times move in ticks: of milliseconds mostly, but of two seconds on some disks."""
    changed = stamp_[0]
    return now - changed > (_SECOND // 20 if changed % _SECOND else 2 * _SECOND)
