"""The one Markdown parser, which reads CommonMark with GitHub's extensions.

Every `start` and `end` is an offset into the text's UTF-8 bytes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

# Wikilinks are found in `inline`: the parser's own option would misread `[[1]](url)`.
_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
# Digests rest on this one, so it never gains an extension.
_PLAIN_PARSER = pyromark.Markdown(options=Options.ENABLE_TABLES)


class Part(NamedTuple):
    """A stretch of the text: a block and its kind, or a link's definition and its target."""

    name: str
    start: int
    end: int


def events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's kind, value, start and end, under pulldown-cmark's names."""
    for event, span in _PARSER.events_with_range(text, merge_text=True):
        kind, value = variant(event)
        yield kind, value, span["start"], span["end"]


def plain_events(text: str) -> Iterator[tuple[str, Any]]:
    """Each event's kind and value, in plain CommonMark with GitHub's tables."""
    return map(variant, _PLAIN_PARSER.events(text, merge_text=True))


def variant(value: Any) -> tuple[str, Any]:
    """The name and the data of a Rust enum, which arrives as a name or as {name: data}."""
    if isinstance(value, str):
        return value, None
    ((name, data),) = value.items()
    return name, data


def top_level_blocks(text: str) -> Iterator[Part]:
    """Each item of a list counts as one."""
    depth = 0
    for kind, tag, start, end in events(text):
        if kind in ("Start", "End", "Rule") and (name := variant(tag or kind)[0]) != "List":
            if depth == 0:
                yield Part(name, start, end)
            depth += (kind == "Start") - (kind == "End")


def link_definitions(text: str) -> Iterator[Part]:
    for found in _PARSER.reference_definitions(text).values():
        yield Part(found["dest"], found["span"]["start"], found["span"]["end"])
