"""Reads a `log.md` as its days, and puts them in order after a merge."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from mkdocs_okf.markdown.parser import top_level_blocks

LOG = "log.md"

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.A)
_LEVEL_TWO = re.compile(rb" {0,3}## +(.*?)[ #]*$", re.M)
_ITEM = re.compile(r"^(?=[*+-] )", re.M)


class DayHeading(NamedTuple):
    """`start` and `end` are offsets into the body's UTF-8 bytes."""

    text: str
    start: int
    end: int

    @property
    def is_date(self) -> bool:
        with suppress(ValueError):
            return bool(_DAY.fullmatch(self.text) and date.fromisoformat(self.text))
        return False


def day_headings(body: str) -> Iterator[DayHeading]:
    source = body.encode()
    for name, start, end in top_level_blocks(body):
        if name == "Heading" and (found := _LEVEL_TWO.match(source, start, end)):
            yield DayHeading(found[1].decode(), start, end)


def tidied(body: str, more: Mapping[str, Sequence[str]] | None = None) -> str:
    """With each day once, the latest first, and `more` entries under their days.

    A log that is in order already, or has a heading that starts with no date, keeps its order.
    """
    source, headings = body.encode(), list(day_headings(body))
    names = [heading.text for heading in headings]
    is_sortable = all(map(_DAY.match, names))
    if not more and (not is_sortable or names == sorted(set(names), reverse=True)):
        return body
    days: dict[str, list[str]] = {}
    ends = [*(heading.start for heading in headings), len(source)]
    for heading, end in zip(headings, ends[1:], strict=True):
        items = _ITEM.split(source[heading.end : end].decode())
        days.setdefault(heading.text, []).extend(filter(str.strip, items))
    for day, entries in (more or {}).items():
        days.setdefault(day, []).extend(f"* {entry}\n" for entry in entries)
    order = sorted(days, key=lambda name: name[:10], reverse=True) if is_sortable else days
    sections = (f"## {name}\n{_one_list(days[name])}" for name in order)
    return "\n".join(filter(str.strip, (source[: ends[0]].decode().rstrip("\n") + "\n", *sections)))


def _one_list(items: Sequence[str]) -> str:
    """Another bullet would start another list."""
    bullet = next((item[0] for item in items if _ITEM.match(item)), "*")
    return "".join(
        (bullet + item[1:] if _ITEM.match(item) else item).strip("\n") + "\n" for item in items
    )
