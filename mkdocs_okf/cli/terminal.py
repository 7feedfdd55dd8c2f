"""Prints messages, errors and diffs. Bundle text can't steer the terminal through them."""

import difflib
import os
import sys
from collections.abc import Sequence

import click

from mkdocs_okf.bundle.findings import printable

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


class Failure(click.ClickException):
    """One line, without the usage text that click adds to its own."""

    def __init__(self, message: object) -> None:
        super().__init__(printable(str(message)))


class WrongUsage(Failure):
    exit_code = 2


def say(line: str = "", *, colour: str | None = None, bold: bool | None = None) -> None:
    encoding = sys.stdout.encoding or "utf-8"  # a pipe on Windows can't hold every character
    text = "\t".join(map(printable, line.split("\t")))
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    click.echo(click.style(text, fg=colour, bold=bold))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(bundle: str, path: str) -> str:
    """A file's path as the user would type it."""
    joined = os.path.normpath(os.path.join(bundle, path))
    # CI systems take a line that starts with `::` for a command.
    return os.path.join(".", joined) if joined.lstrip().startswith("::") else joined


def show_diff(name: str, old: str | None, new: str) -> None:
    """`old` is None for a new file."""
    before = "/dev/null" if old is None else name
    for line in difflib.unified_diff(_lines(old or ""), _lines(new), before, name, lineterm=""):
        say(line, colour=_DIFF_COLOURS.get(line[:1]))


def _lines(text: str) -> Sequence[str]:
    return text.removesuffix("\n").split("\n") if text else []
