"""What the renderer asks of the site about a body's links, and how it writes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from mkdocs_okf.bundle.model import Reference
from mkdocs_okf.markdown.tokens import Token


class Destination(NamedTuple):
    """Where a link or image leads. With no `url`, it is shown as marked text."""

    url: str | None
    is_image: bool = False
    marks: str = ""
    """Trusted HTML to put after the link."""
    hint: str = ""
    """Why there is no `url`, or why it leads only part of the way."""
    title: str | None = None
    """That of the page."""


@dataclass(frozen=True, slots=True)
class Embedded:
    """Text of another page, with links of its own."""

    tokens: Sequence[Token]
    heading: str | None
    destination: Callable[[Reference], Destination]
    embed: "Embed"


Embed = Callable[[Reference], Embedded | None]


def tag(name: str, attributes: Mapping[str, str]) -> str:
    pairs = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>"


def link_tags(destination: Destination, attributes: Mapping[str, str]) -> tuple[str, str]:
    marked = {"class": "okf-missing", "title": destination.hint} if destination.hint else {}
    if destination.url is None:
        return tag("span", {"class": "okf-missing", **marked, "tabindex": "0"}), "</span>"
    return tag("a", {"href": destination.url, **attributes, **marked}), f"</a>{destination.marks}"


def link(destination: Destination, label: str) -> str:
    opening, ending = link_tags(destination, {})
    return f"{opening}{escape(label)}{ending}"
