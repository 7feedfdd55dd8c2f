"""Reads bundles for a build, and again for the next, parsing only the files that changed."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.document import read_document
from mkdocs_okf.bundle.files import Inventory
from mkdocs_okf.bundle.links.host_files import HostFiles
from mkdocs_okf.bundle.load import assemble, list_bundle
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.host.mounts import exclusions, find_mounts, host_files, syntax_of
from mkdocs_okf.host.options import Options
from mkdocs_okf.host.progress import Progress
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.trust.load import with_history
from mkdocs_okf.workers import parallel_map

_SECOND = 10**9

Stamp = tuple[int, ...]
"""Changes whenever a file does."""


@dataclass(frozen=True, slots=True)
class BundleSnapshot:
    """One bundle's files at one moment."""

    inventory: Inventory
    documents: Mapping[str, Document]
    stamps: Mapping[str, Stamp]
    """Without the files that were written so recently that a further change might not show."""
    syntax: Syntax
    host: HostFiles

    def as_bundle(self, mount: Mount, *, history: bool) -> Bundle:
        bundle = assemble(mount.root, self.inventory, self.documents, self.host)
        return with_history(bundle, in_parallel=True) if history else bundle


Snapshots = Mapping[Mount, BundleSnapshot]


def stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return (0,)
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size, status.st_ino


def read_bundles(
    options: Options, config: MkDocsConfig, earlier: Snapshots, progress: Progress, serving: bool
) -> Snapshots:
    """A document that reads the same as it did `earlier` is the same object."""
    mounts = find_mounts(options, config)
    listed = {
        mount: list_bundle(
            mount.root,
            exclusions(mount, mounts, options, config, serving),
            follows_links=mount.is_overlay,
        )
        for mount in mounts
    }
    total = sum(len(inventory.markdown) for inventory in listed.values())
    step = partial(progress.step, "Reading files", total)
    snapshots = {}
    for mount, inventory in listed.items():
        unread = BundleSnapshot(
            inventory, {}, {}, syntax_of(mount, options), host_files(mount, mounts, config)
        )
        snapshots[mount] = _read(mount, unread, earlier.get(mount, unread), step)
    return snapshots


def _read(
    mount: Mount, unread: BundleSnapshot, earlier: BundleSnapshot, step: Callable[[int], object]
) -> BundleSnapshot:
    now, root, inventory = time.time_ns(), str(mount.root), unread.inventory
    stamps = {path: stamp(f"{root}/{path}") for path in (*inventory.markdown, *inventory.assets)}
    known = earlier.documents if earlier.syntax is unread.syntax else {}
    changed = [
        p for p in inventory.markdown if p not in known or stamps[p] != earlier.stamps.get(p)
    ]
    fresh = parallel_map(partial(read_document, mount.root, syntax=unread.syntax), changed, step)
    current = {**known, **{new.path: new for new in fresh if new != known.get(new.path)}}
    return replace(
        unread,
        documents={path: current[path] for path in inventory.markdown},
        stamps={path: each for path, each in stamps.items() if _is_settled(each[0], now)},
    )


def _is_settled(changed: int, now: int) -> bool:
    """File times move in ticks: of milliseconds mostly, but of two seconds on some disks."""
    return now - changed > (_SECOND // 20 if changed % _SECOND else 2 * _SECOND)
