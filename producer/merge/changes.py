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

    def __str__(self) -> str:
        text = " ".join(self.wanted.split())
        text = text if len(text) <= 200 else f"{text[:199]}…"
        return f"{self.part} (the source now has {f'“{text}”' if text else 'none'})"


@dataclass(slots=True)
class Changes:
    """Rows are named by their first cells."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    def may_replace(self, part: str, text: object, old: Mark, new: Mark, found: str) -> bool:
        """The three-way rule. `found` is the hash of what the file holds now."""
        if new.hash in (old.hash, found):
            return False
        if found != old.hash:
            self.conflicts.append(Conflict(part, str(text)))
        return found == old.hash

    def summary(self) -> str:
        parts = list(dict.fromkeys(self.parts))
        if len(parts) > _MOST_PARTS:
            parts[_MOST_PARTS - 1 :] = [f"{len(parts) - _MOST_PARTS + 1} more parts"]
        kept = dict.fromkeys(conflict.part for conflict in self.conflicts)
        clauses = {
            "added": self.added,
            "removed": self.removed,
            "changed": [*dict.fromkeys(self.changed), *parts],
            "kept a person's version of": list(kept),
        }
        return "; ".join(f"{verb} {', '.join(names)}" for verb, names in clauses.items() if names)


def label(part: str) -> str:
    """What follows a colon only tells the parts of one section apart."""
    return escaped(part.partition(":")[0])
