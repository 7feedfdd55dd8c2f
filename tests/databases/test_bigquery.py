"""The real BigQuery client, against a loopback server."""

import sys
from decimal import Decimal

import pytest
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import DefaultCredentialsError, RefreshError
from google.cloud.bigquery import DatasetReference, ScalarQueryParameter

from mkdocs_okf.databases.bigquery import open_bigquery
from mkdocs_okf.databases.bigquery_faults import explained
from mkdocs_okf.databases.errors import NotFoundError, UnreachableError, WarehouseError
from tests.bigquery_server import Result, bigquery, error, field  # noqa: F401
from tests.loopback import DROP, HANG, dead_url

SHOP = DatasetReference("acme", "shop")
LIMITS = {"max_bytes": 1000, "seconds": 60}


@pytest.fixture
def server(bigquery):  # noqa: F811
    for name in "abcde":
        bigquery.add_table(f"acme.shop.{name}", [field("id", "INTEGER")], [[1], [2], [3], [4]])
    return bigquery


@pytest.fixture
def client(server):
    with open_bigquery(None) as opened:
        yield opened


def test_tables_and_rows_come_from_every_page_without_credentials(server, client):
    assert client.table_types(SHOP) == dict.fromkeys("abcde", "TABLE")
    assert len(server.requests) == 3
    assert [row["id"] for row in client.first_rows(client.table(SHOP.table("a")), 3)] == [1, 2, 3]
    assert not any("authorization" in request.headers for request in server.requests)


def test_a_page_that_fails_for_a_while_is_asked_for_again(server, client):
    server.fail("/tables", 429, after=1, times=2)
    server.fail("/tables", DROP, after=1, times=1)
    assert client.table_types(SHOP) == dict.fromkeys("abcde", "TABLE")


def test_a_full_page_without_the_rest_is_no_listing(server, client, monkeypatch):
    monkeypatch.setattr("mkdocs_okf.databases.bigquery._PAGE", 1)
    server.fail("/tables", (200, {"tables": [server.tables["acme.shop.a"]], "totalItems": 5}))
    with pytest.raises(WarehouseError, match="lists only the first"):
        client.table_types(SHOP)


def test_a_listing_that_goes_round_in_circles_ends(server, client):
    server.fail("/tables", (200, {"nextPageToken": "again"}))
    with pytest.raises(WarehouseError, match="repeats a page"):
        client.table_types(SHOP)


@pytest.mark.parametrize(
    ("answer", "kind", "words", "attempts"),
    [
        (429, UnreachableError, "is limiting requests: It went wrong. Try again later.", 5),
        (error(403, reason="rateLimitExceeded"), UnreachableError, "is limiting requests", 5),
        (error(403, reason="quotaExceeded"), UnreachableError, "is limiting requests", 1),
        (503, UnreachableError, "is unavailable", 5),
        ((502, b"<html>\nBad gateway"), UnreachableError, "is unavailable: HTTP 502.", 5),
        (DROP, UnreachableError, "gives no answer; check the endpoint", 5),
        (HANG, UnreachableError, "gives no answer", None),
        (401, UnreachableError, "asks for credentials", 1),
        (500, WarehouseError, "says: It went wrong.", 5),
        (error(403, "Access\nDenied"), WarehouseError, "Access Denied. Ask for that permission", 1),
        (404, NotFoundError, "Check the name", 1),
        ((200, b"<html>"), WarehouseError, "can't be read", 1),
        ((200, {}), WarehouseError, "can't be read", 1),
        ((400, {"error": "no"}), WarehouseError, "can't be read", 1),
    ],
)
def test_a_fault_gets_one_line(server, client, monkeypatch, answer, kind, words, attempts):
    if answer == HANG:
        monkeypatch.setattr("mkdocs_okf.databases.bigquery.REQUEST_SECONDS", 0.01)
    server.fail("/tables/a", answer)
    with pytest.raises(WarehouseError) as raised:
        client.table(SHOP.table("a"))
    assert type(raised.value) is kind
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)
    assert attempts in (None, len(server.requests))


