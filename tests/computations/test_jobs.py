"""What BigQuery's record of a job must say, read by the real client."""

from datetime import UTC, datetime

import pytest

from tests.bigquery_server import Result, field
from tests.computations.desk import SQL, YEAR

NOON = int(datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp() * 1000)
ELSEWHERE = {"projectId": "billing", "datasetId": "scratch"}


@pytest.fixture
def receipt(on_bigquery):
    return on_bigquery.run(year=2026)


@pytest.fixture
def job(bigquery, receipt):
    """With the times that BigQuery gives a job and its temporary table."""
    record = bigquery.jobs[receipt["job_id"]]
    record["statistics"] |= {"creationTime": str(NOON), "endTime": str(NOON + 900)}
    bigquery.add_table("billing._0f3a.anon7c1e", lastModifiedTime=str(NOON + 800))
    return record


def year(value="2026", type_="INT64", name="year"):
    return {"name": name, "parameterType": {"type": type_}, "parameterValue": {"value": value}}


def test_the_job_is_capped_and_bound_and_attesting_starts_none(on_bigquery, bigquery, receipt, job):
    query = job["configuration"]["query"]
    assert (query["query"], query["queryParameters"]) == (SQL, [year()])
    assert query["maximumBytesBilled"] == "10000000000"
    on_bigquery.attest(receipt)
    assert len(bigquery.jobs) == 1
    bigquery.result = Result(bytes_read=6)
    assert "bytes billed: 5" in on_bigquery.refusal("--param=year=1", "--max-bytes=5")


@pytest.mark.parametrize(
    ("where", "change", "reason"),
    [
        ("query", {"defaultDataset": ELSEWHERE}, "a default dataset"),
        ("query", {"tableDefinitions": {"sales.orders": {"sourceUris": []}}}, "table definitions"),
        ("query", {"createSession": True}, "a session"),
        ("query", {"connectionProperties": [{"key": "dataset_project_id"}]}, "connection prop"),
        ("query", {"userDefinedFunctionResources": [{"inlineCode": "x"}]}, "functions of its own"),
        ("query", {"useLegacySql": True}, "legacy SQL"),
        ("query", {"useLegacySql": None}, "legacy SQL"),
        ("query", {"query": f"SET @@dataset_project_id = 'x'; {SQL}"}, "2 statements"),
        ("query", {"query": SQL.replace("orders", "Orders")}, "'Orders' where"),
        ("query", {"queryParameters": [year(type_="FLOAT64")]}, "asks for INT64"),
        ("query", {"queryParameters": [year(), year("2025")]}, "twice"),
        ("query", {"queryParameters": [year(), year(name="YEAR")]}, "no parameter 'YEAR'"),
        ("query", {"queryParameters": [year(None)]}, "'year' is required"),
        ("configuration", {"dryRun": True}, "dry run"),
        ("statistics", {"sessionInfo": {"sessionId": "s"}}, "a session"),
        ("statistics", {"parentJobId": "script"}, "a script"),
        ("statistics", {"query": {"statementType": "SCRIPT"}}, "no SELECT"),
        ("status", {"errorResult": {"message": "Division by zero"}}, "failed: 'Division by zero'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_job_that_fails(on_bigquery, receipt, job, where, change, reason):
    (job["configuration"] if where == "query" else job)[where] |= change
    assert reason in on_bigquery.fails(receipt)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"destinationTable": {**ELSEWHERE, "tableId": "anon1"}}, "'billing.scratch.anon1'"),
        ({"writeDisposition": "WRITE_APPEND"}, "others could write"),
        ({"searchPath": ["scratch"]}, "the setting 'searchPath'"),
    ],
)
def test_a_job_that_cannot_be_checked(on_bigquery, receipt, job, change, reason):
    job["configuration"]["query"] |= change
    assert reason in on_bigquery.cannot_check(receipt)


