"""Hashes what a concept's file says, for digest v2. SPEC.md defines it to the byte."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import lru_cache, partial
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.bundle.frontmatter.keys import in_any_style
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar, Value
from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.bundle.model import Document, Meaning, Reference, Role
from mkdocs_okf.bundle.paths import from_root, nfc, parent, without_suffix
from mkdocs_okf.markdown.canonical import Canonical, Item, canonical, one_spaced

V1, V2 = "v1:", "v2:"
"""What a digest of each version starts with."""
CONVENTIONAL_HEADINGS = frozenset({"schema", "examples", "computation", "citations"})

_BOOKKEEPING = frozenset(
    {"verified", "generated", "timestamp", "status", "superseded_by", "stale_after", "tags"}
    | {"usage_window"}
)
_BOOKKEEPING_IN_SOURCE = frozenset({"usage_count", "usage_window", "last_modified"})
_MORE_BOOKKEEPING = frozenset({"owner", "owners", "draft", "deprecated"})
_OUR_PREFIX = "x-okf-"
_PATH = re.compile(r"\.{0,2}/.*|.*\.md(?:#.*)?", re.I)
_UNSAFE_IN_URL = re.compile(r"[^\w;/?:@&=+$,.!~*'()#%-]|%(?![0-9A-Fa-f]{2})", re.A)


def meaning_of(concept: Document) -> Meaning:
    return concept.meaning or meaning_of_text(concept.path, concept.text)


def meaning_of_text(path: str, text: str) -> Meaning:
    """Raises UnreadableError."""
    parts = find_parts(text)
    return meaning(path, read_frontmatter(parts, Report(path)), parts.body)


def meaning(path: str, frontmatter: Pairs, body: str) -> Meaning:
    reduced = _canonical(parent(path), body)
    fields = {
        key: _with_rooted_paths(key, value, parent(path))
        for key, value in without_bookkeeping(frontmatter).items()
        if in_any_style(key) not in _MORE_BOOKKEEPING
    }
    written = fields.pop("title") if isinstance(fields.get("title"), str) else None
    title = written or _heading(reduced.items) or without_suffix(path.rpartition("/")[2])
    content = {
        "body": reduced.items,
        "frontmatter": fields,
        "notes": reduced.notes,
        "title": one_spaced(str(title)),
    }
    images = (Reference(t, Role.WIKILINK if wiki else Role.LINK, 0) for t, wiki in reduced.images)
    return Meaning(hash_of(content), tuple(images))


def stated_fields(concept: Document) -> dict[str, str]:
    """The frontmatter that a review covers, each value on one line."""
    root = read_frontmatter(find_parts(concept.text), Report(concept.path))
    fields = without_bookkeeping(root).items()
    return {k: _on_one_line(v) for k, v in fields if in_any_style(k) not in _MORE_BOOKKEEPING}


def _on_one_line(value: Value) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_on_one_line(each)}" for key, each in value.items())
    if isinstance(value, str):
        return " ".join(value.split())
    return "; ".join(map(_on_one_line, value))


def hash_of(content: object) -> str:
    data = json.dumps(content, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(data.encode()).hexdigest()


def trimmed(text: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in text.split("\n")).strip("\n")


def without_bookkeeping(root: Pairs) -> dict[str, Value]:
    """The frontmatter that both versions of the digest start from."""
    kept = _mapping(root, _BOOKKEEPING)
    if isinstance(sources := root.get("sources"), Items):
        kept["sources"] = tuple(_value(source, _BOOKKEEPING_IN_SOURCE) for source in sources.items)
    return kept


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


@lru_cache(maxsize=1)  # two versions of a file often differ only in their frontmatter
def _canonical(folder: str, body: str) -> Canonical:
    return canonical(body, partial(_target, folder))


def _target(folder: str, written: str) -> str:
    if is_external(written):
        return _UNSAFE_IN_URL.sub(lambda unsafe: quote(unsafe[0]), written)
    path, rest = re.split(r"(?=[?#]|\Z)", written, maxsplit=1)
    return nfc((path and f"/{from_root(folder, unquote(path))}") + unquote(rest))


def _with_rooted_paths(key: str, value: Value, folder: str) -> Value:
    if key == "sources" and isinstance(value, tuple):
        return tuple(_with_rooted_paths(key, item, folder) for item in value)
    if key in ("sources", "executor", "attester") and isinstance(value, Mapping):
        return {
            k: _with_rooted_paths(k, v, folder) if k == "resource" else v for k, v in value.items()
        }
    if key in ("resource", "computation") and isinstance(value, str) and not is_external(value):
        return _target(folder, value) if key == "computation" or _PATH.fullmatch(value) else value
    return value


def _heading(items: list[Item]) -> str | None:
    """The text of an opening H1 that names the page."""
    if items[:1] != [["h1"]] or items.count(["h1"]) > 1:
        return None
    inside = items[1 : items.index(["end"])]
    text = " ".join(item for item in inside if isinstance(item, str))
    return None if text.lower() in CONVENTIONAL_HEADINGS else text
