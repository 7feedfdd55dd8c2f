"""`okf produce dbt`, on what real dbt wrote for `examples/bakery`."""

import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from tests.sites import Site

REPOSITORY = Path(__file__).parents[3]
PRODUCE = "produce dbt target --out kb"
SALES = "model.bakery.stg_sales"


@pytest.fixture(autouse=True)
def _target(_isolated):
    shutil.copytree(REPOSITORY / "examples/bakery/artifacts", "target")


@contextmanager
def editing(name):
    file = Path(f"target/{name}.json")
    data = json.loads(file.read_text())
    yield data
    file.write_text(json.dumps(data))


def set_status(test, status):
    with editing("run_results") as run:
        (result,) = (each for each in run["results"] if f".{test}." in each["unique_id"])
        result["status"] = status


def verdict(id_):
    return judge(load_bundle("kb"))[id_]


def files(root="kb"):
    return {path.relative_to(root): path.read_text() for path in Path(root).rglob("*.md")}


def test_each_resource_has_a_page_with_its_facts(okf):
    assert okf(PRODUCE) == "Pages in kb: 12 created.\n"
    pages = load_bundle("kb").concepts
    assert {each.type.removeprefix("dbt ") for each in pages.values()} == {
        *("Model", "Seed", "Snapshot", "Source", "Metric", "Exposure")
    }
    sales = pages["models/staging/stg_sales"]
    assert sales.description == "Sales, with plain names and a date."
    for text in (
        "| `sale_id` | `BIGINT` | | not null, unique |",
        "refers to [stg_customers](/models/staging/stg_customers.md)",
        "| `refunded` | It was given back",
        "from {{ source('till', 'sales') }}",
    ):
        assert text in sales.body
    assert pages["sources/till-sales"].title == "till.sales"
    assert "* Measure: `sum(takings)`" in pages["metrics/revenue"].body


def test_lineage_carries_the_warning_of_a_retired_version(okf):
    okf(PRODUCE)
    okf("build kb")
    concepts = Site(Path("site")).concepts
    old = concepts["models/marts/daily_takings_v1"]
    assert (old["status"], old["superseded_by"]) == ("deprecated", "models/marts/daily_takings_v2")
    assert (old["tags"], old["owners"]) == (["money"], ["Finance"])
    assert concepts["metrics/revenue"]["links"] == ["models/marts/daily_takings_v2"]
    assert "relies-on-deprecated" in verdict("exposures/monday_report").warnings
    assert "relies-on-deprecated" not in verdict("metrics/revenue").warnings


def test_a_deprecation_that_is_still_to_come_retires_nothing(okf):
    with editing("manifest") as manifest:
        manifest["nodes"]["model.bakery.daily_takings.v1"]["deprecation_date"] = (
            "2999-01-01T00:00:00"
        )
    okf(PRODUCE)
    assert load_bundle("kb").concepts["models/marts/daily_takings_v1"].status == "stable"


def test_tests_confirm_a_page_and_a_repeat_rewrites_nothing(okf):
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "machine-confirmed"
    assert verdict("models/marts/regulars").tier == "unverified"
    before = files()
    with editing("run_results") as run:
        run["metadata"]["generated_at"] = "2999-01-01T00:00:00Z"
    okf(PRODUCE)
    assert files() == before


@pytest.mark.parametrize("status", ["fail", "error", "warn"])
def test_a_failure_withdraws_that_and_is_shown(okf, status):
    okf(PRODUCE)
    set_status("unique_stg_sales_sale_id", status)
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "unverified"
    okf("build kb")
    banner = Site(Path("site")).page("models/staging/stg_sales/").text("[data-okf-banner]")
    assert "unique_stg_sales_sale_id" in banner
    set_status("unique_stg_sales_sale_id", "skipped")
    okf(PRODUCE)
    assert load_bundle("kb").concepts["models/staging/stg_sales"].meta.failed_tests
    set_status("unique_stg_sales_sale_id", "pass")
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "machine-confirmed"


def test_no_result_touches_a_review(okf):
    okf(PRODUCE)
    okf("verify kb models/staging/stg_sales --by human:steward")
    for status in ("fail", "pass"):
        set_status("unique_stg_sales_sale_id", status)
        okf(PRODUCE)
        assert verdict("models/staging/stg_sales").tier == "human-reviewed"


def test_a_skipped_test_confirms_nothing(okf):
    set_status("unique_stg_sales_sale_id", "skipped")
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "unverified"


def test_the_results_of_docs_generate_confirm_nothing(okf):
    shutil.copy("target/run_results_of_docs_generate.json", "target/run_results.json")
    assert "is from `dbt docs generate`, which tests no data" in okf(PRODUCE)
    assert {each.tier for each in judge(load_bundle("kb")).values()} == {"unverified"}


@pytest.mark.parametrize("created_at", [9e9, None], ids=["dbt 1", "dbt 2"])
def test_a_model_that_was_edited_after_its_tests_is_not_confirmed(okf, created_at):
    okf(PRODUCE)
    with editing("manifest") as manifest:
        manifest["metadata"]["invocation_id"] = "a later `dbt parse`"
        manifest["nodes"][SALES] |= {
            "raw_code": "select 1",
            "compiled_code": None,
            "created_at": created_at,
        }
    assert "changed after the tests ran" in okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "unverified"