@pytest.mark.parametrize(
    "change", [{"lastModifiedTime": str(NOON + 901)}, {"streamingBuffer": {"estimatedRows": "1"}}]
)
def test_a_result_table_written_to_afterwards(on_bigquery, bigquery, receipt, job, change):
    bigquery.tables["billing._0f3a.anon7c1e"] |= change
    assert "written to after" in on_bigquery.cannot_check(receipt)


def test_ids_of_no_job_and_of_other_jobs(on_bigquery, bigquery, receipt):
    bigquery.add_job("literal", "SELECT 750 AS total", Result([field("total", "INTEGER")], [[750]]))
    bigquery.add_job("load", SQL, Result())["configuration"] = {"load": {}}
    for job_id, reason in [
        ("invented", "no query job 'invented'"),
        ("load", "no query job 'load'"),
        ("literal", "did not run the sanctioned query"),
        (on_bigquery.run(year=2025)["job_id"], "the job had 2025"),
        (None, "no `job_id`"),
        ("../datasets/x", "can't be a `job_id`"),
        (f"bq://other/US/{receipt['job_id']}", "disagree"),
    ]:
        assert reason in on_bigquery.fails(receipt | {"job_id": job_id})
    assert "no query job" in on_bigquery.fails(receipt | {"location": "asia-east1"})


def test_a_job_in_another_project_needs_the_attesters_trust(on_bigquery):
    receipt = on_bigquery.run("--project=theirs", year=2026)
    assert "in the project 'theirs', not in 'billing'" in on_bigquery.fails(receipt)
    assert "no query job" in on_bigquery.fails(receipt | {"project": "billing"})
    on_bigquery.attest(receipt, "--project=theirs")


def test_what_keeps_an_honest_job_from_being_checked(on_bigquery, bigquery, receipt, job):
    for path, status, reason in [
        ("/jobs/.*", 403, "permission"),
        ("/queries/.*", 403, "permission"),
        (".*", 503, "unavailable"),
    ]:
        bigquery.fail(path, status)
        assert reason in on_bigquery.cannot_check(receipt)
        bigquery.mend()
    del bigquery.results[receipt["job_id"]]
    assert "expired" in on_bigquery.cannot_check(receipt)
    job["status"]["state"] = "RUNNING"
    assert "not finished" in on_bigquery.cannot_check(receipt)


def test_a_failed_run_prints_no_receipt(on_bigquery, bigquery):
    bigquery.result = Result(error="Division by zero")
    assert "Division by zero" in on_bigquery.refusal("--param=year=1")


@pytest.mark.parametrize("spelling", ["bq://billing/us/{}", "billing:US.{}", "{}"])
def test_the_upstream_samples_receipt(on_bigquery, receipt, job, spelling):
    theirs = {"job_id": spelling.format(receipt["job_id"]), "executed_sql": SQL, "result": ["750"]}
    assert "year=2026" in on_bigquery.attest(theirs, "--value=750")["reason"]
    assert 'it has "751"' in on_bigquery.fails(theirs | {"result": ["751"]})
    assert "run failed" in on_bigquery.fails(theirs | {"result": None, "error": {"reason": "x"}})


def test_a_job_from_before_the_last_edit(on_bigquery, receipt, job):
    theirs = {"job_id": receipt["job_id"], "result": [750]}
    on_bigquery.define(SQL, YEAR, generated={"by": "a/1", "at": "2026-03-01T11:59:00Z"})
    on_bigquery.attest(theirs)
    on_bigquery.define(SQL, YEAR, generated={"by": "a/1", "at": "2026-03-01T12:01:00Z"})
    assert "before the computation last changed" in on_bigquery.fails(theirs)


