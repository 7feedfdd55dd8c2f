"""Parses YAML into a bounded tree of text that remembers its lines.

The tree is built from the parser's events, so that no scalar is ever converted (`no`, `3.10` and
`2026-02-30` keep their spelling), no tag is ever run, and a limit stops the work at once.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import yaml

from mkdocs_okf.bundle.findings import UnreadableError, quoted
from mkdocs_okf.bundle.limits import MAX_ALIAS_WEIGHT, MAX_DEPTH

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_VALUE_WEIGHT = 10

Value: TypeAlias = "str | tuple[Value, ...] | Mapping[str, Value]"
"""Frontmatter without its lines. Null is the empty string."""


@dataclass(frozen=True, slots=True)
class Scalar:
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Items:
    items: tuple["Node", ...]
    line: int


@dataclass(frozen=True, slots=True)
class Pairs:
    """A mapping as it was written, so a key may repeat."""

    pairs: tuple[tuple[Scalar, "Node"], ...]
    line: int

    def get(self, key: str) -> "Node | None":
        return next((value for name, value in self.pairs if name.text == key), None)


Node: TypeAlias = Scalar | Items | Pairs


def parse_yaml(text: str, first_line: int) -> Node | None:
    """The document's tree, or None if it holds only comments."""
    try:
        return _Builder(yaml.parse(text, LOADER), first_line).document()
    except yaml.MarkedYAMLError as error:
        if "maximum nesting" in (error.problem or ""):  # libyaml looks ahead, and may stop first
            line = error.problem_mark.line if error.problem_mark else 0
            raise _too_deep(first_line + line) from error
        # An unclosed bracket or quote is noticed far below the line that needs mending.
        unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        cause = " ".join(filter(None, (error.problem, error.context)))
        line = min(mark.line if mark else 0, text.rstrip().count("\n"))
        raise _not_yaml(first_line + line, cause) from error
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode().count(b"\n", 0, error.position)
        raise _not_yaml(line, "it holds a control character") from error


def ends_of_plain_values(text: str) -> Iterator[tuple[int, int]]:
    """The line and the column, from 0, where each scalar of valid YAML ends that has no quotes."""
    for event in yaml.parse(text, LOADER):
        if isinstance(event, yaml.ScalarEvent) and not event.style and event.end_mark:
            yield event.end_mark.line, event.end_mark.column


def plain(node: Node) -> Value:
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Items):
        return tuple(map(plain, node.items))
    return {key.text: plain(value) for key, value in node.pairs}


def spelled(node: Node) -> str:
    """A node on one line, in flow style."""
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Items):
        return f"[{', '.join(map(spelled, node.items))}]"
    return f"{{{', '.join(f'{key.text}: {spelled(value)}' for key, value in node.pairs)}}}"


def _not_yaml(line: int, cause: str) -> UnreadableError:
    remedy = "check the brackets and indentation here, and quote text that holds punctuation"
    return UnreadableError("bad-frontmatter", line, f"This is not valid YAML ({cause}); {remedy}.")


def _too_deep(line: int) -> UnreadableError:
    message = f"The frontmatter is nested more than {MAX_DEPTH} levels deep; flatten it."
    return UnreadableError("over-limit", line, message)


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], first_line: int) -> None:
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._weight = 0
        self._aliased_weight = 0
        self._deepest = 0

    def document(self) -> Node | None:
        root = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if root is not None:
                    raise _not_yaml(self._line(event), "it holds a second document")
                root = self._node(event, 0)
        return root

    def _line(self, event: yaml.Event) -> int:
        return self._first_line + (event.start_mark.line if event.start_mark else 0)

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.anchor is None:
            return self._value(event, depth)
        weight, deepest = self._weight, self._deepest
        self._deepest = depth
        node = self._value(event, depth)
        self._anchors[event.anchor] = (node, self._weight - weight, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return node

    def _value(self, event: yaml.NodeEvent, depth: int) -> Node:
        line = self._line(event)
        self._weight += _VALUE_WEIGHT
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            return Scalar("" if event.implicit[0] and event.value in _NULLS else event.value, line)
        self._reach(depth + 1, line)
        children = []
        while isinstance(child := next(self._events), yaml.NodeEvent):
            children.append(self._node(child, depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return Items(tuple(children), line)
        keys = (k if isinstance(k, Scalar) else Scalar(spelled(k), k.line) for k in children[::2])
        return Pairs(tuple(zip(keys, children[1::2], strict=True)), line)

    def _alias(self, event: yaml.AliasEvent, depth: int) -> Node:
        line = self._line(event)
        if event.anchor not in self._anchors:
            raise _not_yaml(line, f"the alias {quoted(f'*{event.anchor}')} follows no anchor")
        node, weight, height = self._anchors[event.anchor]
        self._reach(depth + height, line)
        self._weight += weight
        self._aliased_weight += weight
        if self._aliased_weight > MAX_ALIAS_WEIGHT:
            message = "YAML aliases expand to too much data; use fewer, or write the values out."
            raise UnreadableError("over-limit", line, message)
        return node

    def _reach(self, depth: int, line: int) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise _too_deep(line)
