"""`okf produce dbt`, on what real dbt wrote for `examples/bakery`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from tests.producer.dbt.bakery import (
    PRODUCE,
    REPOSITORY,
    SALES,
    edit_sql,
    editing,
    files,
    set_status,
    verdict,
)
from tests.sites import Site

pytestmark = pytest.mark.usefixtures("target")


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


def test_tests_alone_confirm_only_code_that_a_build_was_seen_for(okf):
    def only_tests():
        with editing("run_results") as run:
            run["args"]["which"] = "test"
            run["results"] = [e for e in run["results"] if e["unique_id"].startswith("test.")]

    set_status("unique_stg_sales_sale_id", "fail")
    okf(PRODUCE)
    only_tests()
    set_status("unique_stg_sales_sale_id", "pass")
    assert "Run `dbt build`" not in okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "machine-confirmed"
    edit_sql(SALES, "quantity", "null as quantity")
    for _ in range(2):
        assert "not known to be built from the present code" in okf(PRODUCE)
        assert verdict("models/staging/stg_sales").tier == "unverified"


def test_a_variable_that_was_edited_after_the_build_is_not_confirmed_by_it(okf):
    write_inputs()
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "machine-confirmed"
    write_inputs(rate=10)
    with editing("run_results") as run:
        run["metadata"]["generated_at"] = "2020-01-01T00:00:00Z"
    okf(PRODUCE)
    assert verdict("models/staging/stg_sales").tier == "unverified"


def test_a_variable_from_the_command_line_counts(okf, kb):
    write_inputs()
    with editing("run_results") as run:
        run["args"]["vars"] = {"rate": 10}
    okf(PRODUCE)
    assert "* `rate: 10`" in kb.read("models/staging/stg_sales.md")


def test_a_catalog_from_before_the_build_is_not_used(okf, kb):
    okf(PRODUCE)
    old = Path("target/catalog.json").read_text()
    edit_sql(SALES, "as sold_on", "as day")
    Path("target/catalog.json").write_text(old)
    with editing("catalog") as catalog:
        catalog["metadata"]["generated_at"] = "2020-01-01T00:00:00Z"
    assert "catalog.json is from before the build" in okf(PRODUCE)
    assert "| `sold_on` |" not in kb.read("models/staging/stg_sales.md")
    assert "| `sale_id` | `BIGINT` |" in kb.read("models/staging/stg_sales.md")


def move_to_schema(schema, names=("manifest", "catalog", "run_results")):
    for file in (Path(f"target/{name}.json") for name in names):
        file.write_text(re.sub(r'(?<=")main(?=\\?")', schema, file.read_text()))


def test_another_target_rewrites_no_page_unless_it_is_meant_to(okf, kb):
    def built_for(target):
        with editing("run_results") as run:
            run["args"]["target"] = target

    okf(PRODUCE)
    before = files()
    built_for("prod")
    okf(PRODUCE)
    built_for("dev")
    assert "target is 'dev', and the pages are of 'default'" in okf(PRODUCE, status=1)
    built_for(None)
    move_to_schema("sandbox")
    assert "puts 8 of the 8 tables elsewhere" in okf(PRODUCE, status=1)
    assert files() == before
    okf(PRODUCE, "--switch-target")
    assert "sandbox" in kb.read("models/staging/stg_sales.md")
    okf(PRODUCE)


def test_the_results_and_the_catalog_of_another_target_are_not_used(okf):
    move_to_schema("sandbox", ("catalog", "run_results"))
    said = okf(PRODUCE)
    assert "run_results.json is from another target" in said
    assert "catalog.json is from before the build, or from another target" in said
    assert verdict("models/staging/stg_sales").tier == "unverified"


def test_failing_since_is_the_first_failure_and_is_on_the_home_page(okf, kb):
    set_status("not_null_stg_customers_postcode", "pass")
    set_status("unique_stg_sales_sale_id", "fail")
    for day in ("2026-03-04", "2026-03-05"):
        with editing("run_results") as run:
            run["metadata"]["generated_at"] = f"{day}T02:00:00Z"
        okf(PRODUCE)
    okf("build kb")
    site = Site(Path("site"))
    assert "failing since 4 Mar 2026" in site.page("models/staging/stg_sales/").text(
        "[data-okf-banner]"
    )
    assert site.page("").text(".okf-summary__failing") == (
        "1 page is failing. 4 more rely on something failing. stg_sales, since 4 Mar 2026"
    )
    assert "failing since 2026-03-04" in okf("review kb")
    set_status("unique_stg_sales_sale_id", "pass")
    okf(PRODUCE)
    assert "x-okf-fail" not in kb.read("models/staging/stg_sales.md")


def test_a_model_without_a_page_fails_and_changes_those_below_it(okf, kb):
    with editing("manifest") as manifest:
        manifest["nodes"][SALES]["docs"]["show"] = False
    okf(PRODUCE)
    okf("verify kb models --by human:lead")
    assert "[till.sales.quantity]" in okf("show kb models/marts/daily_takings_v2#column-lineage")
    for status, is_failing in (("fail", True), ("skipped", True), ("pass", False)):
        set_status("unique_stg_sales_sale_id", status)
        okf(PRODUCE)
        assert ("failing" in verdict("models/marts/regulars").warnings) == is_failing
        assert ("relies-on-failing" in verdict("metrics/revenue").warnings) == is_failing
        assert "unique_stg_sales" not in kb.read("models/marts/regulars.md")
    assert not verdict("models/marts/regulars").review_outdated
    edit_sql(SALES, "quantity", "quantity * 10 as quantity")
    okf(PRODUCE)
    assert verdict("models/marts/regulars").review_outdated


def rename(old, new):
    for file in Path("target").glob("*.json"):
        file.write_text(re.sub(rf"(?<![a-z]){old}(?![a-z])", new, file.read_text()))


@pytest.mark.parametrize(
    ("old", "new"), [("models/staging/stg_sales", "sold"), ("seeds/products", "goods")]
)
def test_notes_follow_a_rename(okf, kb, old, new):
    okf(PRODUCE)
    kb.edit(f"{old}.md", "# Schema", "Mine.\n\n# Schema")
    folder, _, name = old.rpartition("/")
    rename(name, new)
    assert "Kept a person" not in okf(PRODUCE)
    assert "Mine." in kb.read(f"{folder}/{new}.md")
    assert not Path(f"kb/{old}.md").exists()
    assert f"/{folder}/{new}.md" in kb.read("models/marts/daily_takings_v2.md")
    before = files()
    okf(PRODUCE)
    assert files() == before


def test_a_rename_with_other_sql_is_suggested_and_the_advice_works(okf, kb):
    okf(PRODUCE)
    kb.edit("models/marts/regulars.md", "# Schema", "Mine.\n\n# Schema")
    edit_sql("model.bakery.regulars", "count(*)", "count(1)")
    rename("regulars", "visitors")
    move = "move kb models/marts/regulars models/marts/visitors"
    assert f"`okf {move}`" in okf(PRODUCE)
    Path("kb/models/marts/visitors.md").unlink()
    okf(move)
    okf(PRODUCE)
    page = load_bundle("kb").concepts["models/marts/visitors"]
    assert (page.title, page.status, "Mine." in page.body) == ("visitors", "stable", True)


def test_a_bundle_without_folders_keeps_its_paths_and_reviews(okf):
    with editing("manifest") as manifest:
        nested = json.dumps(manifest)
        for node in manifest["nodes"].values():
            node["path"] = Path(node["path"]).name
    okf(PRODUCE)
    okf("verify kb models --by human:lead")
    Path("target/manifest.json").write_text(nested)
    with editing("manifest") as manifest:
        more = {"unique_id": "model.bakery.new", "name": "new", "raw_code": "select 1"}
        manifest["nodes"]["model.bakery.new"] = manifest["nodes"]["model.bakery.days"] | more
    okf(PRODUCE)
    assert verdict("models/stg_sales").tier == "human-reviewed"
    assert {file.parent for file in Path("kb/models").rglob("*.md")} == {Path("kb/models")}


def test_tags_and_meta_of_columns_are_shown_and_personal_data_is_found(okf, kb):
    with editing("manifest") as manifest:
        columns = manifest["nodes"][SALES]["columns"]
        columns["sale_id"]["meta"] = {"contains_pii": False, "unit": "receipt"}
        columns["state"]["tags"] = ["non-pii"]
    okf(PRODUCE)
    assert '* `postcode`: **personal data (PII)**; tagged `pii`; `kept_for: "2 years"`' in kb.read(
        "models/staging/stg_customers.md"
    )
    assert '* `sale_id`: `contains_pii: false`; `unit: "receipt"`' in kb.read(
        "models/staging/stg_sales.md"
    )
    found = json.loads(okf("search kb pii --tag pii --format json"))["results"]
    assert [each["id"] for each in found] == ["models/staging/stg_customers"]


def test_the_fields_of_a_struct_are_columns(okf, kb):
    with editing("catalog") as catalog:
        columns = catalog["nodes"][SALES]["columns"]
        columns["product"]["type"] = "STRUCT(kind VARCHAR, sizes STRUCT(grams INTEGER)[])"
        columns["state"]["type"] = "JSON"
    with editing("manifest") as manifest:
        names = ("product.kind", "product.gone", "state.since")
        manifest["nodes"][SALES]["columns"] |= {name: {"name": name} for name in names}
    okf(PRODUCE)
    for row in (
        "| `product.kind` | `TEXT` |",
        "| `product.sizes.grams` | `INT` |",
        "| `product.gone` | *Not in the warehouse.* |",
        "| `state.since` | |",
    ):
        assert row in kb.read("models/staging/stg_sales.md")
