"""Column lineage on pages, and what a changed or dropped column does to those that use it."""

from pathlib import Path

import duckdb
import pytest

from mkdocs_okf import judge, load_bundle
from tests.computations.desk import computation
from tests.producer.dbt.bakery import PRODUCE, SALES, edit_sql, editing, set_status, target, verdict
from tests.sites import Site, concept

__all__ = ["target"]

PAY = """CREATE TABLE pay (id INT, discount INT, fee INT, note TEXT);
CREATE TABLE offers (id INT, rate INT);
CREATE VIEW net (id, amount) AS SELECT id, fee - rate FROM pay JOIN offers USING (id)"""


@pytest.fixture
def pay(okf, kb):
    def change(script):
        with duckdb.connect("w.duckdb") as database:
            database.execute(script)
        return okf("produce sql w.duckdb --out kb")

    change(PAY)
    return change


def rows(path):
    page = Site(Path("site")).page(path)
    return page.texts("[data-okf-columns] tr")


def test_a_page_says_where_each_column_comes_from_and_what_uses_it(okf, kb, pay):
    kb.write(
        {
            "sum.md": computation("SELECT sum(amount) FROM net", "duckdb", title="Sum"),
            "takings.md": concept(type="Metric", title="Takings", sources=["/sum.md"]),
            "notes.md": concept("```sql\nSELECT count(note) FROM pay\n```", type="Metric"),
        }
    )
    okf("build kb")
    assert rows("tables/net/") == [
        "Column Comes from Used by Reaches",
        "id offers.id pay.id",
        "amount offers.rate pay.fee Sum Sum Takings",
        "Filters and joins offers.id pay.id",
    ]
    assert rows("tables/pay/")[1:] == [
        "id net.id net (filter or join) Sum Takings",
        "discount",
        "fee net.amount Sum Takings",
        "note notes notes",
    ]
    assert "[net.amount](" in Path("site/tables/pay.md").read_text()


def test_lineage_names_no_hidden_page(okf, kb, pay):
    kb.edit("tables/offers.md", "\ntitle:", "\npublish: false\ntitle:")
    kb.write({"Quokka.md": computation("SELECT sum(amount) FROM net", "duckdb", publish=False)})
    said = okf("show kb tables/net#column-lineage")
    assert "| `amount` | [pay.fee](/tables/pay.md), A table that has no page here |" in said
    assert ("offers" in said, "Quokka" in said) == (False, False)


def test_a_new_user_of_a_column_outdates_no_review(okf, pay):
    okf("verify kb tables --by human:lead")
    pay("CREATE VIEW more AS SELECT fee FROM pay")
    assert verdict("tables/pay").tier == "human-reviewed"
    assert "[more.fee]" in okf("show kb tables/pay#column-lineage")


@pytest.mark.parametrize(
    ("sql", "fails"),
    [
        ("SELECT sum(discount) FROM pay", True),
        ("SELECT count(*) FROM main.PAY p WHERE p.Discount > 0", True),
        ("WITH t AS (SELECT * FROM pay) SELECT discount FROM t", True),
        ("SELECT * FROM pay", False),
        ("SELECT fee AS discount FROM pay ORDER BY discount LIMIT 1 -- discount", False),
        ("SELECT discount FROM other.pay", False),
        ("SELECT discount FROM elsewhere", False),
    ],
)
def test_a_computation_fails_while_a_column_that_it_uses_is_gone(okf, kb, pay, sql, fails):
    kb.write({"sum.md": computation(sql, "duckdb"), "m.md": concept(sources=["/sum.md"])})
    said = pay("ALTER TABLE pay DROP discount")
    assert ("tables/pay.md: 'discount' was dropped. That reaches sum.md." in said) == fails
    assert ("failing" in verdict("sum").warnings) == fails
    assert ("relies-on-failing" in verdict("m").warnings) == fails
    assert ("It uses the column 'discount'" in okf("check kb --verbose")) == fails
    assert ("no longer have: discount" in okf("show kb sum")) == fails
    pay("ALTER TABLE pay ADD discount INT")
    assert verdict("sum").warnings == ()


