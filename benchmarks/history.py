"""Makes a git history for a generated bundle, in which every page has a review with no digest."""

import subprocess
from pathlib import Path

from benchmarks.bundles import Writer

COMMITS = 100
_REVIEW = "verified: {by: 'human:owner', at: '2026-06-02T00:00:00Z'}\n"


def write_with_history(pages: int, root: Path) -> None:
    """The reviews are added in turns. Then a fifth of the pages are edited, a fifth retagged."""
    Writer(pages, flat=False).write(root)
    files = sorted(root.glob("*/*.md"))
    for file in files:
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if not line.startswith("verified")))
    _git(root, "init")
    _commit(root)
    edits = [("tags:", f"{_REVIEW}tags:", files), ("## Schema", "## Columns", files[::5])]
    for old, new, chosen in (*edits, ("tags: [", "tags: [new, ", files[1::5])):
        share = len(chosen) * 3 // COMMITS
        for start in range(0, len(chosen), share):
            for file in chosen[start : start + share]:
                file.write_text(file.read_text().replace(old, new, 1))
            _commit(root)
    _git(root, "gc")


def _commit(root: Path) -> None:
    _git(root, "add", "--all")
    _git(root, "commit", "--message=Change")


def _git(root: Path, *arguments: str) -> None:
    settings = (
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=benchmark@example.org",
        "-c",
        "gc.auto=0",
    )
    subprocess.run(["git", *settings, *arguments], cwd=root, check=True, capture_output=True)