def write_inputs(money="x / 100", rounded="round(x)", built_in="a", rate=1, other=1):
    """The model calls a macro of the project, which reads a var and calls one of a package."""
    macros = [
        ("bakery", "money", f"{money} * {{{{ var('rate') }}}}", ["macro.utils.rounded"]),
        ("utils", "rounded", rounded, ["macro.dbt.cast"]),
        ("dbt", "cast", built_in, []),
    ]
    with editing("manifest") as manifest:
        manifest["nodes"][SALES]["depends_on"]["macros"] = ["macro.bakery.money"]
        for package, name, sql, called in macros:
            id_ = f"macro.{package}.{name}"
            about = {"unique_id": id_, "name": name, "resource_type": "macro"}
            about |= {"package_name": package, "macro_sql": sql, "depends_on": {"macros": called}}
            manifest["macros"][id_] = about
    settings = f"name: bakery\nvars: {{rate: 0, other: {other}, bakery: {{rate: {rate}}}}}"
    Path("dbt_project.yml").write_text(settings)


@pytest.mark.parametrize(
    ("change", "outdates"),
    [
        ({"money": "x / 10"}, True),
        ({"rounded": "floor(x)"}, True),
        ({"rate": 10}, True),
        ({"built_in": "b"}, False),
        ({"other": 2}, False),
    ],
)
def test_a_review_covers_the_macros_and_variables_of_a_model(okf, change, outdates):
    write_inputs()
    okf(PRODUCE)
    okf("verify kb models --by human:lead")
    write_inputs(**change)
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").review_outdated == outdates
    assert verdict("models/staging/stg_customers").tier == "human-reviewed"


def test_a_macro_has_a_page_and_variables_last_without_the_projects_file(okf, kb):
    write_inputs()
    okf(PRODUCE)
    assert [file.name for file in Path("kb/macros").glob("[!i]*")] == ["money.md"]
    assert "x / 100" in kb.read("macros/money.md")
    before = files()
    for text in (
        "* [money](/macros/money.md), version",
        "* `utils.rounded`, version",
        "* `rate: 1`",
    ):
        assert text in kb.read("models/staging/stg_sales.md")
    Path("dbt_project.yml").write_text("vars: [")
    assert "dbt_project.yml: It can't be read" in okf(PRODUCE, status=1)
    Path("dbt_project.yml").unlink()
    okf(PRODUCE)
    assert files() == before


def test_a_review_covers_the_rows_of_a_seed(okf):
    okf(PRODUCE)
    okf("verify kb seeds --by human:lead")
    with editing("manifest") as manifest:
        manifest["nodes"]["seed.bakery.products"]["checksum"]["checksum"] = "0" * 64
    okf(PRODUCE)
    assert verdict("seeds/products").review_outdated


def test_the_statuses_of_dbt_2(okf):
    with editing("run_results") as run:
        next(each for each in run["results"] if each["unique_id"] == SALES)["status"] = "warn"
    with editing("sources") as freshness:
        for each in freshness["results"]:
            each["status"] = "Error"
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "machine-confirmed"
    assert load_bundle("kb").concepts["sources/till-sales"].meta.failed_tests == ("freshness",)


def test_a_page_has_the_limits_of_a_test_and_no_password(okf, kb):
    with editing("manifest") as manifest:
        nodes = manifest["nodes"]
        nodes[SALES]["raw_code"] += "\njoin dblink('host=db password=Quokka42', 'select 1')"
        test = next(each for id_, each in nodes.items() if ".unique_stg_sales_sale_id." in id_)
        test["config"] |= {"where": "sale_id > 7", "error_if": "> 10"}
    okf(PRODUCE)
    assert "not null, unique (where `sale_id > 7`; error if `> 10`)" in kb.read(
        "models/staging/stg_sales.md"
    )
    assert "host=db password=***'" in kb.read("models/staging/stg_sales.md")


def test_a_manifest_alone_will_do_and_loses_nothing(okf):
    okf(PRODUCE)
    before = files()
    for name in ("catalog", "run_results", "sources"):
        Path(f"target/{name}.json").unlink()
    okf(PRODUCE)
    assert files() == before
    with editing("manifest") as manifest:
        manifest["metadata"]["dbt_schema_version"] = "https://example.org/dbt/manifest/v20.json"
        manifest["nodes"][SALES]["new_in_a_later_dbt"] = [1]
    assert "12 created" in okf("produce dbt target/manifest.json --out other")


def test_a_removed_model_is_retired_and_notes_stay(okf, kb):
    okf(PRODUCE)
    kb.edit("models/staging/stg_sales.md", "# Schema", "Mine.\n\n# Schema")
    with editing("manifest") as manifest:
        del manifest["nodes"]["model.bakery.days"]
        manifest["nodes"][SALES]["description"] = "Clean sales.\n\n```\nleft open"
    okf(PRODUCE)
    pages = load_bundle("kb").concepts
    assert pages["models/marts/days"].status == "deprecated"
    assert pages["models/staging/stg_sales"].description == "Clean sales."
    assert "Mine.\n\n# Schema" in pages["models/staging/stg_sales"].body
    assert "\n```\nleft" not in pages["models/staging/stg_sales"].body


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "has no manifest.json"),
        ("{", "run `dbt parse` to write it again"),
        ("[]", "It can't be read"),
        ('{"metadata": {"dbt_schema_version": "x/manifest/v9.json"}}', "dbt 1.6 or later"),
        ('{"metadata": {"dbt_schema_version": "x/catalog/v1.json"}}', "another of dbt's files"),
    ],
)
def test_bad_input_is_explained(okf, text, message):
    Path("target/manifest.json").unlink()
    if text:
        Path("target/manifest.json").write_text(text)
    assert message in okf(PRODUCE, status=1)
    assert not Path("kb").exists()


def test_the_example_bundle_is_what_the_artifacts_give(okf):
    def timeless(root):
        pattern = r"at: \d{4}-[\d:TZ-]+|## \d{4}-\d\d-\d\d"
        return {path: re.sub(pattern, "", text) for path, text in files(root).items()}

    okf(PRODUCE)
    assert timeless("kb") == timeless(REPOSITORY / "bundles/bakery")
