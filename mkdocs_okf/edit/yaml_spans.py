"""Finds where each value of a YAML text starts and ends."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import yaml

from mkdocs_okf.bundle.frontmatter.keys import in_any_style
from mkdocs_okf.bundle.frontmatter.yaml_tree import LOADER

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")  # as the parser counts lines


class Shape(Enum):
    SCALAR = auto()
    """Or an alias."""
    LIST = auto()
    MAPPING = auto()


@dataclass(frozen=True, slots=True)
class Span:
    shape: Shape
    start: int
    end: int
    """Just past its last character, so before any comment that follows."""
    is_block: bool = False
    text: str = ""
    quote: str = ""
    children: tuple["Span", ...] = ()
    """A mapping's are its keys and values in turn."""

    def pair(self, key: str) -> "tuple[Span, Span] | None":
        pairs = {
            k.text: (k, v) for k, v in zip(self.children[::2], self.children[1::2], strict=True)
        }
        return pairs.get(spelling_of(key, pairs))


def spelling_of(key: str, written: Collection[str]) -> str:
    """How a mapping spells a key. We read the format's own keys in any style."""
    alike = (name for name in written if in_any_style(name) == in_any_style(key) and key.islower())
    return key if key in written else next(alike, key)


def find_spans(head: str, offset: int) -> Span | None:
    """The root of valid YAML that starts `offset` characters into a file, if it has one."""
    lines = [offset, *(offset + match.end() for match in _LINE_BREAK.finditer(head))]
    events = yaml.parse(head, LOADER)
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return _span(first, events, lines) if first else None


def _span(event: yaml.Event, events: Iterator[yaml.Event], lines: list[int]) -> Span:
    start, end = _offset(event.start_mark, lines), _offset(event.end_mark, lines)
    if isinstance(event, yaml.ScalarEvent):
        quote = event.style if event.style in ("'", '"') else ""
        return Span(Shape.SCALAR, start, end, event.style in ("|", ">"), event.value, quote)
    if not isinstance(event, yaml.CollectionStartEvent):
        return Span(Shape.SCALAR, start, end)
    children = []
    while isinstance(child := next(events), yaml.NodeEvent):
        children.append(_span(child, events, lines))
    shape = Shape.LIST if isinstance(event, yaml.SequenceStartEvent) else Shape.MAPPING
    end = _offset(child.end_mark, lines) if event.flow_style else children[-1].end
    return Span(shape, start, end, not event.flow_style, children=tuple(children))


def _offset(mark: Any, lines: list[int]) -> int:
    # A mark's own index counts bytes in some builds of libyaml, and characters in others.
    return int(lines[mark.line] + mark.column)
