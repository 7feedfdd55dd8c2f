"""Keeps the search index up to date in a thread, so that no page waits for it."""

import json
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import Any

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.cache import Cache
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.builtin_search import page_of, write_index_file
from mkdocs_okf.mkdocs_plugin.pages import ViewPage
from mkdocs_okf.search.index import Indexer, announce_building

Entries = list[dict[str, Any]]


class BackgroundSearch:
    def __init__(self, cache: Cache) -> None:
        self._indexer = Indexer(cache)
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


class MaterialSearch:
    """Writes the index of Material's plugin, which sees only the pages that MkDocs writes."""

    def __init__(self, build: Build, plugin: Any) -> None:
        """`plugin` has just indexed the ordinary pages."""
        ours = set(map(page_of, build.pages))
        self._build, self._index = build, copy(plugin.search_index)
        self._ordinary = [e for e in self._index.entries if page_of(e["location"]) not in ours]
        self._known: dict[str, tuple[Document, Entries]] = {}

    @classmethod
    def of(cls, build: Build) -> "MaterialSearch | None":
        plugin = build.config.plugins.get("material/search")
        return cls(build, plugin) if plugin and plugin.config["enabled"] else None

    def write(self, stop: Event) -> None:
        entries = list(self._ordinary)
        for url, page in self._build.pages.items():
            if stop.is_set():
                return
            if page.view.is_searched and (document := page.view.document):
                if url not in self._known or self._known[url][0] is not document:
                    self._known[url] = document, self._entries(page)
                entries += self._known[url][1]
        self._index.entries = entries
        index = json.loads(self._index.generate_search_index(None))
        write_index_file(Path(self._build.config.site_dir), index, self._build.site.views)

    def _entries(self, page: ViewPage) -> Entries:
        rendered = copy(page)  # a request may be writing the page itself
        if not page.is_changed_by_plugin:
            rendered.may_wait = False
            rendered.render(self._build.config, self._build.files)
        entries: Entries = []
        self._index.entries = entries
        self._index.add_entry_from_context(rendered)
        return entries
