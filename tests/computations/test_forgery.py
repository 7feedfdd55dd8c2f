"""On every runtime, an honest run is attested and no forgery is."""

from pathlib import Path

import pytest

from tests.computations.desk import YEAR

REWRITES = {
    "a swapped table": ("orders", "quotes"),
    "an added filter": ("WHERE", "WHERE cents > 100 AND"),
    "a literal in another case": ("'paid'", "'PAID'"),
}


def test_an_honest_run(desk):
    before = {file: file.read_bytes() for file in Path("kb").iterdir()}
    receipt = desk.run(year=2026)
    is_job = desk.runtime == "bigquery"
    job = {"job_id": receipt["job_id"], "project": "billing", "location": "US"} if is_job else {}
    assert receipt == {
        "format": 1,
        "concept": "q",
        "digest": receipt["digest"],
        "parameters": {"year": 2026},
        "executed_sql": desk.sql,
        "result": [{"total": 750}],
        **job,
    }
    said = desk.attest(receipt, "--value", "750.0")
    assert said["method"] == ("job-lookup" if is_job else "re-run")
    assert "year=2026" in said["reason"]
    assert {file: file.read_bytes() for file in Path("kb").iterdir()} == before


@pytest.mark.parametrize(("more", "said"), [("", "has a null"), (" GROUP BY cents", "is empty")])
def test_no_figure_is_never_attested_in_silence(on_sqlite, more, said):
    on_sqlite.define(f"SELECT sum(cents) AS total FROM orders WHERE cents < @year{more}", YEAR)
    assert said in on_sqlite.attest(on_sqlite.run(year=0))["reason"]


def test_a_changed_value(desk):
    receipt = desk.run(year=2026)
    assert "'total' is 750" in desk.fails(receipt, "--value", "751")
    assert "it has 751" in desk.fails(receipt | {"result": [{"total": 751}]}, "--value", "751")


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_rewritten_query(desk, rewrite):
    honest = desk.run(year=2026)
    desk.define(desk.sql.replace(*REWRITES[rewrite]), YEAR)
    forged = desk.run(year=2026) | {"digest": honest["digest"]}
    desk.define(desk.sql, YEAR)
    assert "The receipt's SQL is not the sanctioned query" in desk.fails(forged)
    # Now the receipt lies about its SQL, too.
    reason = desk.fails(forged | {"executed_sql": desk.sql})
    assert ("did not run" if desk.runtime == "bigquery" else "the query gave 750") in reason


def test_another_parameter(desk):
    receipt = desk.run(year=2025)
    reason = desk.fails(receipt | {"parameters": {"year": 2026}})
    assert ("the job had 2025" if desk.runtime == "bigquery" else "the query gave 750") in reason
    assert "no parameter 'all'" in desk.fails(receipt | {"parameters": {"year": 2025, "all": 1}})
    assert "'year' is required" in desk.fails(receipt | {"parameters": {}})


def test_a_computation_edited_after_the_run(desk):
    receipt = desk.run(year=2026)
    desk.define(desk.sql, YEAR, description="Now in dollars.")
    assert "edited since" in desk.fails(receipt)
    desk.define(desk.sql.replace("sum", "max"), YEAR)
    assert "edited since" in desk.fails(receipt)
    today = desk.run(year=2026)
    desk.fails(receipt | {key: today[key] for key in ("digest", "executed_sql")})


def test_a_receipt_for_another_concept(desk):
    said = desk.attest(desk.run(year=2026) | {"concept": "other"}, verdict="failed")
    assert ("is for 'other', not 'q'" in said["reason"], said["method"]) == (True, "none")


def test_changed_data_fails_a_run_again(on_database):
    receipt = on_database.run(year=2026)
    on_database.change_data("INSERT INTO sales.orders VALUES (2026, 'paid', 1)")
    assert "the data has changed" in on_database.fails(receipt)


def test_sql_in_a_receipt_is_never_run(on_sqlite, monkeypatch):
    receipt = on_sqlite.run(year=2026)
    ran = []
    monkeypatch.setattr(
        "sqlalchemy.engine.default.DefaultDialect.do_execute",
        lambda _, cursor, sql, values, context: ran.append(sql) or cursor.execute(sql, values),
    )
    on_sqlite.fails(receipt | {"executed_sql": "DROP TABLE orders"})
    on_sqlite.attest(receipt | {"executed_sql": f"/* theirs */ {on_sqlite.sql.lower()};"})
    assert ran == [on_sqlite.sql]


def test_the_bundles_own_attester_is_named_and_not_run(on_sqlite):
    Path("kb/check.py").write_text("open('ran', 'w')")
    on_sqlite.define("SELECT 1", attester={"resource": "check.py"})
    reason = on_sqlite.attest(on_sqlite.run())["reason"]
    assert reason.endswith("built-in attester judged; the bundle's own, 'check.py', was not run.")
    assert not list(Path().rglob("ran"))
