"""Times commands on one bundle in git: with no cache, with an empty one, and with a full one."""

import asyncio
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.bundles import Writer
from benchmarks.live import first_page_time

Environment = dict[str, str]
Timer = Callable[[Environment], float]


def cached_times(okf: Path, bundle: Path | None, repeats: int) -> Iterator[tuple[str, list[float]]]:
    """For each command, the median seconds of the three runs, which take turns."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "repository")
        if bundle:
            shutil.copytree(bundle, folder / "kb")
        else:
            Writer(5_000, flat=False).write(folder / "kb")
        _commit(folder)
        for command, (timer, between) in _cases(okf, folder).items():
            rounds = [_three_runs(timer, between) for _ in range(repeats)]
            yield command, [statistics.median(times) for times in zip(*rounds, strict=True)]


def _cases(okf: Path, folder: Path) -> dict[str, tuple[Timer, Callable[[], object]]]:
    """Each with what happens before its second run."""
    pages = sorted(folder.glob("kb/*/*.md"))
    page = pages[len(pages) // 2]
    id_, query = page.relative_to(folder / "kb").with_suffix("").as_posix(), page.stem

    def command(*words: str) -> Timer:
        return partial(_run, [str(okf), *words], folder)

    def edit() -> None:
        page.write_bytes(page.read_bytes() + b"\nOne more line.\n")
        time.sleep(0.1)

    serve = partial(first_page_time, [str(okf), "serve", "kb"], folder, f"{id_}/")
    return {
        "`search`": (command("search", "kb", query), list),
        "`show`": (command("show", "kb", id_), list),
        "`search`, after one edit": (command("search", "kb", query), edit),
        "`check`": (command("check", "kb"), list),
        "`review`": (command("review", "kb"), list),
        "`mcp`, to its first answer": (partial(_first_answer, okf, folder, query), list),
        "`serve`, to its first page": (serve, list),
        "`build`, after one edit": (command("build", "kb"), edit),
    }


def _three_runs(timer: Timer, between: Callable[[], object]) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        cached = {**os.environ, "XDG_CACHE_HOME": cache, "OKF_NO_CACHE": ""}
        times = [timer(cached | {"OKF_NO_CACHE": "1"}), timer(cached)]
        between()
        return [*times, timer(cached)]


def _run(command: list[str], folder: Path, environment: Environment) -> float:
    shutil.rmtree(folder / "site", ignore_errors=True)
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    if done.returncode and b" files." not in done.stdout:  # `check` fails on what it finds
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()[-2000:]}")
    return time.monotonic() - started


def _first_answer(okf: Path, folder: Path, query: str, environment: Environment) -> float:
    async def ask() -> float:
        started = time.monotonic()
        server = StdioServerParameters(
            command=str(okf), args=["mcp", "kb"], cwd=folder, env=environment
        )
        async with Client(server) as client:
            if (await client.call_tool("search", {"query": query})).is_error:
                raise SystemExit("The MCP server refused to search.")
            return time.monotonic() - started

    return asyncio.run(ask())


def _commit(folder: Path) -> None:
    git = ["git", "-C", str(folder), "-c", "user.name=Benchmark", "-c", "user.email=b@example.org"]
    for words in (["init"], ["add", "--all"], ["commit", "--message=Add the bundle"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