def test_every_kind_of_value_over_several_pages(on_bigquery, bigquery):
    on_bigquery.define("SELECT * FROM sales.everything")
    kinds = ["BIGNUMERIC", "FLOAT", "TIMESTAMP", "BYTES", "JSON"]
    fields = [field(kind.lower(), kind) for kind in kinds]
    fields.append(field("items", "RECORD", "REPEATED", fields=[field("day", "DATE")]))
    exact, moment = "12345678901234567890.000000000000000001", datetime(2026, 3, 1, tzinfo=UTC)
    row = [exact, "NaN", moment, "AP8=", '{"a": [1.5]}', [["2026-03-01"]]]
    bigquery.result = Result(fields, [row, *[[n, None, None, None, None, []] for n in range(4)]])
    receipt = on_bigquery.run()
    assert list(receipt["result"][0].values()) == [
        *(exact, "NaN", "2026-03-01T00:00:00Z", "AP8=", {"a": [1.5]}, [{"day": "2026-03-01"}])
    ]
    on_bigquery.attest(receipt)
    receipt["result"][4]["bignumeric"] = "3.000000000000000000000000000000001"
    assert "in row 5" in on_bigquery.fails(receipt)


def test_intervals_are_spelled_as_bigquery_spells_them(on_bigquery, bigquery):
    on_bigquery.define("SELECT * FROM sales.waits")
    spans = ["1-2 3 4:5:6.5", "-0-2 -3 -0:0:10", "0-0 0 0:0:0"]
    bigquery.result = Result([field("waits", "INTERVAL", "REPEATED")], [[spans]])
    receipt = on_bigquery.run()
    assert receipt["result"] == [{"waits": spans}]
    on_bigquery.attest(receipt)


@pytest.mark.parametrize(
    ("type_", "value"),
    [
        ("datetime", "0001-01-01T00:00:00"),
        ("timestamp", "0001-01-01T00:00:00Z"),
        ("time", "01:02:03.000004"),
        ("decimal", "0.0000000001"),
        ("float", 1e22),
        ("boolean", False),
        ("string", ""),
        ("string", None),
    ],
)
def test_a_parameter_comes_back_from_the_job_as_it_went(on_bigquery, bigquery, type_, value):
    on_bigquery.define("SELECT @p IS NULL AS none", [{"name": "p", "type": type_}])
    bigquery.result = Result([field("none", "BOOLEAN")], [[value is None]])
    receipt = on_bigquery.run(**({} if value is None else {"p": value}))
    assert receipt["parameters"] == {"p": value}
    if value is None:  # BigQuery's record leaves a null out
        (job,) = bigquery.jobs.values()
        del job["configuration"]["query"]["queryParameters"][0]["parameterValue"]
    on_bigquery.attest(receipt)


def test_an_honest_job_from_the_cache_with_its_defaults_spelled_out(
    on_bigquery, bigquery, receipt, job
):
    job["configuration"]["labels"] = {"okf_concept": "q"}
    job["configuration"]["query"] |= {
        "createDisposition": "CREATE_IF_NEEDED",
        "allowLargeResults": False,
        "useQueryCache": True,
        "defaultDataset": {},
        "createSession": False,
    }
    job["statistics"]["query"]["cacheHit"] = True
    bigquery.tables["billing._0f3a.anon7c1e"]["lastModifiedTime"] = str(NOON - 3_600_000)
    on_bigquery.attest(receipt)


def test_a_job_in_a_region_is_found_by_its_location(on_bigquery, bigquery):
    bigquery.location = "europe-west2"
    receipt = on_bigquery.run(year=2026)
    on_bigquery.attest(receipt)
    assert "gives its `location`" in on_bigquery.fails(receipt | {"location": None})
    assert "and the location 'us'" in on_bigquery.fails(receipt | {"location": "us"})


def test_the_location_can_be_given(on_bigquery):
    receipt = on_bigquery.run("--location=asia-east1", year=2026)
    assert receipt.pop("location") == "asia-east1"
    assert "--location" in on_bigquery.fails(receipt)
    on_bigquery.attest(receipt, "--location=asia-east1")
