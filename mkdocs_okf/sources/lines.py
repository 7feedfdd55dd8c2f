"""Follows a range of lines from one version of a file to another."""

from collections.abc import Sequence
from difflib import get_close_matches

from mkdocs_okf.bundle.dependencies import Lines
from mkdocs_okf.markdown.words import compare


def cut(text: Sequence[str], lines: Lines) -> list[str]:
    return list(text[lines.first - 1 : lines.last])


def places_of(part: Sequence[str], text: Sequence[str]) -> list[Lines]:
    starts = (n for n, line in enumerate(text) if part and line == part[0])
    return [Lines(n + 1, n + len(part)) for n in starts if text[n : n + len(part)] == part]


def follow(lines: Lines, old: Sequence[str], new: Sequence[str]) -> Lines:
    """Where they are in `new`, whether they were moved, edited or both."""
    part = cut(old, lines)
    if old == new or not part:
        return lines
    if len(places := places_of(part, new)) == 1 and len(places_of(part, old)) == 1:
        return places[0]
    stretches = [(before, after) for before, after, _ in compare(old, new)]

    def became(index: int) -> range:
        before, after = next(pair for pair in stretches if index in pair[0])
        if len(before) == len(after):
            return after[index - before.start :][:1]
        alike = get_close_matches(old[index], new[after.start : after.stop], n=1)
        return after[new.index(alike[0], after.start) - after.start :][:1] if alike else after

    return Lines(became(lines.first - 1).start + 1, became(lines.first + len(part) - 2).stop)
