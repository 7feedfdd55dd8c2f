"""Callouts and tabs, in the markup that Material styles."""

from collections.abc import Mapping, Sequence
from html import escape

from mkdocs_okf.markdown.dialects.callout import STYLES
from mkdocs_okf.markdown.tokens import CALLOUT, FOLD

MAX_TABS = 20
"""Material's style sheet can show no more in one set."""


def callout_tags(attributes: Mapping[str, str], anchor: str) -> tuple[str, str]:
    style, fold = STYLES.get(attributes[CALLOUT], "note"), attributes.get(FOLD)
    more = f' id="{escape(anchor)}"' if anchor else ""
    if fold is None:
        return f'<div class="admonition {style}"{more}>', "</div>"
    return f'<details class="{style}"{more}{" open" if fold == "open" else ""}>', "</details>"


def title_tags(callout: Mapping[str, str]) -> tuple[str, str]:
    if FOLD in callout:
        return "<summary>", "</summary>\n"
    return '<p class="admonition-title">', "</p>\n"


def default_title(kind: str, words: Mapping[str, str]) -> str:
    is_translated = kind in STYLES and kind in words
    return escape(words[kind] if is_translated else kind.replace("-", " ").capitalize())


def tab_controls(number: int, labels: Sequence[str]) -> str:
    """`number` tells this set from the others on its page."""
    name = f"__tabbed_{number}"
    inputs = shown = ""
    for position, label in enumerate(labels, 1):
        checked = " checked" if position == 1 else ""
        inputs += f'<input{checked} id="{name}_{position}" name="{name}" type="radio">'
        shown += f'<label for="{name}_{position}">{escape(label)}</label>\n'
    return f'{inputs}<div class="tabbed-labels">{shown}</div>'
