"""What a producer last wanted a page to say, kept in the page as hashes. SPEC.md defines it."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.frontmatter.keys import PRODUCED
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value, parse_yaml, plain
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.markdown.formatting import unformatted
from producer.merge.page import Part, Slot, Unknown

VERSION = "1"

_STORED = re.compile(rf"^{PRODUCED}:.*(?:\n .*)*", re.M)
_MARK = re.compile(r"-|(m:)?([0-9a-f]{8})(?:/([1-9]\d{0,6}))?")


class Mark(NamedTuple):
    """Stands for one part's text. An empty part has no hash."""

    hash: str = ""
    by_model: bool = False
    blocks: int = 1

    def __str__(self) -> str:
        length = f"/{self.blocks}" if self.blocks > 1 else ""
        return f"{'m:' if self.by_model else ''}{self.hash}{length}" if self.hash else "-"


NOTHING = Mark()
Marks = Mapping[str, tuple[Mark, ...]]


@dataclass(frozen=True, slots=True)
class Base:
    origin: str
    name: str
    fields: Marks = field(default_factory=dict)
    body: Marks = field(default_factory=dict)
    grids: Mapping[str, Marks] = field(default_factory=dict)
    memo: Mapping[str, str] = field(default_factory=dict)

    def written(self) -> Mapping[str, Value]:
        return {
            "version": VERSION,
            "origin": self.origin,
            "name": self.name,
            "fields": _written(self.fields),
            "body": _written(self.body),
            "grids": {name: _written(rows) for name, rows in self.grids.items()},
            "memo": self.memo,
        }


def fingerprint(value: Value) -> str:
    """Blind to what a formatter changes, or a formatted page would count as edited for good."""
    if not value:
        return ""
    if isinstance(value, str):
        text = unformatted(value)
    else:
        text = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8] if text else ""


def wanted(part: Part, old: Mark) -> tuple[Value, Mark]:
    """A part's new text and mark. The text is of use only if the hash differs from the old."""
    if isinstance(part, Unknown):
        return "", old
    if not isinstance(part, Slot):
        return part, Mark(fingerprint(part))
    if part.prose is None and old.by_model:
        return "", old
    text = part.prose or part.fallback
    return text, Mark(fingerprint(text), by_model=bool(part.prose))


def mark_of(marks: Marks, name: str, position: int = 0) -> Mark:
    found = marks.get(name, ())
    return found[position] if position < len(found) else NOTHING


def read_base(document: Document) -> Base | None:
    """None for a page that no producer wrote."""
    values = _frontmatter(document.head) if PRODUCED in document.head else {}
    if not isinstance(values, Mapping) or PRODUCED not in values:
        return None
    try:
        stored = _mapping(values[PRODUCED])
        if _text(stored["version"]) != VERSION:
            message = f"Its `{PRODUCED}` was written by a later release; upgrade mkdocs-okf."
            raise RefusedError(document.path, message)
        return Base(
            _text(stored["origin"]),
            _text(stored["name"]),
            _marks(stored.get("fields", "")),
            _marks(stored.get("body", "")),
            {name: _marks(rows) for name, rows in _mapping(stored.get("grids", "")).items()},
            {name: _text(note) for name, note in _mapping(stored.get("memo", "")).items()},
        )
    except (KeyError, ValueError) as error:
        remedy = "restore it from history, or remove it to keep the page by hand"
        raise RefusedError(document.path, f"Its `{PRODUCED}` is damaged; {remedy}.") from error


def _frontmatter(head: str) -> Value:
    """After a slip in another key, the base alone still says whose page this is."""
    for text in (head, *_STORED.findall(head)):
        with suppress(UnreadableError):
            return plain(root) if (root := parse_yaml(text, 2)) else {}
    return {}


def _written(marks: Marks) -> Mapping[str, Value]:
    return {
        name: re.sub(r"(?: -)+$", "", " ".join(map(str, each))) or "-"
        for name, each in marks.items()
    }


def _marks(value: Value) -> Marks:
    return {name: tuple(map(_mark, _text(each).split())) for name, each in _mapping(value).items()}


def _mark(text: str) -> Mark:
    if not (match := _MARK.fullmatch(text)):
        raise ValueError(text)
    return Mark(match[2] or "", bool(match[1]), int(match[3] or 1))


def _mapping(value: Value) -> Mapping[str, Value]:
    if value and not isinstance(value, Mapping):
        raise ValueError(value)
    return value if isinstance(value, Mapping) else {}


def _text(value: Value) -> str:
    if not isinstance(value, str):
        raise ValueError(value)
    return value
