"""`okf produce bigquery`, through the real client against a loopback server."""

import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from google.auth.exceptions import DefaultCredentialsError

from mkdocs_okf import check, load_bundle
from mkdocs_okf.cli import main
from producer.bigquery.shards import folded
from producer.bigquery.source import SAMPLE_BYTES
from tests.bigquery_server import Result, bigquery, error, field  # noqa: F401
from tests.loopback import dead_url
from tests.model_server import model_server  # noqa: F401
from tests.producer.tables.test_prose import URL, Author, fetch

PRODUCE = "produce bigquery acme.shop --out kb"
ID = field("id", "INTEGER", "REQUIRED")
RECENT = "SELECT * FROM `acme.shop.events_2026*` JOIN shop.orders USING (id), other.crm.people"


def reference(table, dataset="shop"):
    return {"projectId": "acme", "datasetId": dataset, "tableId": table}


def key(column, table):
    pair = {"referencingColumn": column, "referencedColumn": "id"}
    return {"referencedTable": table, "columnReferences": [pair]}


def add_shard(server, day, *more):
    server.add_table(
        f"acme.shop.events_202601{day}",
        [ID, *more],
        [[day, *[None] * len(more)]],
        description=f"Events of 2026-01-{day}.",
        labels={"day": f"202601{day}", "team": "web"},
        expirationTime=f"17000000000{day}",
        tableConstraints={"foreignKeys": [key("id", reference(f"users_202601{day}", "crm"))]},
    )


