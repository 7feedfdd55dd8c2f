"""Times `okf check` on pages that rest on files, in a repository with a long history."""

import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bundles import Writer

PAGES, SOURCES_A_PAGE, COMMITS = 1_000, 5, 5_000
_FILES = 2_000


def check_times(okf: Path, repeats: int) -> dict[str, float]:
    """Median seconds. The cases take turns, and then again once every page is signed off."""
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        run = partial(subprocess.run, cwd=name, check=True, capture_output=True)
        write_repository(Path(name))
        for state in ("unreviewed", "signed off"):
            for bundle in ("without", "with") * repeats:
                started = time.monotonic()
                run([okf, "check", bundle])
                times[f"{state.capitalize()}, {bundle} sources"].append(time.monotonic() - started)
            for bundle in ("without", "with") if state == "unreviewed" else ():
                run([okf, "verify", bundle, "/", "--by=human:owner", "--no-log"])
    return {case: statistics.median(each) for case, each in times.items()}


def write_repository(top: Path) -> None:
    """The bundle `with` has sources, and `without` the same pages with none. Nobody reviewed them.

    Every fifth commit adds a page to both. Each of the others edits two files of code.
    """
    pick, drafts = random.Random(0), top / "drafts"
    Writer(PAGES, flat=False).write(drafts)
    pages = {file.relative_to(drafts): file.read_text() for file in sorted(drafts.rglob("*.md"))}
    names = [f"src/part{n % 40}/module{n}.py" for n in range(_FILES)]
    code = {name: [f"VALUE_{line} = {line}\n" for line in range(150)] for name in names}
    waiting = list(pages.items())

    def commits() -> Iterator[dict[str, str]]:
        yield {name: "".join(lines) for name, lines in code.items()}
        for number in range(1, COMMITS):
            if number % 5 == 0 or number == COMMITS - 1:
                added = [waiting.pop()] if number < COMMITS - 1 else waiting
                yield dict(
                    each
                    for page in added
                    for each in _both(*page, pick.sample(names, SOURCES_A_PAGE))
                )
                continue
            edited = pick.sample(names, 2)
            for name in edited:
                code[name][pick.randrange(150)] = f"EDITED = {number}\n"
            yield {name: "".join(code[name]) for name in edited}

    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=top, check=True)
    stream = "".join(_commit(number, files) for number, files in enumerate(commits()))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=top, input=stream.encode(), check=True)
    for command in (["gc", "-q"], ["reset", "-q", "--hard"], ["clean", "-qdf"]):
        subprocess.run(["git", *command], cwd=top, check=True)


def _both(path: Path, text: str, sources: list[str]) -> Iterator[tuple[str, str]]:
    head, rule, body = text.partition("\n---\n")
    kept = re.sub(r"^(?:verified|sources):.*\n?(?:[ -].*\n?)*", "", head, flags=re.M).rstrip("\n")
    listed = ", ".join(f"repo://{name}" for name in sources) if "type:" in head else ""
    yield f"without/{path}", f"{kept}{rule}{body}"
    yield f"with/{path}", f"{kept}\nsources: [{listed}]{rule}{body}" if listed else text


def _commit(number: int, files: dict[str, str]) -> str:
    """In the language of `git fast-import`."""
    head = f"commit refs/heads/main\ncommitter B <b@example.org> {1_700_000_000 + number} +0000\n"
    changes = (f"M 644 inline {n}\ndata {len(t.encode())}\n{t}\n" for n, t in files.items())
    return f"{head}data 7\nChange\n{''.join(changes)}"
