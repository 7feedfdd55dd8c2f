"""Works out which tables and columns a query reads, with sqlglot. Case never matters."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import Node, lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from mkdocs_okf.bundle.columns import ROWS, UNKNOWN, ColumnName, Derivation
from mkdocs_okf.databases.statements import SqlError, parse_query

_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "sqlserver": "tsql", "synapse": "tsql"}
_UNTYPED = exp.DataType.build("UNKNOWN")
_UNREADABLE = (SqlError, SqlglotError, RecursionError, AssertionError, AttributeError, LookupError)
"""On odd queries, sqlglot raises what Python does."""


class KnownTable(NamedTuple):
    name: str
    """What to call it in the results."""
    columns: Sequence[str] | None
    """None unless all are known."""


FindTable = Callable[[tuple[str, ...]], KnownTable | None]
"""It is given the parts of a name, case-folded."""


class Traced(NamedTuple):
    names: tuple[str, ...] | None
    """The columns that a query gives. None unless all are known."""
    derivations: dict[str, Derivation]


def trace_columns(sql: str, dialect: str, find: FindTable) -> Traced:
    """Where each column of the result comes from."""
    with suppress(*_UNREADABLE):
        return _Query(sql, dialect, find).traced()
    return Traced(None, dict(UNKNOWN))


def columns_named(sql: str, dialect: str, find: FindTable) -> set[ColumnName]:
    """Those of known tables that the query spells out, anywhere. Empty if it can't be read."""
    with suppress(*_UNREADABLE):
        return _Query(sql, dialect, find).named()
    return set()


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


def rename_table(node: exp.Table, name: str) -> None:
    """A plain name spares sqlglot each database's rules for projects, schemas and shards."""
    node.set("alias", node.args.get("alias") or exp.TableAlias(this=node.parts[-1].copy()))
    for key, value in (("this", exp.to_identifier(name, True)), ("db", None), ("catalog", None)):
        node.set(key, value)


def dialect_of(product: str) -> str:
    """As sqlglot names that of a runtime or a dbt adapter. It is empty for standard SQL."""
    name = _DIALECTS.get(product.lower(), product.lower())
    return name if name.isalpha() and Dialect.get(name) else ""


