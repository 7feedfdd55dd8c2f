"""Write a site's search index, at once or in the background."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from mkdocs.plugins import get_plugin_logger

from mkdocs_okf.site.search.catalog import catalog
from mkdocs_okf.site.search.documents import document
from mkdocs_okf.site.search.pagefind import CancelledError, PagefindError, write_index
from mkdocs_okf.site.search.records import Record

log = get_plugin_logger("okf")


class Indexer:
    """Keeps `_okf/search/` up to date, with one run of Pagefind at a time."""

    def __init__(self) -> None:
        self._thread: Thread | None = None
        self._stop = Event()

    def index(
        self, records: Sequence[Record], site_dir: Path, language: str, *, background: bool
    ) -> None:
        self.cancel()
        self._stop = Event()
        folder = site_dir / "_okf" / "search"
        folder.mkdir(parents=True, exist_ok=True)
        _announce(folder, state="building")
        job = (sorted(records, key=lambda record: record.entry.url), folder, language, self._stop)
        if background:
            self._thread = Thread(target=_build, args=job, name="okf-search", daemon=True)
            self._thread.start()
        else:
            _build(*job)

    def cancel(self) -> None:
        """Stop a background run. Once this returns, nothing more is written."""
        self._stop.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None


def _build(records: Sequence[Record], folder: Path, language: str, stop: Event) -> None:
    out = folder / "pagefind"
    try:
        shutil.rmtree(out, ignore_errors=True)
        ids = write_index(map(document, records), out, language, stop) if records else []
        content = catalog(records, ids)
        # Not named .gz, which some hosts would unpack on the way and others not.
        (folder / "catalog.bin").write_bytes(content)
        version = hashlib.sha256(content).hexdigest()[:12]
        _announce(folder, state="ready", version=version, is_empty=not records)
    except CancelledError:
        pass
    except (PagefindError, OSError) as error:
        log.warning(
            f"The site has no search, because its index could not be built ({error}). "
            "Check that `python -m pagefind --version` runs, or set `search: false`."
        )
        shutil.rmtree(out, ignore_errors=True)
        with suppress(OSError):
            _announce(folder, state="failed")


def _announce(folder: Path, **status: str | bool) -> None:
    """The dialog polls this file, so it is replaced whole."""
    draft = folder / "status.tmp"
    draft.write_text(json.dumps(status), "utf-8")
    draft.replace(folder / "status.json")
