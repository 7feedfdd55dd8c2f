"""Works out which columns a query reads, from sqlglot's scopes. Case never matters.

sqlglot's own `lineage` rewrites the query first, which takes three times as long, and needs the
columns of every table that is read with a `*`.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope, walk_in_scope

from mkdocs_okf.bundle.columns import ROWS, UNKNOWN, ColumnName, Derivation
from mkdocs_okf.databases.statements import SqlError, parse_query

_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "sqlserver": "tsql", "synapse": "tsql"}
_UNREADABLE = (SqlError, SqlglotError, RecursionError)
_CONDITIONS = ("where", "group", "having", "qualify", "distinct", "windows", "limit")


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


def trace_columns(sql: str, dialect: str, find: FindTable, names: Sequence[str] = ()) -> Traced:
    """Where each column of the result comes from. A view may give them `names` of its own."""
    with suppress(*_UNREADABLE):
        return _Query(sql, dialect, find).traced(names)
    return Traced(None, dict(UNKNOWN))


def columns_named(sql: str, dialect: str, find: FindTable) -> set[ColumnName]:
    """Those of known tables that the query spells out, anywhere. Empty if it can't be read."""
    with suppress(*_UNREADABLE):
        return _Query(sql, dialect, find).named()
    return set()


def dialect_of(product: str) -> str:
    """As sqlglot names that of a runtime or a dbt adapter. It is empty for standard SQL."""
    name = _DIALECTS.get(product.lower(), product.lower())
    return name if name.isalpha() and Dialect.get(name) else ""


class _Column(NamedTuple):
    name: str
    """Empty if the database names it."""
    origins: frozenset[ColumnName | None] = frozenset()
    """None stands for any that can't be worked out."""
    formula: str = ""


class _Relation(NamedTuple):
    """What a table, a subquery or a function gives."""

    columns: Sequence[_Column] = ()
    unlisted: tuple[str | None, ...] = ()
    """The tables whose columns it has too, though those are not known. None is an unknown one."""

    def listed(self, name: str) -> list[_Column]:
        key = name.casefold()
        return [each for each in self.columns if each.name.casefold() == key]

    def renamed(self, names: Sequence[str]) -> "_Relation":
        """As `AS t (a, b)` does."""
        if not names:
            return self
        if self.unlisted:
            return _Relation([_Column(name, frozenset([None])) for name in names], (None,))
        pairs = zip(self.columns, names, strict=False)
        return _Relation(
            [*(c._replace(name=name) for c, name in pairs), *self.columns[len(names) :]]
        )


_OPAQUE = _Relation(unlisted=(None,))


