"""What the connectors for SQL databases share: how a database and its schemas are named."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote, unquote

from mkdocs_okf.databases.errors import WarehouseError
from producer.tables.facts import TableName


@dataclass(frozen=True, slots=True)
class Resources:
    """They hold no host or folder, so that a replica or another machine gives the same bundle."""

    backend: str
    database: str | None
    """None where each schema is a database of its own, as in MySQL."""

    def of(self, schema: str | None) -> str:
        names = (schema if self.database is None else self.database, schema)
        parts = names[:1] if self.backend == "sqlite" else names
        return f"{self.backend}:{'/'.join(quote(part, safe='') for part in parts if part)}"

    def schema_in(self, resource: str) -> str | None:
        schema = unquote(resource.rpartition("/")[2])
        return schema if "/" in resource and self.of(schema) == resource else None


def require_schema(schema: str, known: Collection[str]) -> None:
    if schema not in known:
        raise WarehouseError(f"There is no schema '{schema}'; give one of {', '.join(known)}.")


def table_name(name: str, schema: str | None, own: str | None, names: Collection[str]) -> TableName:
    """`names` are those of the tables in the schema `own`, which a query may spell in any case."""
    if (schema or "").casefold() != (own or "").casefold():
        return TableName(name, schema)
    alike = (each for each in names if each.casefold() == name.casefold())
    return TableName(name if name in names else next(alike, name))
