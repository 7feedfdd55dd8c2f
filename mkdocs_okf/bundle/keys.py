"""Brings frontmatter to one shape: known keys in lower case, no duplicates, nothing absent.

Review digests are taken over this shape, so a change here needs a new digest version (SPEC.md).
"""

from collections.abc import Mapping

from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.yaml_tree import Items, Node, Pairs, Scalar

_NONE: frozenset[str] = frozenset()

PRODUCED = "x-okf-produced"
"""Holds a producer's hashes, which mean nothing to a reader."""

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
    "verified": frozenset({"by", "at", "x-okf-digest"}),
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
_CURRENCY = {"deprecated": 0, "draft": 1, "stable": 3}


def normalise(root: Pairs, report: Report) -> Pairs:
    return _mapping(root, TOP_KEYS, report)


def status_rank(status: Node) -> int:
    """Lower for a less current status."""
    return _CURRENCY.get(status.text.lower(), 2) if isinstance(status, Scalar) else 2


def _node(node: Node, known: frozenset[str], report: Report) -> Node:
    if isinstance(node, Scalar):
        text = node.text.strip(" \t\r\n")
        return node if text == node.text else Scalar(text, node.line)
    if isinstance(node, Items):
        return Items(tuple(_node(item, known, report) for item in node.items), node.line)
    return _mapping(node, known, report)


def _mapping(node: Pairs, known: frozenset[str], report: Report) -> Pairs:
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
        if is_known and name == "status" and name in kept:
            value = min(value, kept[name][1], key=status_rank)
        kept[name] = (Scalar(name, key.line), value)
    return Pairs(tuple(kept.values()), node.line)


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
