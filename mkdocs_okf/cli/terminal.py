"""Prints messages, errors and diffs. Bundle text can't steer the terminal through them."""

import difflib
import json
import os
import sys
from collections.abc import Sequence

import click

from mkdocs_okf.bundle.findings import printable, with_tabs
from mkdocs_okf.errors import UsageError

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}

format_option = click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="`json` is for programs.",
)


def show_error(error: object) -> None:
    click.echo(f"Error: {printable(str(error))}", err=True)


def fail_with_all(errors: Sequence[object]) -> None:
    """Shows each error and exits, if there are any. The last one decides the exit code."""
    for error in errors:
        show_error(error)
    if errors:
        raise click.exceptions.Exit(2 if isinstance(errors[-1], UsageError) else 1)


def print_json(**data: object) -> None:
    click.echo(json.dumps({"format": 1, **data}, indent=2))


def say_styled(text: str) -> None:
    """For text that has its colours, and no other control."""
    encoding = sys.stdout.encoding or "utf-8"  # a pipe on Windows can't hold every character
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def say(line: str = "", *, colour: str | None = None, bold: bool | None = None) -> None:
    say_styled(click.style(with_tabs(line), fg=colour, bold=bold))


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
