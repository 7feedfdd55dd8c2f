"""`okf run`: values are checked and bound, and some computations are refused."""

from pathlib import Path

import pytest

from mkdocs_okf.bundle.model import Parameter
from mkdocs_okf.computations.parameters import ParameterError, bind
from tests.bigquery_server import Result
from tests.computations.desk import YEAR, computation, okf
from tests.sites import concept, write_files

HOSTILE = "'; DROP TABLE orders; -- %s :a @b é"
# The type, what is typed, and what the receipt says.
VALUES = [
    ("string", HOSTILE, HOSTILE),
    ("STRING", "", ""),
    ("integer", "-9223372036854775808", -(2**63)),
    ("decimal", "12.50", "12.50"),
    ("number", "1e-12", "0.000000000001"),
    ("float", "2.5e-7", 2.5e-7),
    ("boolean", "FALSE", False),
    ("date", "2024-02-29", "2024-02-29"),
    ("time", "17:30", "17:30:00"),
    ("datetime", "2026-08-31 17:30:00.25", "2026-08-31T17:30:00.250000"),
    ("timestamp", "2026-08-31T01:30:00+02:00", "2026-08-30T23:30:00Z"),
]
DECLARED = [{"name": f"p{n}", "type": row[0]} for n, row in enumerate(VALUES)]
GIVEN = {f"p{n}": row[1] for n, row in enumerate(VALUES)}
SPELLED = {f"p{n}": row[2] for n, row in enumerate(VALUES)}
ECHO = "SELECT " + ", ".join(f"@{name} AS {name}" for name in GIVEN)
IN_SQLITE = {
    "p3": 12.5,
    "p4": 1e-12,
    "p6": 0,
    "p9": "2026-08-31 17:30:00.250000",
    "p10": "2026-08-30 23:30:00",
}
IN_MYSQL = {"p6": 0, "p10": "2026-08-30T23:30:00"}


def test_every_type_reaches_a_database(on_database):
    on_database.define(ECHO, DECLARED)
    receipt = on_database.run(**GIVEN)
    assert receipt["parameters"] == SPELLED
    own = {"sqlite": IN_SQLITE, "mysql": IN_MYSQL}.get(on_database.runtime, {})
    assert receipt["result"] == [SPELLED | own]
    on_database.attest(receipt)
    left_out = on_database.run()
    assert left_out["result"] == [dict.fromkeys(GIVEN)]
    on_database.attest(left_out, "--value=null")


def test_every_type_reaches_bigquery(on_bigquery, bigquery):
    on_bigquery.define(ECHO, DECLARED)
    bigquery.result = Result()
    receipt = on_bigquery.run(**GIVEN)
    query = bigquery.jobs[receipt["job_id"]]["configuration"]["query"]
    assert query["query"] == ECHO
    assert " ".join(each["parameterType"]["type"] for each in query["queryParameters"]) == (
        "STRING STRING INT64 NUMERIC BIGNUMERIC FLOAT64 BOOL DATE TIME DATETIME TIMESTAMP"
    )
    on_bigquery.attest(receipt)
    on_bigquery.attest(on_bigquery.run())


def test_only_real_parameters_are_bound(on_database):
    sql = "SELECT '@a :b %s %(a)s ?' AS text, 7 % 4 AS rest, 1<@a AS less /* @c */ -- @d 5%"
    on_database.define(sql, [{"name": "a", "type": "integer"}])
    assert on_database.run(a=2)["result"] == [{"text": "@a :b %s %(a)s ?", "rest": 3, "less": True}]
    on_database.define("SELECT '5%' AS a, 7 % 4 AS b;")
    assert on_database.run()["result"] == [{"a": "5%", "b": 3}]


def test_postgres_operators_and_types(on_postgres):
    sql = """SELECT @n::text AS cast, @ -3 AS absolute, ARRAY[1, 2] @> ARRAY[@n] AS holds,
      make_date(2026, @n, 1) + @n AS day, $$@m$$ AS quoted, (ARRAY[4, 5])[:n] AS slice,
      interval '1 month' AS month, '{"a": 0.10000000000000000001}'::jsonb AS json,
      'NaN'::numeric AS nan, '-Infinity'::float AS low FROM (SELECT 1 AS n) AS t LIMIT @n"""
    on_postgres.define(sql, [{"name": "n", "type": "integer"}])
    receipt = on_postgres.run(n=2)
    assert list(receipt["result"][0].values()) == [
        *("2", 3, True, "2026-02-03", "@m", [4], "1 mon", {"a": "0.10000000000000000001"}),
        *("NaN", "-Infinity"),
    ]
    on_postgres.attest(receipt)


def test_a_function_that_writes_is_stopped_by_postgres(on_postgres):
    on_postgres.change_data(
        "CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM sales.orders'"
    )
    on_postgres.define("SELECT wipe()")
    assert "read-only transaction" in on_postgres.refusal()


def test_results_that_no_receipt_can_hold(on_database):
    on_database.define("SELECT 1 AS a, 2 AS a")
    assert "2 columns named 'a'" in on_database.refusal()
    few = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 400)"
    on_database.define(f"{few} SELECT a.n FROM r AS a, r AS b")
    assert "more than 100,000 rows" in on_database.refusal()


@pytest.mark.parametrize(
    ("runtime", "sql"),
    [
        ("postgres", "SELECT pg_sleep(60)"),
        ("mysql", "SELECT sum(seq * 2) FROM seq_1_to_99999999999"),
        ("duckdb", "SELECT sum(range) FROM range(99999999999999)"),
    ],
)
def test_the_time_limit(request, runtime, sql):
    desk = request.getfixturevalue(f"on_{runtime}")
    desk.define(sql)
    assert "time limit" in desk.refusal("--timeout=1")


