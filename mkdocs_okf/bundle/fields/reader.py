"""Takes typed values out of one mapping of frontmatter, and reports those of a wrong shape."""

from collections.abc import Iterator

from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.frontmatter.keys import INNER_KEYS
from mkdocs_okf.bundle.frontmatter.wikilinks import wikilinks_in
from mkdocs_okf.bundle.frontmatter.yaml_tree import (
    Items,
    Node,
    Pairs,
    Scalar,
    Value,
    plain,
    spelled,
)
from mkdocs_okf.bundle.model import Reference, Role
from mkdocs_okf.bundle.timestamps import Timestamp, read_timestamp

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


class FieldReader:
    """One mapping. Each key is taken once, and those left over are kept in `extra`."""

    def __init__(self, node: Pairs, report: Report, extra: dict[str, Value], at: str = "") -> None:
        self.nodes = {key.text: value for key, value in node.pairs}
        self.first_line = node.line
        self.report = report
        self.extra = extra
        self._at = at

    def finish(self) -> None:
        self.extra.update({self._at + key: plain(node) for key, node in self.nodes.items()})

    def inner(self, name: str, node: Pairs) -> "FieldReader":
        return FieldReader(node, self.report, self.extra, f"{self._at}{name}.")

    def reject(self, key: str, node: Node, wanted: str) -> None:
        self.extra[self._at + key] = plain(node)
        message = f"`{self._at}{key}` is {quoted(spelled(node))}; write it as {wanted}."
        self.report.add("invalid-field", node.line, message)

    def scalar(self, key: str) -> Scalar | None:
        node = self.nodes.pop(key, None)
        if node is None or isinstance(node, Scalar):
            return node
        self.reject(key, node, "text, in quotes if it starts with a bracket")
        return None

    def text(self, key: str) -> str | None:
        node = self.scalar(key)
        return node.text if node else None

    def line(self, key: str) -> str | None:
        return " ".join((self.text(key) or "").split()) or None

    def reference(self, key: str, role: Role) -> Reference | None:
        if key in self.nodes and len(links := wikilinks_in(self.nodes[key])) == 1:
            self.nodes[key] = links[0]
        node = self.scalar(key)
        return Reference(node.text, role, node.line) if node else None

    def timestamp(self, key: str) -> Timestamp | None:
        node = self.nodes.pop(key, None)
        if node is None:
            return None
        return read_timestamp(self._at + key, spelled(node), node.line, self.report)

    def boolean(self, key: str) -> bool | None:
        """None if it is absent, or neither yes nor no. It is then left where it is."""
        node = self.nodes.get(key)
        value = _BOOLEANS.get(node.text.lower()) if isinstance(node, Scalar) else None
        if value is not None:
            del self.nodes[key]
        return value

    def peek_texts(self, key: str) -> tuple[str, ...]:
        items = items_of(self.nodes.get(key))
        texts = (" ".join(item.text.split()) for item in items if isinstance(item, Scalar))
        return tuple(dict.fromkeys(filter(None, texts)))

    def texts(self, key: str) -> tuple[str, ...]:
        texts = self.peek_texts(key)
        node = self.nodes.pop(key, None)
        if node and not all(isinstance(item, Scalar) for item in items_of(node)):
            self.reject(key, node, "a list of texts")
        return texts

    def mapping(self, key: str) -> "FieldReader | None":
        node = self.nodes.pop(key, None)
        if isinstance(node, Pairs):
            return self.inner(key, node)
        if node:
            self.reject(key, node, f"a mapping with {_names(sorted(INNER_KEYS[key]))}")
        return None

    def entries(self, key: str, *required: str) -> Iterator["FieldReader"]:
        for number, item in enumerate(items_of(self.nodes.pop(key, None)), 1):
            name = f"{key}[{number}]"
            lacking = [k for k in required if not _has(item, k)]
            if isinstance(item, Pairs) and not lacking:
                entry = self.inner(name, item)
                yield entry
                entry.finish()
            else:
                self.extra[name] = plain(item)
                message = f"This entry of `{key}` is ignored; give it {_names(lacking)}."
                self.report.add("incomplete-entry", item.line, message)


def items_of(node: Node | None) -> tuple[Node, ...]:
    if node is None:
        return ()
    return node.items if isinstance(node, Items) else (node,)


def _has(node: Node, key: str) -> bool:
    return isinstance(node, Pairs) and isinstance(node.get(key), Scalar)


def _names(keys: list[str]) -> str:
    return " and ".join(f"`{key}`" for key in keys)
