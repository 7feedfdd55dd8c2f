"""Prints findings for people, for programs, and for GitHub's pull requests."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from mkdocs_okf.bundle.findings import Finding, Level, printable
from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.cli.terminal import counted, print_json, say, shown
from mkdocs_okf.history.git import checkout_of

_SHOWN_OF_A_KIND = 20
_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.NOTE: "cyan"}


def as_text(
    findings: Sequence[Finding], bundle: str, files: int, since: str | None, *, verbose: bool
) -> None:
    for (level, name), each in groupby(_by_kind(findings), lambda f: (f.level, f.name)):
        group = list(each)
        say(f"{level}: {name} ({len(group):,})", colour=_COLOURS[level], bold=True)
        listed = group if verbose else group[:_SHOWN_OF_A_KIND]
        for found in listed:
            say(f"  {shown(bundle, found.file)}:{found.line}: {found.message}")
        if len(listed) < len(group):
            say(f"  and {len(group) - len(listed):,} more; --verbose lists them all.")
        say()
    scope = counted(files, "file") + (f", since {since}" if since else "")
    say(f"{_totals(findings)} in {scope}.", bold=True)


def as_json(findings: Sequence[Finding]) -> None:
    rows = [
        {"name": f.name, "level": f.level, "file": f.file, "line": f.line, "message": f.message}
        for f in findings
    ]
    print_json(findings=rows)


def as_annotations(findings: Sequence[Finding], root: Path) -> None:
    """GitHub wants paths from the top of the checkout, wherever the step runs."""
    folder = Path(way_to(root, checkout_of(root) or Path.cwd()) or root)
    for found in _by_kind(findings):
        path = (folder / found.file).as_posix()
        text = _data(f"{path}:{found.line}: {found.message}")  # the job's log shows only this
        file = _data(path).replace(":", "%3A").replace(",", "%2C")
        command = "notice" if found.level is Level.NOTE else found.level
        say(f"::{command} file={file},line={found.line},title={found.name}::{text}")
    say(f"{_totals(findings)}.")


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _by_kind(findings: Sequence[Finding]) -> list[Finding]:
    order = list(Level)
    return sorted(findings, key=lambda found: (order.index(found.level), found.name))


def _totals(findings: Sequence[Finding]) -> str:
    counts = Counter(found.level for found in findings)
    return ", ".join(counted(counts[each], each) for each in Level if counts[each]) or "No findings"
