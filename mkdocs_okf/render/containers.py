"""Callouts and tabs, in the markup that Material styles."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from mkdocs_okf.markdown.dialects.callout import STYLES
from mkdocs_okf.markdown.tokens import CALLOUT, FOLD

MAX_TABS = 20
"""Material's style sheet can show no more in one set."""


class Tags(NamedTuple):
    opening: str
    closing: str


def callout_tags(attributes: Mapping[str, str], anchor: str) -> Tags:
    style, fold = STYLES.get(attributes[CALLOUT], "note"), attributes.get(FOLD)
    more = f' id="{escape(anchor)}"' if anchor else ""
    if fold is None:
        return Tags(f'<div class="admonition {style}"{more}>', "</div>")
    return Tags(f'<details class="{style}"{more}{" open" * (fold == "open")}>', "</details>")


def title_tags(callout: Mapping[str, str]) -> Tags:
    if FOLD in callout:
        return Tags("<summary>", "</summary>\n")
    return Tags('<p class="admonition-title">', "</p>\n")


def default_title(kind: str, words: Mapping[str, str]) -> str:
    is_translated = kind in STYLES and kind in words
    return escape(words[kind] if is_translated else kind.replace("-", " ").capitalize())


def tab_controls(number: int, labels: Sequence[str]) -> str:
    """`number` tells this set from the others on its page."""
    name = f"__tabbed_{number}"
    ids = [f"{name}_{position}" for position in range(1, len(labels) + 1)]
    inputs = (
        f'<input{" checked" * (id_ == ids[0])} id="{id_}" name="{name}" type="radio">'
        for id_ in ids
    )
    shown = (
        f'<label for="{i}">{escape(label)}</label>\n' for i, label in zip(ids, labels, strict=True)
    )
    return f'{"".join(inputs)}<div class="tabbed-labels">{"".join(shown)}</div>'
