"""Which SQL counts as one read-only query, and where its parameters are."""

import pytest
from sqlglot import exp

from mkdocs_okf.databases.statements import SqlError, find_marks, parse_query

DIALECTS = ["bigquery", "postgres", "sqlite", "mysql", "duckdb", "snowflake", "tsql", ""]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_parameters_parse_in_every_dialect(dialect):
    sql = "SELECT @end, -@b FROM t WHERE x<@c AND y BETWEEN @from AND @to; -- done"
    query = parse_query(sql, dialect)
    names = {node.name for node in query.find_all(exp.Parameter, exp.Placeholder)}
    assert names == {"end", "b", "c", "from", "to"}
    assert {node.name for node in query.find_all(exp.Column)} == {"x", "y"}


@pytest.mark.parametrize(
    ("dialect", "sql", "names"),
    [
        ("sqlite", "SELECT '@a', \"@b\", [@c], `@d`, @e -- @f\n/* @g */, @e", ["e", "e"]),
        ("sqlite", "-- @a\nSELECT 'it''s @b', @größe", ["größe"]),
        ("bigquery", "SELECT '''@a''', r'@b', 'x\\'@c', @@time_zone, @d # @e", ["d"]),
        ("postgres", "SELECT $$@a$$, $q$ @b $q$, E'\\'@c', /* /* */ @d */ @e::int", ["e"]),
        ("postgres", "SELECT a @> b, a <@ b, v @@ q, v@@q, @ x, @-3, j @? p, a@>@c", ["c"]),
    ],
)
def test_marks(dialect, sql, names):
    marks = find_marks(sql, dialect)
    assert [sql[mark.start : mark.end] for mark in marks] == [f"@{name}" for name in names]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("", "is empty"),
        ("-- nothing\n;", "is empty"),
        ("SELECT", "selects nothing"),
        ("SELECT 1; SELECT 2", "holds 2 statements"),
        ("SELECT (1 FROM t", "does not parse near 'FROM'"),
        ("SELECT 'a", "never closed"),
        ("SELECT " + "(" * 2000 + "1" + ")" * 2000, "nested too deeply"),
        ("delete from t", "it is DELETE"),
        ("VACUUM", "it is VACUUM"),
        ("EXPLAIN ANALYZE DELETE FROM t", "it is EXPLAIN"),
        ("WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a", "it is INSERT"),
        ("WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone", "it holds DELETE"),
        ("SELECT * INTO copy FROM t", "it holds INTO"),
        ("SELECT * FROM t FOR UPDATE", "a row lock"),
        ("SELECT pg_catalog.set_config('a', 'b', true)", "it calls set_config"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(sql, reason, caplog):
    with pytest.raises(SqlError, match=reason):
        parse_query(sql, "postgres")
    assert not caplog.records