def test_a_mended_computation_stops_failing_at_once(okf, kb, pay):
    kb.write({"sum.md": computation("SELECT sum(discount) FROM pay", "duckdb")})
    pay("ALTER TABLE pay DROP discount")
    said = okf("run kb sum --db w.duckdb", status=1)
    assert "Failing (its table no longer has 'discount'; failing since 20" in said
    kb.edit("sum.md", "discount", "fee")
    assert verdict("sum").warnings == ()


def test_a_changed_type_names_what_it_reaches(kb, pay):
    kb.write({"sum.md": computation("SELECT sum(amount) FROM net", "duckdb")})
    said = pay("ALTER TABLE pay ALTER fee TYPE DOUBLE")
    assert "tables/pay.md: 'fee' has another type. That reaches sum.md." in said


def test_a_damaged_record_is_written_again(okf, kb, pay):
    kb.edit("tables/net.md", "  from: [", "  lost: [1]\n  from: [{a: b}, x, x - 9:y, ")
    assert "| `x` | Can't be worked out |" in okf("show kb tables/net#column-lineage")
    pay("SELECT 1")
    assert "`x`" not in okf("show kb tables/net#column-lineage")


@pytest.mark.usefixtures("target")
class TestDbt:
    def test_a_changed_column_names_the_metric_that_it_reaches(self, okf):
        okf(PRODUCE)
        edit_sql(SALES, "quantity,", "quantity * 10 as quantity,")
        said = okf(PRODUCE)
        assert "'quantity' is worked out differently. That reaches metrics/revenue.md." in said
        assert said.count("That reaches") == 1

    def test_a_metric_fails_when_its_column_is_gone(self, okf):
        okf(PRODUCE)
        edit_sql("model.bakery.daily_takings.v2", "as takings", "as total")
        assert "'takings' was dropped. That reaches metrics/revenue.md." in okf(PRODUCE)
        assert verdict("metrics/revenue").lost_columns == ("takings",)

    def test_a_value_that_differs_with_each_build_changes_no_file(self, okf, kb):
        texts = []
        for value in ("one", "two"):
            with editing("manifest") as manifest:
                manifest["nodes"][SALES]["compiled_code"] = f"select '{value}' as sale_id"
            okf(PRODUCE)
            texts.append(kb.read("models/staging/stg_sales.md"))
        assert texts[0] == texts[1]

    def test_a_model_that_cant_be_read_says_so_and_may_use_any_column(self, okf):
        with editing("manifest") as manifest:
            manifest["nodes"]["model.bakery.daily_takings.v2"]["language"] = "python"
        okf(PRODUCE)
        said = okf("show kb models/marts/daily_takings_v2#column-lineage")
        assert "| `takings` | Can't be worked out |" in said
        said = okf("show kb models/staging/stg_sales#column-lineage")
        assert "can't be worked out: [daily_takings.v2]" in said
        assert said.count("[revenue]") == 6

    @pytest.mark.parametrize("order", [1, -1])
    def test_a_table_is_linked_to_its_model_and_shares_its_failures(self, okf, order):
        with duckdb.connect("bakery.duckdb") as database:
            database.execute("CREATE TABLE stg_sales (a INT); CREATE TABLE other (a INT)")
        first, second = [PRODUCE, "produce sql bakery.duckdb --out kb"][::order]
        okf(first)
        okf("verify kb . --by human:lead")
        okf(second)
        assert verdict("tables/stg_sales").relies_on == ("models/staging/stg_sales.md",)
        assert verdict("tables/other").relies_on == ()
        assert not any(each.review_outdated for each in judge(load_bundle("kb")).values())
        assert verdict("tables/stg_sales").warnings == ()
        set_status("unique_stg_sales_sale_id", "fail")
        okf(PRODUCE)
        assert "relies-on-failing" in verdict("tables/stg_sales").warnings
