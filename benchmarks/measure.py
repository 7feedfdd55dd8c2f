"""Runs one command, and measures it from outside."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.05
_MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Cost:
    cpu: float
    """Seconds, with child processes."""
    wall: float
    memory: float
    """Megabytes at the peak, of the process itself."""
    child_memory: float
    """The same for its largest child, which for mkdocs-okf is Pagefind."""
    output: float
    """Megabytes."""
    mean_page: float
    """Kilobytes of HTML."""


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    """The command builds `folder/site`."""
    started, peaks = time.monotonic(), [0, 0]
    with (folder / "log.txt").open("wb") as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            children = [child.memory_info().rss for child in process.children(recursive=True)]
            peaks = [max(peaks[0], process.memory_info().rss), max([peaks[1], *children])]
        time.sleep(_SAMPLE_SECONDS)
    wall, (_, status, usage) = time.monotonic() - started, ended
    if status:
        raise SystemExit(f"{command} failed:\n{(folder / 'log.txt').read_text()[-2000:]}")
    sizes = {file: file.stat().st_size for file in (folder / "site").rglob("*") if file.is_file()}
    return Cost(
        cpu=usage.ru_utime + usage.ru_stime,
        wall=wall,
        memory=peaks[0] / _MEGABYTE,
        child_memory=peaks[1] / _MEGABYTE,
        output=sum(sizes.values()) / _MEGABYTE,
        mean_page=statistics.mean(n for file, n in sizes.items() if file.suffix == ".html") / 1024,
    )


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*map(astuple, costs), strict=True)))
