"""The ids that headings get, and which ids an author may use."""

import re
import unicodedata
from collections import Counter

_NOT_IN_ANCHOR = re.compile(r"[^\w -]")
_RESERVED_ID = re.compile(
    r"__(?:annotation|code|config|consent|drawer|md|nav|okf|palette|search|tabbed|toc)(?:[-_]|$)"
)


def anchor_of(heading: str) -> str:
    """A heading's anchor, as GitHub makes it."""
    return _NOT_IN_ANCHOR.sub(_keep_marks, heading.strip().lower()).replace(" ", "-")


def _keep_marks(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]).startswith("M") else ""


def _is_reserved(anchor: str) -> bool:
    """Whether the theme's scripts, or ours, look this id up."""
    return _RESERVED_ID.match(anchor) is not None


class Anchors:
    """The ids on one page."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def for_heading(self, text: str) -> str:
        base = anchor_of(text) or "section"
        anchor = base = f"_{base}" if _is_reserved(base) else base
        while anchor in self.taken:
            self._repeats[base] += 1
            anchor = f"{base}-{self._repeats[base]}"
        self.taken.add(anchor)
        return anchor

    def claim(self, anchor: str) -> bool:
        """Whether an id that the author wrote can be used."""
        if not anchor or anchor in self.taken or _is_reserved(anchor):
            return False
        self.taken.add(anchor)
        return True
