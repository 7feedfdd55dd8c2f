"""When two queries, two values or two results are the same."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from mkdocs_okf.computations.compare_sql import sql_difference
from mkdocs_okf.computations.results import Result, difference
from mkdocs_okf.computations.runtimes import Runtime
from mkdocs_okf.computations.values import is_same, is_same_text

SQL = "SELECT SUM(a) FROM d.t JOIN d.u USING (k) WHERE s = 'x -- y' AND n > @n GROUP BY 1.0"


@pytest.mark.parametrize("runtime", Runtime)
@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("SELECT SUM(a) FROM", "-- it's\nselect\tsum( a )\r\n/* from */ from", True),
        ("GROUP BY 1.0", "group /* it's */\n by 1.0; -- end", True),
        ("n > @n", "n>@n", True),
        ("x -- y", "x -- z", False),
        ("x -- y", "x  -- y", False),
        ("JOIN", "LEFT JOIN", False),
        ("@n", "@N", False),
        ("@n", "5", False),
        ("1.0", "1", False),
        ("1.0", "1.0 LIMIT 1", False),
        (" GROUP", " -- GROUP", False),
        ("SELECT", "SELECT (", False),
    ],
)
def test_sql(runtime, old, new, is_the_same):
    assert (sql_difference(SQL.replace(old, new), SQL, runtime) is None) == is_the_same


def test_the_first_difference_is_named():
    said = sql_difference("SELECT 'usd', 1", "SELECT 'USD', 2", Runtime.SQLITE)
    assert said == "it has the text 'usd' where the computation has the text 'USD'"


@pytest.mark.parametrize(
    ("runtime", "ran", "approved", "is_the_same"),
    [
        ("postgres", "SELECT a FROM T", "SELECT a FROM t", True),
        ("postgres", 'SELECT a FROM "T"', 'SELECT a FROM "t"', False),
        ("postgres", "SELECT $$A$$", "SELECT $$a$$", False),
        ("postgres", "SELECT a #> b", "SELECT a #>> b", False),
        ("postgres", "SELECT a # b", "SELECT a #> b", False),
        ("bigquery", "SELECT a # note\nFROM t", "SELECT a FROM t", True),
        ("bigquery", "SELECT extract(year FROM a)", "SELECT EXTRACT(YEAR FROM a)", True),
        ("bigquery", "SELECT date_diff(a, b, day)", "SELECT DATE_DIFF(a, b, DAY)", True),
        ("bigquery", "SELECT a FROM d.Date", "SELECT a FROM d.date", False),
        ("bigquery", "SELECT a FROM `p.D.t`", "SELECT a FROM `p.d.t`", False),
        ("bigquery", "SELECT d.Rate(a)", "SELECT d.rate(a)", False),
        ("bigquery", "SELECT d.Round(a)", "SELECT d.round(a)", False),
        ("bigquery", "SELECT * FROM d.Rates(1)", "SELECT * FROM d.rates(1)", False),
        ("bigquery", "SELECT j.Total FROM t", "SELECT j.total FROM t", False),
        ("bigquery", "SELECT r'\\n'", "SELECT '\\n'", False),
        ("bigquery", "SELECT a FROM t -- x\rWHERE b", "SELECT a FROM t", False),
        ("bigquery", "SELECT a FROM t /* /* */ WHERE b -- */", "SELECT a FROM t", False),
        ("bigquery", "SELECT {#\n b #} a FROM t", "SELECT a FROM t", False),
        ("bigquery", "#legacySQL\nSELECT a FROM t", "SELECT a FROM t", False),
    ],
)
def test_sql_by_dialect(runtime, ran, approved, is_the_same):
    assert (sql_difference(ran, approved, Runtime(runtime)) is None) == is_the_same


@pytest.mark.parametrize(
    ("actual", "same", "other"),
    [
        (Decimal("1.50"), ["1.5", '"1.500"', "15e-1"], ["1.5000000000000000001", '"1,5"', "[1.5]"]),
        (Decimal(f"{10**40}.1"), [f"{10**40}.1"], [f"{10**40}.2", "1e40"]),
        (2**53 + 1, ["9007199254740993.0"], ["9007199254740992"]),
        (0.1 + 0.2, ["0.30000000000000004"], ["0.3", "0.300000000000000041"]),
        (float("nan"), ['"NaN"'], ["null", "0"]),
        (float("inf"), ['"Infinity"'], ['"-Infinity"', "1e999"]),
        (1, ["1", "1.0"], ["true"]),
        (True, ["true"], ["1", '"true"']),
        (None, ["null"], ["0", '""', '"null"', "false"]),
        ("1.5", ['"1.5"'], ["1.5", '"1.50"']),
        (date(2026, 1, 2), ['"2026-01-02"'], ['"2026-01-03"']),
        (
            datetime(2026, 1, 2, tzinfo=UTC),
            ['"2026-01-02 00:00:00 UTC"', '"2026-01-02T01:00:00+01:00"'],
            ['"2026-01-02T00:00:00"', '"2026-01-02T00:00:00.0000001Z"', "0"],
        ),
        ({"a": [1, 2]}, ['{"a": [1, 2.0]}'], ['{"a": [2, 1]}', '{"a": [1, 2], "b": 1}', "{}"]),
    ],
)
def test_values(actual, same, other):
    found = [
        text for text in same + other if is_same(json.loads(text, parse_float=Decimal), actual)
    ]
    assert found == same


@pytest.mark.parametrize(
    ("actual", "same", "other"),
    [(15.25, "15.250", "$15.25"), (True, "True", "1"), ("007", "007", "7"), ([1], "[1.0]", "[1")],
)
def test_a_typed_value(actual, same, other):
    assert (is_same_text(same, actual), is_same_text(other, actual)) == (True, False)


@pytest.mark.parametrize(
    ("claimed", "is_ordered", "expected"),
    [
        ([[10, "a"], {"t": None, "n": "9.0"}, [10, "a"]], True, None),
        ([["9", None], [10, "a"], ["10", "a"]], False, None),
        ([[9, None], [10, "a"], [10, "a"]], True, "another order"),
        ([[10, "a"], [9, None], [9, None]], False, "it has 9 for 'n' in row 3"),
        ([[10, None], [9, "a"], [10, "a"]], False, "it has null for 't' in row 1"),
        ([[10, "a"], [9, None]], False, "it has 2 rows, and the query gave 3"),
        ([{"n": 10, "t": "a", "more": 1}, [9, None], [10, "a"]], False, "its columns"),
        ([10, 9, 10], False, "its columns"),
    ],
)
def test_rows(claimed, is_ordered, expected):
    actual = Result(("n", "t"), [(10, "a"), (Decimal(9), None), (10.0, "a")])
    found = difference(claimed, actual, is_ordered=is_ordered)
    assert expected in found if expected else found is None


@pytest.mark.parametrize(
    ("sql", "is_ordered"),
    [
        ("SELECT cents FROM orders ORDER BY cents DESC", True),
        ("SELECT 700 UNION ALL SELECT 50 ORDER BY 1 DESC", True),
        ("SELECT * FROM (SELECT cents FROM orders ORDER BY cents DESC)", False),
    ],
)
def test_order_counts_only_if_the_query_asks_for_one(on_sqlite, sql, is_ordered):
    on_sqlite.define(sql)
    receipt = on_sqlite.run()
    turned = receipt | {"result": receipt["result"][::-1]}
    on_sqlite.attest(turned, verdict="failed" if is_ordered else "attested")
    on_sqlite.attest(receipt, "--value=700", verdict="attested" if is_ordered else "cannot-check")
    assert "row as the first of" in on_sqlite.attest({"result": [700]})["reason"]
    on_sqlite.fails(receipt | {"result": [700]})


def test_no_rows_hold_no_value(on_sqlite):
    receipt = on_sqlite.run(year=1999)
    on_sqlite.attest(receipt)
    assert "no rows" in on_sqlite.fails(receipt, "--value=0")