class _Query:
    def __init__(self, sql: str, dialect: str, find: FindTable) -> None:
        self._query, self._find = parse_query(sql, dialect), find
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(self._query)}
        self._given: dict[int, _Relation] = {}
        self._read: dict[int, dict[str, _Relation]] = {}

    def named(self) -> set[ColumnName]:
        selects = [
            each for each in self._scopes.values() if isinstance(each.expression, exp.Select)
        ]
        used = [self._made_of(scope.expression.expressions, scope) for scope in selects]
        used += (*map(self._conditions, selects), *map(self._ordering, selects))
        return {origin for each in used for origin in each.origins if origin}

    def traced(self, names: Sequence[str]) -> Traced:
        result = self._result_of(self._query)
        if not result.unlisted and len(names) == len(result.columns):
            result = result.renamed(names)
        derivations = {each.name: _derivation(each) for each in result.columns if each.name}
        is_whole = not result.unlisted and len(derivations) == len(result.columns)
        selects = (
            each for each in self._scopes.values() if isinstance(each.expression, exp.Select)
        )
        rows = _joined("", map(self._conditions, selects))
        if rows.origins or not is_whole:
            rows = rows if is_whole else rows._replace(origins=rows.origins | {None})
            return Traced(
                tuple(derivations) if is_whole else None, derivations | {ROWS: _derivation(rows)}
            )
        return Traced(tuple(derivations), derivations)

    def _result_of(self, query: exp.Expr) -> _Relation:
        query = query.unnest()
        if id(query) not in self._given:
            self._given[id(query)] = _OPAQUE  # for a query that reads itself
            if isinstance(query, exp.SetOperation):
                self._given[id(query)] = first = self._result_of(query.this)
                self._given[id(query)] = _united(query, first, self._result_of(query.expression))
            elif isinstance(query, exp.Select) and id(query) in self._scopes:
                self._given[id(query)] = self._selected(self._scopes[id(query)])
        return self._given[id(query)]

    def _selected(self, scope: Scope) -> _Relation:
        columns, unlisted = list[_Column](), list[str | None]()
        for each in scope.expression.expressions:
            if isinstance(each, exp.Star) or (isinstance(each, exp.Column) and each.is_star):
                found = self._expanded(each, scope)
                columns += found.columns
                unlisted += found.unlisted
            else:
                is_named = isinstance(each, exp.Alias | exp.Column | exp.Dot) and not each.is_star
                made = self._made_of([each.unalias()], scope, columns)
                columns.append(made._replace(name=each.output_name if is_named else ""))
        return _Relation(columns, tuple(unlisted))

    def _expanded(self, node: exp.Star | exp.Column, scope: Scope) -> _Relation:
        sources, star = self._sources(scope), node.find(exp.Star) or node
        table = node.table.casefold() if isinstance(node, exp.Column) else ""
        read = [sources.get(table, _OPAQUE)] if table else list(sources.values())
        by_name: dict[str, _Column] = {}
        for each in (column for source in read for column in source.columns):
            twin = by_name.get(key := each.name.casefold())  # as in a join with USING
            by_name[key] = _joined(twin.name, (twin, each)) if twin else each
        for each in star.args.get("except_") or ():
            by_name.pop(each.name.casefold(), None)
        for each in star.args.get("replace") or ():
            by_name[each.alias.casefold()] = self._made_of([each.this], scope)._replace(
                name=each.alias
            )
        if star.args.get("rename") or star.args.get("ilike"):
            return _OPAQUE
        return _Relation([*by_name.values()], tuple(t for source in read for t in source.unlisted))

    def _sources(self, scope: Scope) -> dict[str, _Relation]:
        """By the name that the query gives each. One may read those before it."""
        if id(scope) not in self._read:
            found = self._read[id(scope)] = {}
            for name, (node, source) in scope.selected_sources.items():
                found[name.casefold()] = self._source(node, source, scope)
            if scope.pivots:
                self._read[id(scope)] = {"": _OPAQUE}
        return self._read[id(scope)]

    def _source(self, node: exp.Expr, source: exp.Table | Scope, scope: Scope) -> _Relation:
        if isinstance(source, exp.Table):
            is_named = isinstance(source.this, exp.Identifier | exp.Dot)
            known = is_named and self._find(tuple(part.name.casefold() for part in source.parts))
            return _table(known).renamed(node.alias_column_names) if known else _OPAQUE
        inner = source.expression
        if isinstance(inner, exp.UDTF) and not isinstance(inner.this, exp.Subquery):
            made = self._made_of(list(inner.iter_expressions()), scope)
            names = inner.alias_column_names or [inner.alias]
            return _Relation([made._replace(name=name) for name in names])
        query = inner.this if isinstance(inner, exp.UDTF) else inner
        holder = query.find_ancestor(exp.CTE, exp.Subquery, exp.Lateral) if query.parent else None
        names = source.outer_columns or (holder.alias_column_names if holder else [])
        return self._result_of(query).renamed(names).renamed(node.alias_column_names)

    def _conditions(self, scope: Scope) -> _Column:
        """All that decides which rows a SELECT gives."""
        query, given = scope.expression, self._result_of(scope.expression).columns
        parts = [each for each in query.iter_expressions() if each.arg_key in _CONDITIONS]
        joins = list(scope.find_all(exp.Join))  # which may stand in brackets
        parts += filter(None, (join.args.get("on") for join in joins))
        shared = (name.name for join in joins for name in join.args.get("using") or ())
        group = query.args.get("group")
        places = [int(e.name) for e in (group.expressions if group else ()) if e.is_int]
        if group and group.args.get("all"):
            plain = (each for each in query.expressions if not each.find(exp.AggFunc))
            parts += (each.unalias() for each in plain)
        return _joined(
            "",
            (
                self._made_of(parts, scope, given),
                self._ordering(scope) if query.args.get("limit") else _Column(""),
                _Column("", formula=" ".join(join.side for join in joins)),
                *(self._column([name], scope, ()) for name in shared),
                *(each for place in places for each in given[place - 1 : place]),
            ),
        )

    def _ordering(self, scope: Scope) -> _Column:
        """There, a bare name is first of all one that the SELECT gives."""
        order, given = scope.expression.args.get("order"), self._result_of(scope.expression)
        read = []
        for key in (each.this for each in (order.expressions if order else ())):
            is_bare = isinstance(key, exp.Column) and not key.table
            read += (is_bare and given.listed(key.name)) or [
                self._made_of([key], scope, given.columns)
            ]
        return _joined("", read)

    def _made_of(
        self, parts: Sequence[exp.Expr], scope: Scope, aliases: Sequence[_Column] = ()
    ) -> _Column:
        """What some expressions read. They may use the `aliases` that their SELECT gives."""
        read, steps = list[_Column](), list[str]()
        for node in (node for part in parts for node in walk_in_scope(part)):
            if isinstance(node, exp.Column) and not node.is_star:
                read.append(self._column([each.name for each in node.parts], scope, aliases))
            elif isinstance(node, exp.Select | exp.SetOperation):
                if not isinstance(node.parent, exp.Exists):
                    read += self._result_of(node).columns
            elif not isinstance(node, exp.Identifier):
                steps.append(
                    node.name if isinstance(node, exp.Literal | exp.Anonymous) else node.key
                )
        return _joined("", (*read, _Column("", formula=" ".join(steps))))

    def _column(
        self, parts: Sequence[str], scope: Scope | None, aliases: Sequence[_Column]
    ) -> _Column:
        """A name may start with its table's, and go on with a struct's fields."""
        unlisted: list[str | None] = []
        while scope:  # a subquery may read the tables of the query around it
            sources = self._sources(scope) if isinstance(scope.expression, exp.Select) else {}
            named = [n for n, part in enumerate(parts[:-1]) if part.casefold() in sources]
            name = parts[named[-1] + 1 if named else 0]
            read = [sources[parts[named[-1]].casefold()]] if named else list(sources.values())
            found = [each for source in read for each in source.listed(name)]
            found = found or ([] if named else _Relation(aliases).listed(name))
            if found and not unlisted:
                return _joined(name, found)
            unlisted += [None] if found else (table for source in read for table in source.unlisted)
            if named and not unlisted:  # a field of a function's one column
                return _joined(name, read[0].columns if len(read[0].columns) == 1 else [_UNKNOWN])
            scope = (
                scope.parent
                if (scope.is_subquery or scope.can_be_correlated) and not named
                else None
            )
        table = unlisted[0] if len(set(unlisted)) == 1 else None
        return _Column(name, frozenset([ColumnName(table, name.casefold()) if table else None]))


