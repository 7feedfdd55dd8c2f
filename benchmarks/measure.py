"""Runs one command, and measures it from outside."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.02
_MEMORY_SAMPLE_SECONDS = 1
"""Reading the proportional set size of a large process takes long enough to slow it."""
_MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Cost:
    cpu: float
    """Seconds, with child processes."""
    wall: float
    memory: float
    """Megabytes at the peak: the proportional set size of the process and its workers."""
    pagefind_memory: float
    output: float
    """Megabytes."""
    mean_page: float
    """Kilobytes of HTML."""


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    """The command may build `folder/site`, and fills an empty cache."""
    shutil.rmtree(folder / "cache", ignore_errors=True)
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache"), "OKF_NO_CACHE": ""}
    started = sampled = time.monotonic()
    with (folder / "log.txt").open("wb") as log:
        process = psutil.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT
        )
    samples = [(0, 0)]
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        time.sleep(_SAMPLE_SECONDS)
        if time.monotonic() - sampled > min(_MEMORY_SAMPLE_SECONDS, (sampled - started) / 20):
            sampled = time.monotonic()
            with suppress(psutil.Error):
                samples.append(_memory(process))
    wall, (_, status, usage) = time.monotonic() - started, ended
    if status:
        raise SystemExit(f"{command} failed:\n{(folder / 'log.txt').read_text()[-2000:]}")
    sizes = {file: file.stat().st_size for file in (folder / "site").rglob("*") if file.is_file()}
    pages = [size for file, size in sizes.items() if file.suffix == ".html"]
    return Cost(
        cpu=usage.ru_utime + usage.ru_stime,
        wall=wall,
        memory=max(own for own, _ in samples) / _MEGABYTE,
        pagefind_memory=max(pagefind for _, pagefind in samples) / _MEGABYTE,
        output=sum(sizes.values()) / _MEGABYTE,
        mean_page=statistics.mean(pages or [0]) / 1024,
    )


def _memory(process: psutil.Process) -> tuple[int, int]:
    """Of the process with its workers, and of Pagefind."""
    sizes = [
        ("pagefind" in each.name(), each.memory_full_info().pss)
        for each in (process, *process.children(recursive=True))
    ]
    pagefind = sum(size for is_pagefind, size in sizes if is_pagefind)
    return sum(size for _, size in sizes) - pagefind, pagefind


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*map(astuple, costs), strict=True)))