@pytest.fixture
def server(bigquery, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    bigquery.location = "europe-west1"
    bigquery.add_dataset("acme.shop", description="The web shop.", labels={"env": "prod"})
    bigquery.add_table("acme.shop.customers", [ID], [[101], [102], [103], [104]])
    items = field("items", "RECORD", "REPEATED", fields=[field("sku", description="Stock unit.")])
    bigquery.add_table(
        "acme.shop.orders",
        [ID, field("customer_id", "INTEGER"), items],
        labels={"team": "sales", "pii": ""},
        tableConstraints={
            "primaryKey": {"columns": ["id"]},
            "foreignKeys": [key("customer_id", reference("customers"))],
        },
    )
    bigquery.add_table("acme.shop.recent", [ID], type="VIEW", view={"query": RECENT})
    add_shard(bigquery, 10)
    return bigquery


def okf(words, *more, status=0):
    result = CliRunner().invoke(main, [*words.split(), *more], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def files():
    return {path.as_posix(): path.read_text("utf-8") for path in Path("kb").rglob("*.md")}


def page(title):
    (found,) = (t for t in files().values() if f"\ntitle: {title}\n" in t.replace('"', ""))
    return found


def test_a_dataset_becomes_a_bundle_without_findings_or_queries(server):
    okf(PRODUCE, "--endpoint", server.url)
    expected = {
        "shop": ["BigQuery Dataset", "The web shop.", "env:prod", "Location: europe-west1"],
        "orders": [
            "resource: https://bigquery.googleapis.com/v2/projects/acme/datasets/shop/tables/orders",
            "team:sales",
            "`acme.shop.orders`",
            "| `id` | `INTEGER`, primary key |",
            "| `items` | `RECORD`, repeated |",
            "| `items.sku` | `STRING` | Stock unit. |",
            "customers.md) on `orders.customer_id = customers.id`",
        ],
        "recent": ["BigQuery View", RECENT, "/tables/orders.md", "/tables/events", "crm.people"],
        "events_*": ["`acme.shop.events_*`", "Events of YYYY-MM-DD.", "team:web", "users_*"],
    }
    missing = [part for name, parts in expected.items() for part in parts if part not in page(name)]
    assert missing == []
    assert "no findings" in okf("check kb").lower()
    assert sum(request.path.endswith("/tables") for request in server.requests) == 2
    assert not server.jobs


@pytest.mark.parametrize(
    ("resource", "parts"),
    [
        (
            {
                "timePartitioning": {"type": "HOUR", "field": "at", "expirationMs": "7776000000"},
                "requirePartitionFilter": True,
                "clustering": {"fields": ["b", "a"]},
            },
            ["by: at, by hour", "kept for: 90 days", "filter: required", "Clustered by: b, a"],
        ),
        ({"timePartitioning": {"type": "DAY"}}, ["by: ingestion time"]),
        (
            {"rangePartitioning": {"field": "n", "range": {"start": 0, "end": 9, "interval": "3"}}},
            ["by: n, from 0 to 9 in steps of 3"],
        ),
        (
            {"type": "MATERIALIZED_VIEW", "materializedView": {"query": "SELECT 1 FROM shop.t"}},
            ["BigQuery Materialized View", "SELECT 1 FROM shop.t", "resource: /tables/t.md"],
        ),
        (
            {"type": "VIEW", "view": {"query": "SELECT 1 FROM [a:b.c]", "useLegacySql": True}},
            ["legacy SQL", "FROM [a:b.c]"],
        ),
        (
            {
                "type": "EXTERNAL",
                "schema": None,
                "externalDataConfiguration": {"sourceFormat": "CSV", "sourceUris": ["gs://b/f"]},
            },
            ["BigQuery External Table", "Format: CSV", "gs://b/f"],
        ),
        (
            {"type": "SNAPSHOT", "snapshotDefinition": {"baseTableReference": reference("a")}},
            ["BigQuery Table Snapshot", "Snapshot of: acme.shop.a"],
        ),
        (
            {
                "fields": [
                    field("a", maxLength="8"),
                    field("b", "NUMERIC", precision="9", scale="0"),
                    field("c", "RANGE", rangeElementType={"type": "DATE"}),
                ]
            },
            ["STRING(8)", "NUMERIC(9, 0)", "RANGE<DATE>"],
        ),
    ],
)
def test_the_facts_of_a_table(server, resource, parts):
    server.add_table("acme.shop.t", **resource)
    okf(PRODUCE, "--table", "t")
    assert [part for part in parts if part not in page("t")] == []


def test_loads_and_shards_that_come_and_go_change_nothing(server):
    query = {"query": "SELECT id FROM shop.events_20260110"}
    server.add_table("acme.shop.first_day", [ID], type="VIEW", view=query)
    okf(PRODUCE)
    before = files()
    server.tables["acme.shop.orders"] |= {"numRows": "9", "lastModifiedTime": "1", "etag": "x"}
    add_shard(server, 11)
    okf(PRODUCE)
    assert files() == before
    del server.tables["acme.shop.events_20260110"]
    okf(PRODUCE)
    assert files() == before
    add_shard(server, 12, field("browser"))
    okf(PRODUCE)
    assert "`browser`" in page("events_*")


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ("e_20260102 e_20251231 e", {"e_*": "e_20260102", "e": "e"}),
        ("e20260101 e_live_20260101", {"e*": "e20260101", "e_live_*": "e_live_20260101"}),
        ("e_20260230 e_12345678 e_120260101 20260101 e_2026", None),
        ("view_20260101", None),
    ],
)
def test_which_tables_are_shards(ids, expected):
    types = {id_: "VIEW" if id_.startswith("view") else "TABLE" for id_ in ids.split()}
    assert folded(types) == (expected or {id_: id_ for id_ in types})


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(403, "Access Denied"), "Access Denied"),
        (500, "It went wrong"),
        ((200, {"tableReference": reference("orders"), "clustering": 7}), "`clustering`"),
    ],
)
def test_a_failing_table_stops_nothing_else(server, answer, words):
    okf(PRODUCE)
    orders = page("orders")
    del server.tables["acme.shop.customers"]
    server.add_table("acme.shop.returns 返品", [ID])
    server.fail("/tables/orders", answer)
    assert words in okf(PRODUCE, status=1)
    assert page("orders") == orders
    assert page("returns 返品")
    assert "status: deprecated" in page("customers")


@pytest.mark.parametrize(
    ("path", "answer", "after", "words"),
    [
        ("/tables", 500, 1, "It went wrong"),
        ("/tables", 403, 1, "Ask for that permission"),
        ("/tables/.*", 429, 0, "is limiting requests"),
        ("/shop", 404, 0, "Check the name"),
    ],
)
def test_a_failing_service_changes_nothing(server, path, answer, after, words):
    okf(PRODUCE)
    before = files()
    server.fail(path, answer, after=after)
    (line,) = okf(PRODUCE, status=1).splitlines()
    assert words in line
    assert files() == before


