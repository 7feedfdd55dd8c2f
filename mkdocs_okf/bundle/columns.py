"""What a produced page records of its table's columns. SPEC.md defines how it is written."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.timestamps import parse_instant, rfc_3339

ROWS = "*"
"""Stands in a column's place for which rows a query gives: its filters, joins and groups."""


class ColumnName(NamedTuple):
    table: str
    """In a file, the `resource` of the table's page. In a bundle, that page's path."""
    column: str
    """Case-folded."""


@dataclass(frozen=True, slots=True)
class Derivation:
    """How a query makes one column."""

    origins: tuple[ColumnName, ...] = ()
    is_whole: bool = True
    """False if it has origins that can't be worked out."""
    formula: str = "-"
    """A hash that is long enough to show a change, and too short to give away a secret."""


UNKNOWN: Mapping[str, Derivation] = {ROWS: Derivation(is_whole=False)}
"""The derivations of a query of which nothing can be worked out."""


@dataclass(frozen=True, slots=True)
class TableColumns:
    table: tuple[str, ...] = ()
    """The parts of its name in SQL."""
    names: tuple[str, ...] | None = None
    """None unless all are known."""
    derivations: Mapping[str, Derivation] = field(default_factory=dict)
    """By column. A table that no query makes has none."""
    lost: Mapping[str, datetime | None] = field(default_factory=dict)
    """The case-folded columns that it no longer has, each with when that was found."""

    @classmethod
    def read(cls, value: Value) -> "TableColumns":
        """What is damaged counts as not known, until the page is produced again."""
        keys = value if isinstance(value, Mapping) else {}
        reads = dict(enumerate(_texts(keys.get("reads")), 1))
        rows = (words for each in _texts(keys.get("from")) if len(words := each.split()) > 1)
        lost = keys.get("lost")
        return cls(
            _words(keys.get("table")),
            _words(keys.get("names")) or None,
            {unquote(name): _derivation(formula, rest, reads) for name, formula, *rest in rows},
            {name: _instant(at) for name, at in lost.items()} if isinstance(lost, Mapping) else {},
        )

    def written(self) -> dict[str, Value]:
        reads = sorted({o.table for each in self.derivations.values() for o in each.origins})

        def row(name: str, each: Derivation) -> str:
            origins = [
                f"{reads.index(table) + 1}:{_word(column)}" for table, column in each.origins
            ]
            return " ".join((_word(name), each.formula, *origins, *([] if each.is_whole else "?")))

        keys: dict[str, Value] = {
            "table": " ".join(map(_word, self.table)),
            "names": " ".join(map(_word, self.names or ())),
            "reads": tuple(reads),
            "from": tuple(row(*pair) for pair in self.derivations.items()),
            "lost": {name: rfc_3339(at) if at else "unknown" for name, at in self.lost.items()},
        }
        return {key: value for key, value in keys.items() if value}


def _derivation(formula: str, words: list[str], reads: Mapping[int, str]) -> Derivation:
    tables = {str(number): table for number, table in reads.items()}
    pairs = (word.partition(":") for word in words)
    origins = tuple(ColumnName(tables[n], unquote(name)) for n, _, name in pairs if n in tables)
    return Derivation(origins, len(origins) == len(words), formula)


def _word(name: str) -> str:
    return quote(name, safe=ROWS, errors="replace")


def _words(value: object) -> tuple[str, ...]:
    return tuple(map(unquote, value.split())) if isinstance(value, str) else ()


def _texts(value: object) -> list[str]:
    return [str(each) for each in value] if isinstance(value, tuple) else []


def _instant(value: Value) -> datetime | None:
    with suppress(ValueError):
        return parse_instant(str(value))
    return None
