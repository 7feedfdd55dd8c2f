"""Finds the tables that a view reads."""

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import traverse_scope

from mkdocs_okf.databases.statements import SqlError, parse_query


def tables_read(sql: str, dialect: str) -> list[tuple[str, ...]]:
    """The dotted parts of each name, in order and once. Empty if the query can't be read."""
    try:
        tables = tables_of(parse_query(sql, dialect))
    except (SqlError, SqlglotError):
        return []
    return sorted({tuple(part.name for part in table.parts) for table in tables})


def tables_of(query: exp.Query) -> list[exp.Table]:
    """Without the names that the query defines itself, and without table functions."""
    return [
        source
        for scope in traverse_scope(query)
        for source in scope.sources.values()
        if isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier | exp.Dot)
    ]
