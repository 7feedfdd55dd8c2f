"""Notices changes. An event only prompts a rebuild, which then looks at the files itself."""

import os
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from mkdocs_okf.host.build_log import log
from mkdocs_okf.host.serve import mkdocs_internals
from mkdocs_okf.host.snapshots import Stamp, stamp
from mkdocs_okf.site.mounts import Mount

MAX_POLLED_FILES = 500
"""MkDocs polls, which works on any file system. Past this, it would keep a core busy."""

_CHANGES = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent),
    *(events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class _Prompt(events.FileSystemEventHandler):
    def __init__(self, server: LiveReloadServer, root: Path) -> None:
        self._server, self._skip = server, len(str(root))

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = (os.fsdecode(path)[self._skip :] for path in (event.src_path, event.dest_path))
        if any(path and f"{os.sep}." not in path for path in paths):  # not .git or a swap file
            mkdocs_internals.request_rebuild(self._server)


class Watcher:
    def __init__(self, server: LiveReloadServer) -> None:
        self._server = server
        self._folders: set[Path] = set()
        self._observers: list[BaseObserver] = []

    def follow(self, mounts: Iterable[Mount], docs_dir: str) -> None:
        """Watch each bundle that isn't watched yet. MkDocs polls docs_dir already."""
        for mount in mounts:
            in_docs = mount.docs_prefix is not None
            folder = Path(docs_dir) if in_docs else mount.root
            if folder in self._folders:
                continue
            if _is_large(folder) and self._listen(folder):
                if in_docs:
                    self._server.unwatch(docs_dir)
            elif not in_docs:
                self._server.watch(str(folder))
            self._folders.add(folder)

    def stop(self) -> None:
        for observer in self._observers:
            observer.stop()

    def _listen(self, folder: Path) -> bool:
        observer = Observer()
        handler = _Prompt(self._server, folder)
        observer.schedule(handler, str(folder), recursive=True, event_filter=_CHANGES)
        try:
            observer.start()
        except OSError as error:
            log.info("%s", f"Polling '{folder}', since the system won't report changes ({error}).")
            return False
        self._observers.append(observer)
        return True


def _is_large(folder: Path) -> bool:
    """Polling takes in `.git` and the like, so those count too."""
    totals = accumulate(len(names) for _, _, names in os.walk(folder))
    return any(total > MAX_POLLED_FILES for total in totals)


def stamps_outside(paths: Iterable[str], bundles: Collection[Path]) -> Mapping[str, Stamp]:
    """Of every file under `paths` that belongs to no bundle."""
    found = {}
    for path in paths:
        if os.path.isfile(path):
            found[path] = stamp(path)
        for folder, subfolders, names in os.walk(path):
            if Path(folder).resolve() in bundles:
                subfolders.clear()
                continue
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            found |= {file: stamp(file) for file in (os.path.join(folder, n) for n in names)}
    return found
