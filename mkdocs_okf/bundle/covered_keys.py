"""The frontmatter that a review covers. Every version of the digest starts from it."""

from collections.abc import Mapping

from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS, in_any_style
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar, Value

_BOOKKEEPING = frozenset(
    {"verified", "generated", "timestamp", "status", "superseded_by", "stale_after", "tags"}
    | {"usage_window"}
)
_BOOKKEEPING_IN_SOURCE = frozenset({"usage_count", "usage_window", "last_modified"})
_MORE_BOOKKEEPING = frozenset({"owner", "owners", "draft", "deprecated"})
_OUR_PREFIX = "x-okf-"


def covered_keys(root: Pairs) -> dict[str, Value]:
    return without_disputes(covered_by_v2(root))


def is_covered(key: str) -> bool:
    others = map(in_any_style, (*_BOOKKEEPING, *_MORE_BOOKKEEPING, *DISPUTE_KEYS))
    return in_any_style(key) not in others and not key.startswith(_OUR_PREFIX)


def covered_by_v2(root: Pairs) -> dict[str, Value]:
    keys = without_bookkeeping(root).items()
    return {key: value for key, value in keys if in_any_style(key) not in _MORE_BOOKKEEPING}


def without_disputes(keys: dict[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in keys.items() if in_any_style(key) not in DISPUTE_KEYS}


def words_in_keys(keys: Mapping[str, Value]) -> str:
    """What a reviewer reads of them, besides the type and the title."""
    return "\n".join(
        on_one_line(value) for key, value in keys.items() if key not in ("type", "title")
    )


def without_bookkeeping(root: Pairs) -> dict[str, Value]:
    """With the few more keys that version 1 covers."""
    kept = _mapping(root, _BOOKKEEPING)
    if isinstance(sources := root.get("sources"), Items):
        kept["sources"] = tuple(_value(source, _BOOKKEEPING_IN_SOURCE) for source in sources.items)
    return kept


def on_one_line(value: Value) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {on_one_line(each)}" for key, each in value.items())
    if isinstance(value, str):
        return " ".join(value.split())
    return "; ".join(map(on_one_line, value))


def trimmed(text: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in text.split("\n")).strip("\n")


def _value(node: Node, ignored: frozenset[str] = frozenset()) -> Value:
    if isinstance(node, Scalar):
        return trimmed(node.text)
    if isinstance(node, Items):
        return tuple(map(_value, node.items))
    return _mapping(node, ignored)


def _mapping(node: Pairs, ignored: frozenset[str]) -> dict[str, Value]:
    return {
        key.text: _value(value)
        for key, value in node.pairs
        if key.text not in ignored and not key.text.startswith(_OUR_PREFIX)
    }