_UNKNOWN = _Column("", frozenset([None]))


def _table(known: KnownTable) -> _Relation:
    if not known.columns:
        return _Relation(unlisted=(known.name,))
    return _Relation(
        [_Column(n, frozenset([ColumnName(known.name, n.casefold())])) for n in known.columns]
    )


def _united(operation: exp.SetOperation, first: _Relation, second: _Relation) -> _Relation:
    """What a UNION, an INTERSECT or an EXCEPT gives."""
    if operation.args.get("by_name"):
        names = {each.name.casefold(): each.name for each in (*first.columns, *second.columns)}
        columns = [
            _joined(name, (*first.listed(name), *second.listed(name))) for name in names.values()
        ]
    elif len(first.columns) == len(second.columns):
        pairs = zip(first.columns, second.columns, strict=True)
        columns = [_joined(one.name, (one, other)) for one, other in pairs]
    else:
        columns = list(first.columns)
    if first.unlisted or second.unlisted:
        columns = [_joined(each.name, (each, _UNKNOWN)) for each in columns]
    return _Relation(columns, (None,) if first.unlisted else ())


def _joined(name: str, columns: Iterable[_Column]) -> _Column:
    some = list(columns)
    formulas = [each.formula for each in some if each.formula]
    text = " ".join(formulas).encode(errors="replace")
    formula = hashlib.sha256(text).hexdigest() if formulas[1:] else "".join(formulas)
    return _Column(name, frozenset().union(*(each.origins for each in some)), formula)


def _derivation(column: _Column) -> Derivation:
    formula = hashlib.sha256(column.formula.encode(errors="replace")).hexdigest()[:4]
    known = tuple(sorted(filter(None, column.origins)))
    return Derivation(known, None not in column.origins, formula if column.formula else "-")
