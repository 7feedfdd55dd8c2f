"""Notices changes. An event only prompts a rebuild, which then looks at the files itself."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import accumulate
from pathlib import Path
from threading import Event, Thread

from mkdocs.livereload import LiveReloadServer
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from mkdocs_okf.mkdocs_plugin import mkdocs_internals
from mkdocs_okf.mkdocs_plugin.build_log import log
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.snapshot import Stamp, stamp

MAX_POLLED_FILES = 500
"""Polling works on any file system. Past this, it would keep a core busy."""
_POLL_SECONDS = 0.25

_CHANGES = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent),
    *(events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class _Prompt(events.FileSystemEventHandler):
    def __init__(self, prompt: Callable[[], None], root: Path) -> None:
        self._prompt, self._skip = prompt, len(str(root))

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = (os.fsdecode(path)[self._skip :] for path in (event.src_path, event.dest_path))
        if any(path and f"{os.sep}." not in path for path in paths):  # not .git or a swap file
            self._prompt()


class _Folder:
    """Follows whatever is at a path. An observer ends with the folder that it began on."""

    def __init__(self, path: Path, prompt: Callable[[], None]) -> None:
        self._path, self._prompt = path, prompt
        self._observer: BaseObserver | None = None
        self._can_observe = True
        self._seen = self._start()

    def poll(self) -> None:
        if self._look() != self._seen:
            self.stop()
            self._seen = self._start()
            self._prompt()

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def _start(self) -> object:
        if self._can_observe and _is_large(self._path):
            observer, handler = Observer(), _Prompt(self._prompt, self._path)
            observer.schedule(handler, str(self._path), recursive=True, event_filter=_CHANGES)
            try:
                observer.start()
                self._observer = observer
            except OSError as error:
                self._can_observe = not self._path.exists()
                log.info(
                    "%s",
                    f"Polling '{self._path}', since the system won't report changes ({error}).",
                )
        return self._look()

    def _look(self) -> object:
        """What tells a change: every file's stamp, or that the observer has lost its folder."""
        if self._observer is None:
            return stamps_outside([str(self._path)], ())
        inode = stamp(str(self._path))[-1]
        return inode, all(emitter.is_alive() for emitter in self._observer.emitters)


class Watcher:
    def __init__(self, server: LiveReloadServer) -> None:
        self._server = server
        self._folders: dict[Path, _Folder] = {}
        self._configs: dict[str, Stamp] = {}
        self._stopped = Event()
        self._thread = Thread(target=self._poll, name="okf-watch", daemon=True)
        self._thread.start()

    def follow(self, mounts: Iterable[Mount], docs_dir: str, configs: Iterable[str]) -> None:
        """Watch each bundle that isn't watched yet. For one in docs_dir, we take over all of it.

        `configs` are further files to poll, which need not exist.
        """
        ours = set(configs) - set(mkdocs_internals.watched_paths(self._server))
        self._configs = {file: self._configs.get(file) or stamp(file) for file in ours}
        for mount in mounts:
            folder = mount.root if mount.docs_prefix is None else Path(docs_dir)
            if folder not in self._folders:
                prompt = partial(mkdocs_internals.request_rebuild, self._server)
                self._folders[folder] = _Folder(folder, prompt)
                if str(folder) in mkdocs_internals.watched_paths(self._server):
                    self._server.unwatch(str(folder))
                log.info("%s", f"Watching '{folder}' for changes")

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        for folder in self._folders.values():
            folder.stop()

    def _poll(self) -> None:
        while not self._stopped.wait(_POLL_SECONDS):
            for folder in list(self._folders.values()):
                folder.poll()
            if (now := {file: stamp(file) for file in self._configs}) != self._configs:
                self._configs = now
                mkdocs_internals.request_rebuild(self._server)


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
