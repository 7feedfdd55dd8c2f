"""What a page rests on, and what has become of that since the page was checked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_okf.bundle.model import Reference

FURTHER_STEPS = "…"
"""Stands for the pages that a long way to a cause leaves out."""
MOST_STEPS = 5


class Lines(NamedTuple):
    """Counted from 1, and with both ends. Lines that were deleted end before they start."""

    first: int
    last: int


# Workers send back thousands of these, and with slots they would take far longer to pickle.
@dataclass(frozen=True)
class Dependency:
    """A page, a file, a folder or a range of lines. It need not exist."""

    path: str
    """From the bundle's root, which it may lead out of. It is where a renamed file was."""
    origin: str = field(compare=False)
    """The path of the page that names it."""
    reference: Reference = field(compare=False)
    file: str | None = None
    """Where it is now, from the top of the repository. None for a page."""
    lines: Lines | None = None
    """Where they are now."""
    written_lines: Lines | None = field(default=None, compare=False)
    seen: tuple[str, Lines] | None = field(default=None, compare=False)
    """A commit, and where it has the lines that were signed off. Only if those have changed."""
    has_files: bool = field(default=False, compare=False)
    """Whether there is a file or a folder that may be read."""
    url: str | None = field(default=None, compare=False)
    """On the forge."""

    @property
    def name(self) -> str:
        if self.file is None:
            return self.path
        return f"{self.file}#{self.anchor}" if self.anchor else self.file or "."

    @property
    def anchor(self) -> str:
        if self.lines is None or self.lines.last < self.lines.first:
            return ""
        return "-".join(f"L{line}" for line in dict.fromkeys(self.lines))


@dataclass(frozen=True)
class SourceChange:
    source: Dependency | None
    """None if it can't be told which one changed, or if that is a `secret`."""
    is_gone: bool = False
    secret: str | None = None
    """Its path, if it must not be named."""
    words: int | None = None
    """About how many have changed. None if git can't say."""
    via: tuple[str, ...] = ()
    """The paths of the pages that lead to it, if it lies further up."""


def shortened(way: tuple[str, ...]) -> tuple[str, ...]:
    return way if len(way) <= MOST_STEPS else (*way[: MOST_STEPS - 2], FURTHER_STEPS, way[-1])
