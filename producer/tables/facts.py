"""What a source says of a dataset. Text is plain and untrusted, and nothing is volatile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: str
    required: bool = False
    repeated: bool = False
    comment: str = ""
    fields: tuple["Column", ...] = ()
    """The members of a record."""
    values: tuple[str, ...] = ()
    """Those of an enum, unless its type spells them."""
    default: str = ""
    generated_as: str = ""


@dataclass(frozen=True, slots=True)
class TableName:
    name: str
    dataset: str | None = None
    """Set only for a table outside the dataset that is being read."""

    def __str__(self) -> str:
        return f"{self.dataset}.{self.name}" if self.dataset else self.name


@dataclass(frozen=True, slots=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: TableName
    referred: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """As `Source.table_names` gave it."""
    kind: str
    """The concept's `type`, such as "BigQuery View"."""
    resource: str
    """A URI that is the same from every machine."""
    sql_name: str
    """As a query spells it after FROM."""
    columns: tuple[Column, ...]
    comment: str = ""
    primary_key: tuple[str, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    checks: tuple[str, ...] = ()
    definition: str = ""
    """A view's query."""
    reads: tuple[TableName, ...] = ()
    """The tables that a view's query names."""
    details: Mapping[str, str] = field(default_factory=dict)
    """Other facts by their labels, such as {"Clustered by": "region, day"}."""
    tags: tuple[str, ...] = ()

    def all_columns(self) -> Iterator[tuple[str, Column]]:
        """With the members of records, whose names are dotted."""
        return _flattened(self.columns, "")


@dataclass(frozen=True, slots=True)
class Dataset:
    name: str
    kind: str
    resource: str
    """A URI that is the same from every machine. It tells this dataset's pages from others."""
    dialect: str
    """As sqlglot names it."""
    comment: str = ""
    details: Mapping[str, str] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    is_default: bool = False
    """Whether a query finds its tables by their bare names."""
    former_resource: str = ""
    """What an earlier release took for its `resource`, if that differs."""


class Source(Protocol):
    """One dataset or schema. Every method may raise `WarehouseError`."""

    workers: int
    """How many threads may call `table` at once."""

    def dataset(self) -> Dataset: ...

    def table_names(self) -> Sequence[str]:
        """Of every table and view. A listing that may be incomplete raises instead."""

    def table(self, name: str) -> Table: ...

    def sample(self, table: Table, rows: int) -> Sequence[Mapping[str, object]]: ...

    def resource_of(self, dataset: str) -> str:
        """Of another dataset, as a `TableName` names it."""

    def neighbour(self, resource: str) -> "Source | None":
        """Another dataset that the same connection can read."""


def _flattened(columns: Sequence[Column], prefix: str) -> Iterator[tuple[str, Column]]:
    for column in columns:
        yield prefix + column.name, column
        yield from _flattened(column.fields, f"{prefix}{column.name}.")