def test_a_passing_rate_limit_is_waited_out(server):
    server.fail("/tables/orders", 429, times=3)
    okf(PRODUCE)
    assert page("orders")


def test_no_service_credentials_or_extra_leaves_no_bundle(server, monkeypatch):
    def no_credentials(**_):
        raise DefaultCredentialsError("not found")

    with dead_url() as url:
        assert f"{url} gives no answer" in okf(PRODUCE, "--endpoint", url, status=1)
    monkeypatch.setattr("google.auth.default", no_credentials)
    monkeypatch.delenv("BIGQUERY_EMULATOR_HOST")
    assert "gcloud auth application-default login" in okf(PRODUCE, status=1)
    monkeypatch.setitem(sys.modules, "google.cloud.bigquery", None)
    for name in ("mkdocs_okf.cli.commands.produce.bigquery", "producer.bigquery.source"):
        monkeypatch.delitem(sys.modules, name)
    assert "pip install google-cloud-bigquery" in okf(PRODUCE, status=1)
    assert not Path("kb").exists()


@pytest.mark.parametrize(
    "arguments",
    ["shop", "acme.shop.orders", "acme.a/b", "acme.shop --billing-project=", "a.b --endpoint="],
)
def test_wrong_usage(server, arguments):
    assert len(okf(f"produce bigquery --out kb {arguments}", status=2).splitlines()) == 1
    assert not server.requests


@pytest.mark.parametrize("name", ["acme:x", "example.com:acme.x"])
def test_other_spellings_of_a_dataset(server, name):
    server.add_table(f"{name[:-2]}.x.t", [ID])
    okf(f"produce bigquery {name} --out kb")
    assert f"`{name[:-2]}.x.t`" in page("t")


@pytest.mark.parametrize(
    ("table", "bytes_read", "seen", "unseen"),
    [
        ("customers", 0, ["103"], ["104"]),
        ("events_*", 0, ['"11"'], ['"10"']),
        ("recent", SAMPLE_BYTES, ["777"], []),
        ("recent", SAMPLE_BYTES + 1, [], ["777"]),
    ],
)
def test_samples(server, model_server, table, bytes_read, seen, unseen):  # noqa: F811
    add_shard(server, 11)
    server.result = Result([ID], [[777]], bytes_read=bytes_read)
    model_server.default = {"description": "Rows.", "overview": "", "columns": [], "examples": []}
    options = ("--table", table, "--sample-rows", "3", "--billing-project", "payer")
    output = okf(PRODUCE, *options, *model_server.options)
    material = model_server.questions[0].material
    assert [value for value in seen + unseen if value in material] == seen
    assert ("Nothing was billed" in output) == (bytes_read > SAMPLE_BYTES)
    places = [
        (j["jobReference"]["projectId"], j["jobReference"]["location"])
        for j in server.jobs.values()
    ]
    assert places == ([("payer", "europe-west1")] if table == "recent" else [])


def test_a_model_may_join_shards_and_unnest_records(server, model_server):  # noqa: F811
    fetch(sentence := "Both events and orders are keyed by id.")
    cited = {"description": "By id.", "source": URL, "quote": sentence}
    join = {
        "table": "events_*",
        "columns": ["id"],
        "other_table": "orders",
        "other_columns": ["id"],
    }
    query = "SELECT count(item.sku) FROM `acme.shop.orders`, UNNEST(items) AS item"
    Author(model_server).changes = {
        "page": {"metrics": [cited | {"name": "Items", "sql": query}], "joins": [cited | join]},
        **{name: {"examples": []} for name in ("customers", "orders", "recent", "events_*")},
    }
    assert "Left out" not in okf(PRODUCE, *model_server.options)
    assert query in page("Items")
    assert (
        "FROM `acme.shop.events_*` AS events\n"
        "JOIN `acme.shop.orders` AS orders ON events.id = orders.id\n"
    ) in page("events_* to orders by id")
    before = files()
    assert okf(PRODUCE, *model_server.options) == "Pages in kb: 5 unchanged.\n"
    assert files() == before
    assert list(check(load_bundle("kb"))) == []