def test_duckdb_reads_no_other_file(on_duckdb):
    Path("pay.csv").write_text("fee\n5\n")
    on_duckdb.define("SELECT * FROM 'pay.csv'")
    assert "disabled" in on_duckdb.refusal()
    on_duckdb.define("SELECT $other")
    assert "has the placeholder" in on_duckdb.refusal()


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT 1 /*! INTO OUTFILE 'x' */", "a comment that MySQL would act on"),
        ("SELECT 1 /*M!100100 INTO OUTFILE 'x' */", "a comment that MySQL would act on"),
        ("SELECT /*+ MAX_EXECUTION_TIME(0) */ 1", "a comment that MySQL would act on"),
        ("SELECT 1 INTO OUTFILE 'x'", "does not parse"),
        ("SELECT load_file('x')", "it calls load_file"),
    ],
)
def test_mysql_only_reads(on_mysql, sql, message):
    on_mysql.define(sql)
    assert message in on_mysql.refusal()


@pytest.mark.parametrize(
    ("type_", "texts"),
    [
        ("integer", ["", "1.0", "1_000", "٣", "1 OR 1=1", "9223372036854775808", "9" * 5000]),
        ("decimal", ["NaN", "1,5", "1e38", "1e-39", "1e9999999"]),
        ("float", ["inf", "nan", "1e999"]),
        ("boolean", ["1", "yes"]),
        ("date", ["2026-02-30", "20260201", "2026-W05-1", "2026-02-01T00:00"]),
        ("time", ["25:00", "10:00Z"]),
        ("datetime", ["2026-02-01T00:00Z"]),
        ("timestamp", ["now", "0001-01-01T00:00+05:00", "2026-02-01T00:00:00.1234567Z"]),
        ("string", ["a\0b", "\udcff"]),
    ],
)
def test_values_of_another_type(type_, texts):
    for text in texts:
        with pytest.raises(ParameterError, match="but must be"):
            bind([Parameter("p", type_, required=True)], {"p": text})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "'year' is required; give year=INTEGER"),
        (["--param=year"], "write it as NAME=VALUE"),
        (["--param=year=1", "--param=year=2"], "given twice"),
        (["--param=yaer=1"], "no parameter 'yaer'; it takes year"),
        (["--param=year=1", "--db="], "give a SQLite file's path as --db"),
        (["--param=year=1", "--db=postgres://a:secret@127.0.0.1/b"], "127.0.0.1/b does not suit"),
    ],
)
def test_wrong_usage(on_sqlite, options, message):
    said = on_sqlite.refusal(*options, status=2)
    assert (message in said, "secret" in said, said.count("\n")) == (True, False, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (computation("SELECT 1", "dbt"), "the runtime 'dbt'; use one of bigquery, duckdb,"),
        (computation("SELECT 1", None), "no `runtime`"),
        (computation(""), "no computation"),
        (computation("DELETE FROM orders"), "not a read-only query"),
        (computation("SELECT @a"), "add it to `parameters`"),
        (computation("SELECT * FROM gone"), "no such table: gone"),
        (concept("[a](a.md)"), "not an Attested Computation; did you mean 'a'?"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_can_be_neither_run_nor_attested(on_sqlite, text, message):
    write_files(Path("kb"), {"q.md": text, "a.md": computation("SELECT 1")})
    assert message in on_sqlite.refusal()
    assert message in on_sqlite.cannot_check({"result": [1]})


def test_attesting_needs_an_attester_and_a_database(on_sqlite):
    receipt = on_sqlite.run(year=2026)
    assert "as --db" in on_sqlite.cannot_check(receipt, "--db=")
    assert "no such file" in on_sqlite.cannot_check(receipt, "--db=gone.db")
    on_sqlite.define("SELECT 1", YEAR, attester=None)
    notes = okf("run", "kb", "q", "--db=data.db", "--param=year=1").stderr
    assert ("never uses 'year'" in notes, "can't be attested" in notes) == (True, True)
    assert "no `attester`" in on_sqlite.cannot_check(on_sqlite.run(year=1))


@pytest.mark.parametrize(
    ("keys", "message", "option"),
    [
        ({"status": "deprecated", "superseded_by": "b.md"}, "in favour of 'c'", "deprecated"),
        ({"status": "deprecated"}, "has no successor", "deprecated"),
        ({"stale_after": "2020-01-01"}, "stale since 2020-01-01", "stale"),
        ({"stale_after": "soon"}, "may be stale", "stale"),
    ],
)
def test_deprecated_and_stale(on_sqlite, keys, message, option):
    chain = {"b.md": concept(status="deprecated", superseded_by="c.md"), "c.md": concept()}
    write_files(Path("kb"), chain)
    on_sqlite.define("SELECT 1", **keys)
    assert message in on_sqlite.refusal()
    assert message in on_sqlite.attest(on_sqlite.run(f"--allow-{option}"))["reason"]


def test_min_trust(on_sqlite):
    on_sqlite.define("SELECT 1 AS n", verified={"by": "process:ci", "at": "2026-01-01"})
    receipt = on_sqlite.run("--min-trust=machine-confirmed")
    assert "is machine-confirmed, and" in on_sqlite.refusal("--min-trust=human-reviewed")
    okf("verify", "kb", "q", "--by=human:steward")
    assert on_sqlite.run("--min-trust=human-reviewed") == receipt
    Path("kb/q.md").write_text(Path("kb/q.md").read_text().replace("SELECT 1", "SELECT 2"))
    assert "its review is outdated" in on_sqlite.refusal("--min-trust=human-reviewed")
