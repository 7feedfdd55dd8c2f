"""The review digest, which binds a verification to content. SPEC.md defines it to the byte."""

import hashlib
import json
from collections.abc import Mapping

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.bundle.frontmatter import Split, read_frontmatter
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.yaml_tree import Items, Node, Pairs, Scalar, Value

_IGNORED = frozenset(
    {"verified", "generated", "timestamp", "status", "superseded_by", "stale_after", "tags"}
    | {"usage_window"}
)
_IGNORED_IN_SOURCE = frozenset({"usage_count", "usage_window", "last_modified"})
_OUR_PREFIX = "x-okf-"


def digest(bundle: Bundle, concept: Document) -> str:
    computation = bundle.computations.get(concept.path)
    return digest_of(concept, computation.code if computation and computation.file else None)


def digest_of(concept: Document, computation_file: str | None = None) -> str:
    """`computation_file` is the text of the file that `computation` names."""
    frontmatter = read_frontmatter(Split(concept.head, 1, "", 1), Report(concept.path))
    content = {
        "body": _text(concept.body),
        "computation": None if computation_file is None else _text(computation_file),
        "frontmatter": _frontmatter(frontmatter),
    }
    data = json.dumps(content, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return f"v1:{hashlib.sha256(data.encode()).hexdigest()}"


def _text(text: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in text.split("\n")).strip("\n")


def _frontmatter(root: Pairs) -> Mapping[str, Value]:
    kept = _mapping(root, _IGNORED)
    if isinstance(sources := root.get("sources"), Items):
        kept["sources"] = tuple(_value(source, _IGNORED_IN_SOURCE) for source in sources.items)
    return kept


def _value(node: Node, ignored: frozenset[str] = frozenset()) -> Value:
    if isinstance(node, Scalar):
        return _text(node.text)
    if isinstance(node, Items):
        return tuple(map(_value, node.items))
    return _mapping(node, ignored)


def _mapping(node: Pairs, ignored: frozenset[str]) -> dict[str, Value]:
    return {
        key.text: _value(value)
        for key, value in node.pairs
        if key.text not in ignored and not key.text.startswith(_OUR_PREFIX)
    }
