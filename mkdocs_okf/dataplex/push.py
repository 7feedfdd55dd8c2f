"""Decides what a push does to each entry. Git is the authority, but nobody's edit is lost."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum

from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.dataplex.entries import FIELDS, FILE, FORMAT, FORMATS, Entry
from mkdocs_okf.project.judged import JudgedBundle


class Action(Enum):
    CREATE = "created"
    UPDATE = "updated"
    DELETE = "deleted"
    KEEP = "unchanged"
    LEAVE = "left"
    """It is not ours to change."""
    ORPHAN = "orphaned"


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    entry: Entry
    reason: str = ""
    dropped: tuple[str, ...] = ()
    """The aspects of an earlier format, which an update removes."""


def plan_push(
    judged: JudgedBundle,
    wanted: Iterable[Entry],
    found: Mapping[str, Entry],
    *,
    prune: bool,
    force: bool,
) -> list[Step]:
    """In an order in which a push can be cut short anywhere, and nothing is missing."""
    entries = {entry.id: entry for entry in wanted}
    steps = [_writing(entry, found.get(id_), force) for id_, entry in entries.items()]
    spare = [entry for id_, entry in found.items() if id_ not in entries and entry.is_ours]
    files = [entry for entry in spare if not entry.is_part]
    steps += _removing(judged, files, entries.values(), prune, force)
    staying = (step.entry for step in steps if step.action in (Action.LEAVE, Action.ORPHAN))
    needed = {part for entry in staying for part in entry.parts}
    return steps + [Step(Action.DELETE, e) for e in spare if e.is_part and e.id not in needed]


def _writing(entry: Entry, old: Entry | None, force: bool) -> Step:
    if old is None:
        return Step(Action.CREATE, entry)
    if old.hash == entry.hash and not old.is_edited and entry.labels.items() <= old.labels.items():
        return Step(Action.KEEP, entry)
    if (reason := _not_ours(old)) and not force:
        return Step(Action.LEAVE, old, reason)
    theirs = {key: value for key, value in old.labels.items() if value != "true"}  # not a tag
    dropped = old.aspects.keys() & {old.fields_aspect} - {FIELDS} if old.is_ours else ()
    updated = replace(entry, labels={**theirs, **entry.labels})
    return Step(Action.UPDATE, updated, dropped=tuple(dropped))


def _removing(
    judged: JudgedBundle, spare: Iterable[Entry], wanted: Iterable[Entry], prune: bool, force: bool
) -> Iterator[Step]:
    moved = {old for entry in wanted for old in former_paths(entry.path, judged.bundle.moves)}
    for entry in spare:
        is_hidden = entry.path in judged.bundle.assets or judged.publication.is_secret(entry.path)
        hidden = "It is not published." if is_hidden else ""
        cause = "It was moved." if entry.path in moved else hidden
        if not (cause or prune):
            yield Step(Action.ORPHAN, entry, "Its file is gone; --prune deletes it.")
        elif (reason := _not_ours(entry)) and not force:
            yield Step(Action.LEAVE, entry, f"{cause} {reason}".strip())
        else:
            yield Step(Action.DELETE, entry, cause)


def _not_ours(entry: Entry) -> str:
    if not entry.is_ours:
        return "Another program wrote it; --force replaces it."
    if entry.aspects.get(FILE, {}).get("format", FORMAT) not in FORMATS:
        return "A later release wrote it; upgrade mkdocs-okf."
    if entry.is_edited:
        return "It was edited in the catalog; pull the edit or copy it, then push with --force."
    return ""
