"""Times `mkdocs serve` from its start, or from saving a file, to receiving the page."""

import json
import os
import signal
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.bundles import Writer

_SEARCH_STATUS = "_okf/search/status.json"
_IDLE_SECONDS = 10
_PATIENCE_SECONDS = 900


class _Server:
    def __init__(self, process: psutil.Popen, url: str) -> None:
        self.process, self._url = process, url

    def wait_for(self, path: str, text: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while text not in self._get(path):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"The server never showed {text!r} at {path}.")
            time.sleep(0.02)

    def settle(self) -> None:
        """Until search has caught up. A request for Material's index waits by itself."""
        if self._get(_SEARCH_STATUS) == "HTTP 404":
            self.wait_for("search/search_index.json", "docs")
        else:
            self.wait_for(_SEARCH_STATUS, json.dumps("ready"))

    def time(self, change: Callable[[], object], path: str, text: str) -> float:
        self.settle()
        started = time.monotonic()
        change()
        self.wait_for(path, text)
        return time.monotonic() - started

    def _get(self, path: str) -> str:
        try:
            with build_opener(ProxyHandler({})).open(self._url + path) as response:
                return str(response.read(), "utf-8")
        except HTTPError as error:
            return f"HTTP {error.code}"
        except OSError:
            return ""


def live_edits(mkdocs: Path, folder: Path, writer: Writer, repeats: int) -> dict[str, float]:
    """Median seconds for each kind of edit, and under `idle` the percentage of a core."""
    started = time.monotonic()
    with _serving([str(mkdocs), "serve", "--quiet"], folder, os.environ) as server:
        server.wait_for(writer.path(7).removesuffix(".md") + "/", "Schema")
        start = time.monotonic() - started
        server.settle()
        idle = server.process.cpu_percent(_IDLE_SECONDS)
        rounds = [_round(server, folder / "docs", writer, n) for n in range(repeats)]
    edits = {kind: statistics.median(r[kind] for r in rounds) for kind in rounds[0]}
    return {"start to first page": start, **edits, "idle": idle}


def first_page_time(
    command: list[str], folder: Path, url: str, environment: Mapping[str, str]
) -> float:
    started = time.monotonic()
    with _serving(command, folder, environment) as server:
        server.wait_for(url, "</article>")
        return time.monotonic() - started


@contextmanager
def _serving(command: list[str], folder: Path, environment: Mapping[str, str]) -> Iterator[_Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    quiet = subprocess.DEVNULL
    with psutil.Popen(
        [*command, "-a", address], cwd=folder, env=environment, stdout=quiet, stderr=quiet
    ) as process:
        try:
            yield _Server(process, f"http://{address}/")
        finally:
            process.send_signal(signal.SIGINT)
            if psutil.wait_procs([process], timeout=30)[1]:
                process.kill()


def _round(server: _Server, docs: Path, writer: Writer, number: int) -> dict[str, float]:
    name = writer.path(7 + number)
    file, url = docs / name, name.removesuffix(".md") + "/"
    new, new_url = file.with_name("added.md"), name.rpartition("/")[0] + "/added/"

    def swap(old: str, text: str) -> Callable[[], object]:
        return lambda: file.write_text(file.read_text().replace(old, text, 1))

    link = f"[Linked](../{writer.path(0)}) Reworded"
    return {
        "body": server.time(swap("## Schema", "Reworded.\n\n## Schema"), url, "Reworded"),
        "frontmatter": server.time(swap("title: ", "title: Retitled "), url, "Retitled"),
        "links": server.time(swap("Reworded", link), url, ">Linked</a>"),
        "new file": server.time(lambda: new.write_text("---\ntype: A\n---\nNew."), new_url, "New."),
        "deleted file": server.time(new.unlink, new_url, "HTTP 404"),
    }
