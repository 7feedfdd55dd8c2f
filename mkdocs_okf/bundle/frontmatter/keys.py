"""Brings frontmatter to one shape: known keys in lower case, no duplicates, nothing absent.

Review digests are taken over this shape, so a change here needs a new digest version (SPEC.md).
"""

import re
from collections.abc import Mapping
from functools import cache
from math import inf

from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar, spelled
from mkdocs_okf.bundle.status import status_rank
from mkdocs_okf.bundle.timestamps import parse_instant

_NONE: frozenset[str] = frozenset()

PRODUCED = "x-okf-produced"
"""Holds a producer's hashes, which mean nothing to a reader."""
DISAGREES = "source_disagrees"
"""It has no `x-okf-`, so that a review covers it, and a new entry outdates every earlier one."""
DISPUTE_KEYS = ("disputed", "refuted")
FAILED_TESTS, FAILING_SINCE = "x-okf-failed-tests", "x-okf-failing-since"
TABLE_COLUMNS = "x-okf-columns"
IN_DBT = "x-okf-dbt"
"""On a table's page, the path of the page that dbt gives for the same table."""
DIGEST, SOURCE_MARKS, UPSTREAM_MARKS = "x-okf-digest", "x-okf-sources", "x-okf-upstream"
"""What an entry of `verified` remembers."""
SIGNATURE, SIGNED_STALE_AFTER, VIA = "signature", "x-okf-stale-after", "x-okf-via"
"""What a signed one has besides."""

TOP_KEYS = frozenset(
    {
        *("type", "title", "description", "resource", "tags", "aliases", "not"),
        *("generated", "timestamp", "verified", "status", "superseded_by", "stale_after"),
        *("sources", "usage_window"),
        *("runtime", "parameters", "computation", "executor", "attester"),
        *("okf_version", "license"),
    }
)
INNER_KEYS: Mapping[str, frozenset[str]] = {
    "generated": frozenset({"by", "at"}),
    "verified": frozenset(
        {"by", "at", DIGEST, SOURCE_MARKS, UPSTREAM_MARKS, SIGNATURE, SIGNED_STALE_AFTER, VIA}
    ),
    "sources": frozenset(
        {"resource", "id", "title", "author", "usage_count", "last_modified", "usage_window"}
    ),
    "usage_window": frozenset({"from", "to"}),
    "not": frozenset({"term", "why", "instead"}),
    "parameters": frozenset({"name", "type", "required"}),
    "executor": frozenset({"resource", "receipt"}),
    "attester": frozenset({"resource"}),
}
_LISTS = frozenset({"aliases", "not", "parameters", "receipt", "sources", "verified"})
_SEPARATORS = re.compile(r"[-_ ]")


def normalise(node: Pairs, report: Report, known: frozenset[str] = TOP_KEYS) -> Pairs:
    kept: dict[str, tuple[Scalar, Node]] = {}
    seen: set[str] = set()
    for key, written in node.pairs:
        is_known = key.text.lower() in known
        name = key.text.lower() if is_known else key.text
        if name in seen:
            message = f"The key {quoted(name)} is given twice; merge the two, or remove one."
            report.add("bad-frontmatter", key.line, message)
        seen.add(name)
        value = _node(written, INNER_KEYS.get(name, _NONE) if is_known else _NONE, report)
        if _is_absent(value):
            continue
        if is_known and name in _LISTS:
            value = _listed(name, value)
        if is_known and name in kept:
            value = warier(name, value, kept[name][1]) or value
        kept[name] = (Scalar(name, key.line), value)
    return Pairs(tuple(kept.values()), node.line)


def in_any_style(key: str) -> str:
    """The same for `stale_after`, `stale-after` and `staleAfter`."""
    return _SEPARATORS.sub("", key).lower()


def with_keys_respelled(node: Pairs, report: Report, known: frozenset[str] = TOP_KEYS) -> Pairs:
    """A known key in another style becomes that key. Digest v1 goes without this step."""
    pairs = []
    for key, value in node.pairs:
        before, colon, after = key.text.partition(":")
        if colon and before in known and _is_absent(value):  # as in `{at:2026-01-01}`
            report.add("loose-spelling", key.line, f"Put a space after `{before}:`.")
            key, value = Scalar(before, key.line), Scalar(after, key.line)
        name = key.text if key.text in known else _by_style(known).get(in_any_style(key.text))
        if name and name != key.text.lower():
            message = f"The key {quoted(key.text)} was read as `{name}`; write it so."
            report.add("loose-spelling", key.line, message)
            key = Scalar(name, key.line)
        if name and name in INNER_KEYS:
            value = _respelled_within(value, report, INNER_KEYS[name])
        pairs.append((key, value))
    return Pairs(tuple(pairs), node.line)


@cache
def _by_style(known: frozenset[str]) -> Mapping[str, str]:
    return {in_any_style(key): key for key in known}


def _respelled_within(node: Node, report: Report, known: frozenset[str]) -> Node:
    if isinstance(node, Items):
        items = tuple(_respelled_within(item, report, known) for item in node.items)
        return Items(items, node.line)
    return with_keys_respelled(node, report, known) if isinstance(node, Pairs) else node


def warier(key: str, later: Node, earlier: Node) -> Node | None:
    """Of two values for a key that trust rests on, the one that gives less. Else None."""
    if key == "status":
        return min(later, earlier, key=lambda node: status_rank(spelled(node)))
    if key == "stale_after":
        return min(later, earlier, key=lambda node: _seconds(node, -inf))
    if key in ("generated", "timestamp"):
        return max(later, earlier, key=lambda node: _seconds(node, inf))
    return None


def _seconds(node: Node, unreadable: float) -> float:
    time = node.get("at") if isinstance(node, Pairs) else node
    try:
        return parse_instant(spelled(time)).timestamp() if time else -inf
    except ValueError:
        return unreadable


def _node(node: Node, known: frozenset[str], report: Report) -> Node:
    if isinstance(node, Scalar):
        text = node.text.strip(" \t\r\n")
        return node if text == node.text else Scalar(text, node.line)
    if isinstance(node, Items):
        return Items(tuple(_node(item, known, report) for item in node.items), node.line)
    return normalise(node, report, known)


def _is_absent(node: Node) -> bool:
    if isinstance(node, Scalar):
        return not node.text
    return isinstance(node, Items) and not node.items


def _listed(key: str, node: Node) -> Items:
    items = node.items if isinstance(node, Items) else (node,)
    if key == "sources":
        items = tuple(map(_as_source, items))
    return Items(items, node.line)


def _as_source(node: Node) -> Node:
    if isinstance(node, Scalar) and node.text:
        return Pairs(((Scalar("resource", node.line), node),), node.line)
    return node
