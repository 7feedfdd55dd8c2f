"""A concept as a producer wants it, in named parts that are kept up to date one by one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import TypeAlias

from mkdocs_okf.bundle.columns import TableColumns
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value


@dataclass(frozen=True, slots=True)
class Slot:
    """A part that a model may write."""

    prose: str | None
    """None if no model was asked in this run, which keeps what one wrote before."""
    fallback: str = ""


@dataclass(frozen=True, slots=True)
class Unknown:
    """A part that this run can't know, so the page keeps what it has."""


Part: TypeAlias = "Value | Slot | Unknown"
Cell: TypeAlias = str | Slot | Unknown


@dataclass(frozen=True, slots=True)
class Grid:
    """A Markdown table whose cells are merged singly. A row's first cell identifies it."""

    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    gone: str = ""
    """Takes the second cell of a row that is gone but has to stay, since a person wrote in it."""


BodyPart: TypeAlias = Cell | Grid


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    origin: str
    """Who produces it. A page of another origin, or of none, is never changed."""
    name: str
    """What it describes, uniquely within the origin. It finds the page again if that is moved."""
    author: str
    """Becomes `generated.by` when the content changes."""
    fields: Mapping[str, Part]
    """The frontmatter. A tuple is merged item by item, and an empty value is left out."""
    body: Mapping[str, BodyPart]
    """Markdown, in order. A part is one or more whole blocks or list items, or else empty."""
    memo: Mapping[str, str] = field(default_factory=dict)
    """Short notes for the next run, such as the hash of what a model was shown."""
    columns: TableColumns | None = None
    """No review covers it. Where it lacks `names`, the page keeps those that it has."""


RELEASE = version("mkdocs-okf")
WEB = "web"
"""The origin of every fetched page."""
MODEL = "model"
"""The key in a memo that names the model whose prose the page holds."""


def author(memo: Mapping[str, str]) -> str:
    return f"okf-produce/{memo.get(MODEL) or RELEASE}"