class _Query:
    """A query in which each column names its table, as far as the tables are known."""

    def __init__(self, sql: str, dialect: str, find: FindTable) -> None:
        query, self._dialect = parse_query(sql, dialect), dialect
        self._written: dict[str, str] = {}
        """The spelling of each name in the query, by its case-folded form."""
        for name in query.find_all(exp.Identifier):
            self._written.setdefault(name.name.casefold(), name.name)
            name.args |= {"this": name.name.casefold(), "quoted": True}
        self._tables: dict[str, KnownTable] = {}
        for number, node in enumerate(tables_of(query)):
            if known := find(tuple(part.name for part in node.parts)):
                rename_table(node, f"table_{number}_")
                self._tables[node.name] = known
        columns: dict[str, object] = {
            name: dict.fromkeys(map(str.casefold, table.columns), _UNTYPED)
            for name, table in self._tables.items()
            if table.columns
        }
        self._schema = MappingSchema(columns, dialect=dialect, normalize=False)
        query = qualify(
            query,
            dialect=dialect,
            schema=self._schema,
            allow_partial_qualification=True,
            validate_qualify_columns=False,
            quote_identifiers=False,
        )
        self._scopes = traverse_scope(query)
        self._scope_of = {id(scope.expression): scope for scope in self._scopes}
        for scope in (each for each in self._scopes if len(each.selected_sources) == 1):
            for column in scope.unqualified_columns:  # since its table's columns are not known
                column.set("table", exp.to_identifier(min(scope.selected_sources), quoted=True))

    def named(self) -> set[ColumnName]:
        spelled = (pair for pair in self._columns() if pair[1].name in self._written)
        return {each for pair in spelled for each in self._origins_of(*pair) if each}

    def traced(self) -> Traced:
        if any(scope.expression.args.get("by_name") for scope in self._scopes):
            raise SqlError("has a UNION BY NAME, which sqlglot would match by position")
        known = (name for table in self._tables.values() for name in table.columns or ())
        spellings = {name.casefold(): name for name in known} | self._written
        outputs = lineage(None, **self._options(self._scopes[-1]))
        # The others are a `*` that can't be expanded, or have no name.
        named = {spellings[name]: node for name, node in outputs.items() if name in spellings}
        derivations = {
            name: _derivation([*self._origins(node)], _formula(node))
            for name, node in named.items()
        }
        origins = [
            origin
            for scope, column in self._columns()
            if _decides_rows(column, scope)
            for origin in self._origins_of(scope, column)
        ]
        is_whole = len(named) == len(outputs)
        if origins or not is_whole:
            origins += [] if is_whole else [None]
            derivations[ROWS] = _derivation(origins, _hash(map(_conditions, self._scopes)))
        return Traced(tuple(named) if is_whole else None, derivations)

    def _columns(self) -> Iterator[tuple[Scope, exp.Column]]:
        return ((scope, column) for scope in self._scopes for column in scope.find_all(exp.Column))

    def _origins_of(self, scope: Scope, column: exp.Column) -> Iterator[ColumnName | None]:
        holder: Scope | None = scope
        while holder and column.table not in holder.sources:  # as in a correlated subquery
            holder = holder.parent
        if holder and not column.is_star:
            yield from self._origins_in(holder.sources[column.table], column.name)
        elif column in scope.unqualified_columns:  # and not a name that the query itself gives
            yield None

    def _origins_in(self, source: exp.Table | Scope, name: str) -> Iterator[ColumnName | None]:
        """Those of one column of a table or a subquery."""
        if isinstance(source, exp.Table):
            known = self._tables.get(source.name)
            yield known and ColumnName(known.name, name)
        elif isinstance(query := source.expression, exp.Selectable) and name in query.named_selects:
            yield from self._origins(
                lineage(exp.column(name, quoted=True), **self._options(source))
            )
        elif source.expression.is_star and len(source.selected_sources) == 1:  # of unknown columns
            ((_, inner),) = source.selected_sources.values()
            yield from self._origins_in(inner, name)
        else:
            yield None

    def _options(self, scope: Scope) -> dict[str, Any]:
        shared = {"schema": self._schema, "dialect": self._dialect}
        return shared | {
            "sql": scope.expression,
            "scope": scope,
            "trim_selects": False,
            "copy": False,
        }

    def _origins(self, start: Node) -> Iterator[ColumnName | None]:
        """None stands for one that can't be worked out."""
        seen, waiting = set[int](), [start]
        while waiting:
            node = waiting.pop()
            if id(node) in seen:
                continue
            seen.add(id(node))
            if isinstance(node.source, exp.Table):
                yield from self._origins_in(node.source, _column_in(node.name))
            elif node.expression.is_star:
                scope = self._scope_of[id(node.source)]
                yield from self._origins_in(scope, _column_in(node.name))
            elif isinstance(node.source, exp.Placeholder):
                yield None
            else:
                waiting += node.downstream


def _column_in(name: str) -> str:
    """sqlglot names a step `table.column`, with quotes around each part or around none."""
    if name[-1:] in '"`]':
        return name[:-1].rpartition("[" if name[-1] == "]" else name[-1])[2]
    return name.rpartition(".")[2]


def _decides_rows(column: exp.Column, scope: Scope) -> bool:
    """Whether it is outside the select list, or in a subquery that is no column's source."""
    node: exp.Expr = column
    while node.parent and node.parent is not scope.expression:
        node = node.parent
    if node.arg_key == "order":
        return bool(scope.expression.args.get("limit"))
    return node.arg_key != "expressions" or (
        scope.is_subquery and isinstance(scope.expression.find_ancestor(exp.In, exp.EQ), exp.Expr)
    )


def _derivation(origins: Sequence[ColumnName | None], formula: str) -> Derivation:
    known = sorted({each for each in origins if each})
    return Derivation(tuple(known), None not in origins, formula)


def _formula(column: Node) -> str:
    steps = (node.expression.unalias() for node in column.walk())
    worked = (each for each in steps if not isinstance(each, exp.Column | exp.Table | exp.Star))
    return _hash(sorted(map(_shape, worked)))


def _conditions(scope: Scope) -> str:
    clauses = scope.expression.iter_expressions()
    kinds = ("where", "joins", "group", "having", "qualify", "limit", "distinct")
    return " ".join(_shape(each) for each in clauses if each.arg_key in kinds)


def _shape(expression: exp.Expr) -> str:
    """Its operators, functions and values, without the names that a target or an alias changes."""
    return " ".join(
        f"{node.key} {node.name if isinstance(node, exp.Literal | exp.Anonymous) else ''}"
        for node in expression.walk()
    )


def _hash(texts: Iterator[str] | Sequence[str]) -> str:
    text = " ".join(filter(None, texts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:4] if text else "-"
