"""Which columns a query reads."""

import random

import pytest
from sqlglot import exp
from sqlglot.lineage import lineage

from mkdocs_okf.databases.lineage import KnownTable, columns_named, trace_columns

TABLES = {"a": ["id", "x", "Y", "s"], "b": ["id", "z"], "u": None, "v": None}
"""The columns of `u` and `v` are not known."""


def find(parts):
    return KnownTable(parts[-1], TABLES[parts[-1]]) if parts[-1] in TABLES else None


def traced(sql, dialect="duckdb"):
    found = trace_columns(sql, dialect, find).derivations.items()
    return "; ".join(
        " ".join([f"{name}:", *map(".".join, each.origins), *([] if each.is_whole else "?")])
        for name, each in found
    )


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select id, x * 2 as d, 1 as one from a", "id: a.id; d: a.x; one:"),
        ("select x + 1 as p, p * y as q from a", "p: a.x; q: a.x a.y"),
        ("select z, id from a join b using (id)", "z: b.z; id: a.id b.id; *: a.id b.id"),
        ("select z from (a join b on (a.id = z))", "z: b.z; *: a.id b.z"),
        ("select b.* from a, b where x > 1", "id: b.id; z: b.z; *: a.x"),
        ("select * exclude (s, id) replace (y as x) from a", "x: a.y; Y: a.y"),
        ("select s.city, count(*) as n from a group by 1", "city: a.s; n:; *: a.s"),
        ("select x, sum(y) as n from a group by all", "x: a.x; n: a.y; *: a.x"),
        ("select main.a.s.city from main.a", "city: a.s"),
        ("select x from a order by y", "x: a.x"),
        ("select x from a order by y limit 1", "x: a.x; *: a.y"),
        ("select x from a union all select z from b", "x: a.x b.z"),
        ("select x from a union by name select id, z as x from b", "x: a.x b.z; id: b.id"),
        ("select (select max(z) from b where b.id = x) as m from a", "m: b.z; *: a.x b.id"),
        ("select id from a where x in (select z from b)", "id: a.id; *: a.x b.z"),
        ("select e from a, unnest(x) as t(e)", "e: a.x"),
        ("select k from a, lateral (select x + z as k from b) as t", "k: a.x b.z"),
        ("select q from (select id, z from b) as t(p, q)", "q: b.z"),
        ("with t(p, q) as (select * from b) select q from t", "q: b.z"),
        ("with a as (select y as x from a) select x from a", "x: a.y"),
        ("with recursive r(n) as (select z from b union select n + 1 from r) from r", "n: b.z"),
        ("select n from (values (1)) as t(n)", "n:"),
        ("select list_transform(x, e -> e + y) as l from a", "l: a.x a.y"),
        ("with s as (select * from u), t as (from s) select k from t where w", "k: u.k; *: u.w"),
        ("select x, k from a, u", "x: a.x; k: u.k"),
        # What can't be worked out says so.
        ("select k from u, v", "k: ?"),
        ("select k from elsewhere", "k: ?"),
        ("select gone from a", "gone: ?"),
        ("select * from u", "*: ?"),
        ("select x, 'no name' from a", "x: a.x; *: ?"),
        ("select columns('x|y') from a", "*: ?"),
        ("select x from a union all select * from u", "x: a.x ?"),
        ("select * from read_csv('a.csv')", "*: ?"),
        ("select k from a pivot (sum(x) for y in (1 as k))", "k: ?"),
        ("select from from", "*: ?"),
    ],
)
def test_where_each_column_comes_from(sql, expected):
    assert traced(sql) == expected


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("snowflake", "select S:city::string as city from DB.PUBLIC.A"),
        ("bigquery", "select e.city from `p.d.a`, unnest(s) as e"),
        ("postgres", "select s ->> 'city' as city from public.a"),
        ("tsql", "select [s] as city from dbo.a"),
    ],
)
def test_dialects(dialect, sql):
    assert traced(sql, dialect) == "city: a.s"


def test_a_formula_changes_with_the_sum_and_not_with_a_name():
    def formula(sql):
        return trace_columns(sql, "duckdb", find).derivations["k"].formula

    first = formula("select x / 100 as k from a")
    assert first == formula(
        "with t as (select other.x/100 as j from dev.a other) select j k from t"
    )
    assert first != formula("select x / 10 as k from a")


def test_a_star_names_no_column():
    sql = "with t as (select *, s as unused from a) select x from t where y > @low"
    assert {each.column for each in columns_named(sql, "duckdb", find)} == {"s", "x", "y"}


def test_it_agrees_with_sqlglots_own_lineage():
    chance = random.Random(0)

    def query(depth):
        if not depth:
            return "select " + chance.choice(["id, x as p, y as q from a", "id, z p, id q from b"])
        one, other = query(depth - 1), query(chance.randrange(depth))
        p, q = (chance.choice(["l.p", "r.q", "l.q + r.p", "coalesce(r.id, 1)", "7"]) for _ in "pq")
        return chance.choice(
            [
                f"select l.id, {p} as p, {q} as q from ({one}) l join ({other}) r on l.id = r.id",
                f"with t{depth} as ({one}) select * from t{depth}",
                f"select * from ({one}) l union all select id, q, p from ({other}) r",
                f"select id, sum(q) over (order by p) as p, (select z from b) q from ({one}) l",
            ]
        )

    schema = {name: dict.fromkeys(TABLES[name], "int") for name in "ab"}
    for sql in (query(3) for _ in range(40)):
        ours = trace_columns(sql, "duckdb", find).derivations
        for name, node in lineage(None, sql, schema, dialect="duckdb").items():
            leaves = (each for each in node.walk() if isinstance(each.source, exp.Table))
            theirs = {(each.source.name, each.name.rpartition(".")[2]) for each in leaves}
            assert set(ours[name].origins) == theirs, sql
