"""What a merge did, in words for the log."""

from dataclasses import dataclass, field

from mkdocs_okf.edit.markup import escaped
from producer.merge.base import Mark

_MOST_PARTS = 8


@dataclass(frozen=True, slots=True)
class Conflict:
    """A person and the source changed the same part, and the person's text stayed."""

    part: str
    """Markdown."""
    wanted: str
    """What the source now has, which may be nothing."""
    old_hash: str = ""
    """Of what it had."""
    row: str = ""
    """The key of a table's row, if the part is a cell."""
    is_fact: bool = False
    """Whether the page now contradicts the source, as it doesn't by differing from a model."""

    def __str__(self) -> str:
        text = " ".join(self.wanted.split())
        text = text if len(text) <= 200 else f"{text[:199]}…"
        return f"{self.part} (the source now has {f'“{text}”' if text else 'none'})"


@dataclass(slots=True)
class Changes:
    """Rows are named by their first cells."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    superseded: set[tuple[str, str]] = field(default_factory=set)
    """Each part that the source has changed, with the hash of what it said before."""

    def may_replace(
        self,
        part: str,
        text: object,
        old: Mark,
        new: Mark,
        found: str,
        *,
        row: str = "",
        is_fact: bool = True,
    ) -> bool:
        """The three-way rule. `found` is the hash of what the file holds now."""
        if new.hash == old.hash:
            return False
        self.superseded.add((part, old.hash))
        if new.hash == found:
            return False
        if found != old.hash:
            is_fact = is_fact and not (old.by_model or new.by_model)
            self.conflicts.append(Conflict(part, str(text), old.hash, row, is_fact))
        return found == old.hash

    def summary(self) -> str:
        parts = list(dict.fromkeys(self.parts))
        if len(parts) > _MOST_PARTS:
            parts[_MOST_PARTS - 1 :] = [f"{len(parts) - _MOST_PARTS + 1} more parts"]
        kept = dict.fromkeys(conflict.part for conflict in self.conflicts)
        clauses = {
            "added": self.added,
            "removed": self.removed,
            "renamed": self.renamed,
            "changed": [*dict.fromkeys(self.changed), *parts],
            "kept a person's version of": list(kept),
        }
        return "; ".join(f"{verb} {', '.join(names)}" for verb, names in clauses.items() if names)


def label(part: str) -> str:
    """What follows a colon only tells the parts of one section apart."""
    return escaped(part.partition(":")[0])
