"""Run Pagefind over documents. Only this module knows its command line and its files."""

import json
import os
import re
import shutil
import subprocess
import time
import zlib
from concurrent.futures import CancelledError
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from mkdocs_okf.errors import UserError
from mkdocs_okf.search.shards import Shard

_WORD_END = "ı"
"""Pagefind finds words by their start, so each ends in a letter that folding leaves in no word."""
_PAGE = "<html><body>{}</body></html>"
_GZIP = 16 + zlib.MAX_WBITS
_FRAGMENT_URL = re.compile(rb'"url":"/(\d+)\.html"')


def write_index(shard: Shard, out: Path, stop: Event) -> list[str]:
    """Index a shard into `out`, and return the id that search results give to each document.

    Raises CancelledError once `stop` is set, and UserError if Pagefind is missing or fails.
    """
    # The language "none" has no stemmer. As a dialect of it, a shard keeps its ids to itself.
    dialect = f"none-{shard.number}"
    with TemporaryDirectory(prefix="okf-search-") as folder:
        for number, document in enumerate(shard.documents.values()):
            words = document.words.words.replace(" ", f"{_WORD_END} ") + _WORD_END
            Path(folder, f"{number}.html").write_text(_PAGE.format(words), "utf-8")
        options = ["--site", ".", "--output-path", str(out.resolve()), "--force-language", dialect]
        _run([executable(), *options, "--silent"], folder, stop)
    _drop_unused(out, has_runtime=shard.number == 0)
    ids = _ids(out, len(shard.documents))
    # Pagefind's copy of a page has only its words, so results quote from ours.
    shutil.rmtree(out / "fragment")
    (out / "lines").mkdir()
    for id_, document in zip(ids, shard.documents.values(), strict=True):
        (out / "lines" / f"{id_}.bin").write_bytes(document.lines)
    return ids


def executable() -> str:
    from pagefind.service import get_executable  # brings asyncio, which nothing else here needs

    path = get_executable()
    if path is None:
        raise UserError("Pagefind is not installed")
    return os.path.abspath(path)


def _run(command: list[str], folder: str, stop: Event) -> None:
    # Pagefind takes options from the environment and from a file in its working folder too.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    log = Path(folder, "log.txt")
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        while process.poll() is None:
            if stop.is_set():
                raise CancelledError
            time.sleep(0.025)
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        said = " ".join(log.read_text("utf-8", errors="replace").split())[-300:]
        reason = said or "it may have run out of memory"
        raise UserError(f"Pagefind stopped with status {process.returncode}: {reason}")


def _drop_unused(out: Path, *, has_runtime: bool) -> None:
    """Remove Pagefind's own interfaces and worker, and all but one copy of its runtime."""
    try:
        languages = json.loads((out / "pagefind-entry.json").read_bytes())["languages"]
        used = {f"wasm.{index['wasm'] or 'unknown'}.pagefind" for index in languages.values()}
    except (ValueError, KeyError) as error:
        raise UserError("Pagefind wrote an index of an unknown format") from error
    for path in [*out.glob("*.js"), *out.glob("*.css"), *out.glob("wasm.*")]:
        if not has_runtime or path.name not in {"pagefind.js", *used}:
            path.unlink()


def _ids(out: Path, count: int) -> list[str]:
    """A page's id is the name of its fragment, which starts with the document's URL."""
    ids = {}
    for path in (out / "fragment").iterdir():
        start = zlib.decompressobj(_GZIP).decompress(path.read_bytes(), 64)
        if url := _FRAGMENT_URL.search(start):
            ids[int(url[1])] = path.stem
    if len(ids) != count:
        raise UserError(f"Pagefind indexed {len(ids)} of {count} pages")
    return [ids[number] for number in range(count)]
