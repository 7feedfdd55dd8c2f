"""Reads the keys that trust rests on. A slip in one may lower trust, and never raises it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from mkdocs_okf.bundle.actors import is_well_formed, respelled
from mkdocs_okf.bundle.fields.reader import FieldReader, items_of
from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.frontmatter.keys import (
    DIGEST,
    DISPUTE_KEYS,
    SIGNATURE,
    SIGNED_STALE_AFTER,
    SOURCE_MARKS,
    TOP_KEYS,
    UPSTREAM_MARKS,
    VIA,
    in_any_style,
    warier,
)
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar, spelled
from mkdocs_okf.bundle.model import Verification
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT, STABLE, flags_in, status_rank
from mkdocs_okf.bundle.timestamps import Timestamp, read_timestamp

_DATE = (
    r"(?:\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|[A-Za-z]{3}\.? (?:\d\d?,? )?\d{4})"
)
_HOLDS_DATE = re.compile(_DATE)
_DATE_AFTER_ACTOR = re.compile(rf"[ ,(](?:at:)?{_DATE}")  # and not a model's dated version
_TRUST_KEYS = frozenset(
    {"type", "verified", "generated", "supersededby", "sources", "dependson", "owner", "owners"}
    | {"supersedes", *DISPUTE_KEYS}
)
_STRAY_TIME_KEY = re.compile(r"at|generated\.?(?:at|on|date|time)")


def read_status(fields: FieldReader) -> tuple[str, frozenset[str]]:
    """The status as it was written, and the flags that the page gets."""
    node = fields.nodes.pop("status", None)
    if node and not isinstance(node, Scalar):
        fields.reject("status", node, "draft, stable or deprecated")
    words = [" ".join(spelled(item).split()) for item in items_of(node)]
    for word in words if isinstance(node, Scalar) else ():
        if (flags := flags_in(word)) and word.lower() not in flags:
            _report_status(fields.report, f"status: {word}", min(flags), node)
    words += _statuses_in_other_keys(fields)
    status = min(words, key=status_rank, default="") or STABLE
    is_known = status.lower() in (STABLE, DRAFT, DEPRECATED)
    return status.lower() if is_known else status, frozenset[str]().union(*map(flags_in, words))


def _statuses_in_other_keys(fields: FieldReader) -> Iterator[str]:
    """As in `draft: true`, or `stauts: draft`."""
    for key, node in list(fields.nodes.items()):
        if key.lower() in (DRAFT, DEPRECATED):
            flags = frozenset({key.lower()} if fields.boolean(key) else ())
        else:
            flags = flags_in(spelled(node)) if _is_mistyped(key, "status") else frozenset()
        for flag in sorted(flags):
            _report_status(fields.report, f"{key}: {spelled(node)}", flag, node)
            yield flag


def _report_status(report: Report, written: str, flag: str, node: Node | None) -> None:
    message = f"{quoted(written)} was read as `status: {flag}`; write it so."
    report.add("loose-spelling", node.line if node else 1, message)


def read_stale_after(fields: FieldReader) -> Timestamp | None:
    for key in [key for key in fields.nodes if _is_mistyped(key, "stale_after")]:
        node = fields.nodes.pop(key)
        message = f"The key {quoted(key)} was read as `stale_after`; write it so."
        fields.report.add("loose-spelling", node.line, message)
        other = fields.nodes.get("stale_after", node)
        fields.nodes["stale_after"] = warier("stale_after", node, other) or node
    return fields.timestamp("stale_after")


@lru_cache(maxsize=4096)
def _is_mistyped(key: str, known: str) -> bool:
    one, other = in_any_style(key), in_any_style(known)
    is_near = abs(len(one) - len(other)) <= 1 and SequenceMatcher(None, one, other).ratio() > 0.8
    return is_near and key not in TOP_KEYS


def read_generated(fields: FieldReader) -> tuple[str | None, Timestamp | None]:
    """Who wrote the content, and when."""
    node = fields.nodes.get("generated")
    if isinstance(node, Items) and len(node.items) == 1:
        node = fields.nodes["generated"] = node.items[0]
    by = at = None
    if generated := fields.mapping("generated"):
        by, at = generated.line("by"), generated.timestamp("at")
        if by is None:
            message = "`generated` does not say who wrote the content; give it `by`."
            fields.report.add("incomplete-entry", generated.first_line, message)
        generated.finish()
    elif isinstance(node, Items):
        at = Timestamp(spelled(node), None, node.line)
    elif node:
        alone = read_timestamp("generated", spelled(node), node.line, Report(""))
        at = alone if alone.instant else None
    at = at or _misplaced_time(node, fields) or fields.timestamp("timestamp")
    return by and (respelled(by) or None), at


def _misplaced_time(generated: Node | None, fields: FieldReader) -> Timestamp | None:
    """A time in the wrong place must still keep an older review from counting."""
    inside = generated.pairs if isinstance(generated, Pairs) else ()
    suspects = [(key.text, value) for key, value in inside]
    suspects += [("by", generated)] if isinstance(generated, Scalar) else []
    suspects += [
        (key, node)
        for key, node in fields.nodes.items()
        if _STRAY_TIME_KEY.fullmatch(in_any_style(key)) or _is_mistyped(key, "generated")
    ]
    for key, node in suspects:
        is_actor = key in ("by", "model", "version")
        if (_DATE_AFTER_ACTOR if is_actor else _HOLDS_DATE).search(text := spelled(node)):
            message = (
                f"{quoted(text)} seems to say when the content was written, but is not in "
                "`generated.at`; write `generated: {by: ACTOR, at: TIME}`."
            )
            fields.report.add("unreadable-date", node.line, message)
            return Timestamp(text, None, node.line, is_misplaced=True)
    return None


def read_verified(fields: FieldReader) -> tuple[tuple[Verification, ...], tuple[str | None, ...]]:
    """The entries that can count, and who made each of the others, if it says."""
    written = items_of(fields.nodes.get("verified"))
    incomplete = [_verifier(node) for node in written if _lacks_a_key(node)]
    verified = []
    for entry in fields.entries("verified", "by", "at"):
        by, at = _actor(entry), entry.timestamp("at")
        keys = DIGEST, SOURCE_MARKS, UPSTREAM_MARKS, SIGNATURE, VIA
        nodes = [entry.nodes.pop(key, None) for key in keys]
        digest, sources, upstream, signature, via = (
            spelled(node) if node else None for node in nodes
        )
        due = entry.timestamp(SIGNED_STALE_AFTER)
        if by and at:
            signed = signature, due.instant if due else None, via
            verified.append(Verification(by, at, digest, sources, upstream, *signed))
        else:
            incomplete.append(None)
    return tuple(verified), tuple(incomplete)


def _lacks_a_key(node: Node) -> bool:
    if isinstance(node, Pairs):
        return not all(isinstance(node.get(key), Scalar) for key in ("by", "at"))
    return spelled(node).lower() not in ("", "false", "no", "none", "never", "pending")


def _verifier(node: Node) -> str | None:
    by = node.get("by") if isinstance(node, Pairs) else node
    actor = respelled(" ".join(by.text.split())) if isinstance(by, Scalar) else ""
    return actor if is_well_formed(actor) or (actor and by is not node) else None


def _actor(entry: FieldReader) -> str:
    written = entry.line("by") or ""
    actor, line = respelled(written), entry.first_line
    if not actor:
        message = f"{quoted(written)} names nobody, so this entry is ignored; write human:NAME."
        entry.report.add("invalid-actor", line, message)
    elif not is_well_formed(actor):
        message = (
            f"{quoted(written)} is not marked as a person, so it gives only the machine tier; "
            "write human:NAME, process:NAME or program/version."
        )
        entry.report.add("invalid-actor", line, message)
    elif actor != written:
        message = f"The actor {quoted(written)} was read as {quoted(actor)}; write it so."
        entry.report.add("loose-spelling", line, message)
    return actor


def has_trust_key(root: Pairs) -> bool:
    """Material's own statuses, such as `new`, say nothing about trust."""
    fields = FieldReader(root, Report(""), {})
    is_stable = spelled(root.get("status") or Scalar("", 1)).lower() == STABLE
    has_key = not _TRUST_KEYS.isdisjoint(map(in_any_style, fields.nodes))
    return has_key or is_stable or bool(read_status(fields)[1] or read_stale_after(fields))
