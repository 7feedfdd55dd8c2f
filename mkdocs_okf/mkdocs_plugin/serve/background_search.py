"""Keeps the search index up to date in a thread, so that no page waits for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event, Thread

from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.serve.material_search import MaterialSearch
from mkdocs_okf.search.index import Indexer, announce_building


class BackgroundSearch:
    def __init__(self) -> None:
        self._indexer = Indexer()
        self._write: Callable[[Event], None] | None = None
        self._site_dir: Path | None = None  # set while the search is our own
        self._thread: Thread | None = None
        self._stop = Event()

    def follow(self, build: Build) -> None:
        """Call this before any request has written a page of the build."""
        self._site_dir = Path(build.config.site_dir) if build.has_own_search else None
        if build.has_own_search:
            self._write = partial(build.write_search_index, self._indexer)
        else:
            material = MaterialSearch.of(build)
            self._write = material.write if material else None

    def start(self) -> None:
        self.cancel()
        if self._site_dir:
            announce_building(self._site_dir)  # before the browser reloads
        if self._write:
            self._stop = Event()
            thread = Thread(target=self._write, args=[self._stop], name="okf-search", daemon=True)
            thread.start()
            self._thread = thread

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def cancel(self) -> None:
        """Once this returns, nothing more is written."""
        self._stop.set()
        self.wait()
