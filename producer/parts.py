"""The pieces from which the page of a table, or of a dbt model, is made."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from mkdocs_okf.edit.markup import escaped, one_line
from producer.merge.page import Cell, Grid

COLUMNS = "columns"
"""The name of the part that `column_grid` gives."""

_LONGEST_DESCRIPTION = 200


def column_grid(rows: Iterable[tuple[Cell, ...]], *more_headings: str) -> Grid:
    header = ("Column", "Type", "Description", *more_headings)
    return Grid(header, tuple(rows), gone="*No longer exists.*")


def fact_list(details: Mapping[str, str]) -> dict[str, str]:
    return {label: f"* {escaped(label)}: {text}" for label, text in details.items() if text}


def list_section(heading: str, items: Mapping[str, str]) -> dict[str, str]:
    parts = {f"{heading}:{name}": f"* {text}" for name, text in items.items()}
    return {heading: f"# {heading}", **parts} if parts else {}


def summary(comment: str) -> str:
    """The first paragraph or, if that is long, its first sentence."""
    first = one_line(next(paragraphs(comment), ""))
    if len(first) > _LONGEST_DESCRIPTION:
        first = re.split(r"(?<=[.!?]) |(?<=。)", first)[0]
    shortened = textwrap.shorten(first, _LONGEST_DESCRIPTION, placeholder="…")
    return shortened if shortened != "…" else f"{first[: _LONGEST_DESCRIPTION - 1]}…"


def paragraphs(text: str) -> Iterator[str]:
    return (each for each in re.split(r"\n\s*\n", text) if each.strip())
