"""Write a site's search index, at once or in the background."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from mkdocs.plugins import get_plugin_logger

from mkdocs_okf.search.catalog import catalog
from mkdocs_okf.search.documents import document
from mkdocs_okf.search.pagefind import CancelledError, PagefindError, write_index
from mkdocs_okf.search.records import Record
from mkdocs_okf.search.shards import split

log = get_plugin_logger("okf")


class Indexer:
    """Keeps `_okf/search/` up to date, with one run of Pagefind at a time."""

    def __init__(self) -> None:
        self._thread: Thread | None = None
        self._stop = Event()
        self._finished: dict[Path, list[str]] = {}  # the ids in each shard's folder
        self._reduced: dict[str, tuple[Record, bytes]] = {}  # each URL's document, for a rebuild

    def index(
        self, records: Sequence[Record], site_dir: Path, language: str, *, background: bool
    ) -> None:
        self.cancel()
        self._stop.clear()
        folder = site_dir / "_okf" / "search"
        folder.mkdir(parents=True, exist_ok=True)
        _announce(folder, state="building")
        job = (sorted(records, key=lambda record: record.entry.url), folder, language)
        if background:
            self._thread = Thread(target=self._build, args=job, name="okf-search", daemon=True)
            self._thread.start()
        else:
            self._build(*job)

    def cancel(self) -> None:
        """Stop a background run. Once this returns, nothing more is written."""
        self._stop.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None

    def _build(self, records: Sequence[Record], folder: Path, language: str) -> None:
        try:
            shards, ids = self._write_shards(records, folder, language)
            content = catalog(records, ids)
            # Not named .gz, which some hosts would unpack on the way and others not.
            (folder / "catalog.bin").write_bytes(content)
            version = hashlib.sha256(content + "".join(shards).encode()).hexdigest()[:10]
            _announce(folder, state="ready", version=version, shards=shards)
        except CancelledError:
            pass
        except (PagefindError, OSError) as error:
            log.warning(
                f"The site has no search, because its index could not be built ({error}). "
                "Check that `python -m pagefind --version` runs, or set `search: false`."
            )
            with suppress(OSError):
                _announce(folder, state="failed")

    def _write_shards(
        self, records: Sequence[Record], folder: Path, language: str
    ) -> tuple[list[str], dict[str, str]]:
        """Write those that `folder` lacks. Returns the names of all, and each URL's id."""
        documents = {}
        for record in records:
            if self._stop.is_set():
                raise CancelledError
            url = record.entry.url
            if url not in self._reduced or self._reduced[url][0] != record:
                self._reduced[url] = record, document(record)
            documents[url] = self._reduced[url][1]
        self._reduced = {url: self._reduced[url] for url in documents}
        shards = {folder / shard.name: shard for shard in split(documents, language)}

        present = {path for path in folder.iterdir() if path.is_dir()}
        reusable = present & shards.keys() & self._finished.keys()
        self._finished = {out: self._finished[out] for out in reusable}
        for out in present - reusable:
            shutil.rmtree(out)

        ids: dict[str, str] = {}
        for out, shard in shards.items():
            if out not in reusable:
                self._finished[out] = write_index(shard, out, language, self._stop)
            ids.update(zip(shard.documents, self._finished[out], strict=True))
        return [out.name for out in shards], ids


def _announce(folder: Path, **status: str | list[str]) -> None:
    """The dialog polls this file, so it is replaced whole."""
    draft = folder / "status.tmp"
    draft.write_text(json.dumps(status), "utf-8")
    draft.replace(folder / "status.json")
