"""Write a site's search index."""

import hashlib
import json
import logging
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mkdocs_okf.cache import NO_CACHE, Cache, key_of
from mkdocs_okf.errors import UserError
from mkdocs_okf.search.catalog import catalog
from mkdocs_okf.search.pagefind import executable, write_index
from mkdocs_okf.search.records import Record
from mkdocs_okf.search.shards import Shard, split
from mkdocs_okf.search.vocabulary import Vocabulary, plain_words

log = logging.getLogger("mkdocs.plugins.okf")


class _Indexed(NamedTuple):
    """Of one shard: each document's id, and the number of documents that hold each word."""

    ids: list[str]
    words: Counter[str]


class Indexer:
    """Writes `_okf/search/`, and on a later run only the shards that have changed."""

    def __init__(self, cache: Cache = NO_CACHE) -> None:
        self._cache = cache
        self._finished: dict[Path, _Indexed] = {}  # by each shard's folder

    def index(self, records: Iterable[Record], site_dir: Path, language: str, stop: Event) -> None:
        """Returns soon after `stop` is set, with the index unfinished."""
        folder = announce_building(site_dir)
        records = sorted(takewhile(lambda _: not stop.is_set(), records), key=lambda r: r.entry.url)
        if stop.is_set():
            return
        try:
            shards, ids = self._write_shards(records, folder, stop)
            content = catalog(records, ids)
            # Not named .gz, which some hosts would unpack on the way and others not.
            (folder / "catalog.bin").write_bytes(content)
            counts = sum((each.words for each in self._finished.values()), Counter[str]())
            (folder / "words.bin").write_bytes(Vocabulary(counts, language).as_file())
            version = hashlib.sha256(content + "".join(shards).encode()).hexdigest()[:10]
            _announce(folder, state="ready", version=version, shards=shards)
        except CancelledError:
            pass
        except (UserError, OSError) as error:
            log.warning(
                f"okf: The site has no search, because its index could not be built ({error}). "
                "Check that `python -m pagefind --version` runs, or set `search: false`."
            )
            with suppress(OSError):
                _announce(folder, state="failed")

    def _write_shards(
        self, records: Sequence[Record], folder: Path, stop: Event
    ) -> tuple[list[str], dict[str, str]]:
        """Write those that `folder` lacks. Returns the names of all, and each URL's id."""
        documents = {record.entry.url: record.text for record in records}
        shards = {folder / shard.name: shard for shard in split(documents)}

        present = {path for path in folder.iterdir() if path.is_dir()}
        reusable = present & shards.keys() & self._finished.keys()
        self._finished = {out: self._finished[out] for out in reusable}
        for out in present - reusable:
            shutil.rmtree(out)

        ids: dict[str, str] = {}
        for out, shard in shards.items():
            if out not in reusable:
                self._finished[out] = self._write_shard(shard, out, stop)
            ids.update(zip(shard.documents, self._finished[out].ids, strict=True))
        return [out.name for out in shards], ids

    def _write_shard(self, shard: Shard, out: Path, stop: Event) -> _Indexed:
        key = key_of("shard", executable(), shard.name)
        known: tuple[_Indexed, dict[Path, bytes]] | None = self._cache.get(key)
        if known:
            for path, data in known[1].items():
                (out / path).parent.mkdir(parents=True, exist_ok=True)
                (out / path).write_bytes(data)
            return known[0]
        words = (
            word for each in shard.documents.values() for word in plain_words(each.words.words)
        )
        indexed = _Indexed(write_index(shard, out, stop), Counter(words))
        if self._cache.is_on:
            files = {f.relative_to(out): f.read_bytes() for f in out.rglob("*") if f.is_file()}
            self._cache.put(key, (indexed, files))
        return indexed


def announce_building(site_dir: Path) -> Path:
    """Tell the search dialog to wait. Returns the index's folder."""
    folder = site_dir / "_okf" / "search"
    folder.mkdir(parents=True, exist_ok=True)
    _announce(folder, state="building")
    return folder


def _announce(folder: Path, **status: str | list[str]) -> None:
    """The dialog polls this file, so it is replaced whole."""
    draft = folder / "status.tmp"
    draft.write_text(json.dumps(status), "utf-8")
    draft.replace(folder / "status.json")