def test_an_endpoint_wins_over_the_environment_and_needs_no_scheme(server):
    with (
        dead_url() as url,
        open_bigquery("acme", url.removeprefix("http://")) as client,
        pytest.raises(UnreachableError, match=f"at {url} gives no answer"),
    ):
        client.dataset(SHOP)


@pytest.mark.parametrize(
    "endpoint",
    ["", "ftp://127.0.0.1", "http://", "http://[", "127.0.0.1:x", "http://a:pw@127.0.0.1"],
)
def test_an_endpoint_must_be_a_plain_url(server, endpoint):
    with pytest.raises(UnreachableError, match="not a URL"), open_bigquery("acme", endpoint):
        pass


def test_missing_credentials_project_and_extra(server, monkeypatch):
    def message():
        with pytest.raises(UnreachableError) as raised, open_bigquery(None):
            pass
        return str(raised.value)

    def no_credentials(**_):
        raise DefaultCredentialsError("not found")

    monkeypatch.delenv("BIGQUERY_EMULATOR_HOST")
    monkeypatch.setattr("google.auth.default", no_credentials)
    assert "gcloud auth application-default login" in message()
    monkeypatch.setattr("google.auth.default", lambda **_: (AnonymousCredentials(), None))
    assert "set GOOGLE_CLOUD_PROJECT" in message()
    monkeypatch.setitem(sys.modules, "google.cloud.bigquery", None)
    assert "pip install google-cloud-bigquery" in message()


def test_expired_credentials_are_explained_without_their_details():
    found = explained(RefreshError("invalid_grant", {"token": "secret"}), None)
    assert isinstance(found, UnreachableError)
    assert "refused the credentials" in str(found)
    assert "secret" not in str(found)


def test_a_query_is_capped_and_can_be_read_again_by_its_id(server, client):
    server.result = Result([field("total", "NUMERIC")], [["0.10"], ["2"], ["3"]])
    year = ScalarQueryParameter("year", "INT64", 2026)
    started = client.start("SELECT @year", [year], location="asia-east1", **LIMITS)
    job = client.job(started.job_id, project="billing", location="asia-east1")
    assert (job.query, job.query_parameters) == ("SELECT @year", [year])
    assert (job.maximum_bytes_billed, int(job.configuration.job_timeout_ms)) == (1000, 60_000)
    assert [row["total"] for row in client.rows(job, seconds=60)] == [Decimal("0.10"), 2, 3]
    assert len(client.rows(started, seconds=60, most=1)) == 1
    del server.results[job.job_id]
    with pytest.raises(NotFoundError):
        client.rows(client.job(job.job_id, location="asia-east1"), seconds=60)


@pytest.mark.parametrize("location", ["US", "europe-west2"])
def test_a_query_whose_reply_was_lost_runs_once(server, client, location):
    server.location = location

    def lose_the_reply(request):
        reply = answer(request)
        return DROP if len(server.requests) == 1 else reply

    answer, server.answer = server.answer, lose_the_reply
    job = client.start("SELECT 1", **LIMITS)
    assert (list(server.jobs), job.location) == ([job.job_id], location)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (Result(error="Unrecognized name: x"), "says: Unrecognized name: x.$"),
        (Result(bytes_read=1001), "limit for bytes billed: 1000. Nothing was billed."),
        (Result(is_running=True), "did not finish within 0.2 s"),
    ],
)
def test_a_query_that_fails(server, client, result, words):
    server.result = result
    job = client.start("SELECT x", **LIMITS)
    with pytest.raises(WarehouseError, match=words):
        client.rows(job, seconds=0.2)


@pytest.mark.parametrize(
    ("job_id", "project", "requests"),
    [("invented", None, 1), ("real", "other", 1), ("../jobs/real", None, 0), ("real", "a/b", 0)],
)
def test_a_job_that_does_not_exist(server, client, job_id, project, requests):
    server.add_job("real", "SELECT 1", Result())
    with pytest.raises(NotFoundError):
        client.job(job_id, project=project)
    assert len(server.requests) == requests
