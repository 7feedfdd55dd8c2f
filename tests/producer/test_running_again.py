"""A nightly run: what changes, what stands, and what a fault leaves behind."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mkdocs_okf.edit import disk
from producer import run
from producer.sql.source import SqlSource
from tests.producer.shop import Shop
from tests.sites import concept, write_files


@pytest.fixture
def signed(shop):
    shop.produce()
    shop.okf("verify", "kb", "tables/orders", "tables/customers", "--by", "human:steward")
    return shop


def test_with_no_change_in_the_schema_no_byte_changes(signed, tmp_path, monkeypatch):
    before = signed.files()
    signed.execute("INSERT INTO orders VALUES (1, 1, 9.5, 'paid')")
    shutil.copytree(tmp_path, clone := tmp_path.with_name(f"{tmp_path.name}-clone"))
    monkeypatch.chdir(clone)
    assert signed.produce() == "Pages in kb: 3 unchanged.\n"
    assert signed.files() == before
    assert signed.verdict("tables/orders").tier == "human-reviewed"


def test_a_changed_table_outdates_its_own_review(signed):
    signed.execute("ALTER TABLE orders ADD placed DATE; ALTER TABLE orders DROP state")
    assert "Updated kb/tables/orders.md: added `placed`; removed `state`\n" in signed.produce()
    assert signed.verdict("tables/orders").review_outdated
    assert signed.verdict("tables/customers").tier == "human-reviewed"
    entry = "[orders](/tables/orders.md) was updated: added `placed`; removed `state`."
    assert entry in signed.read("log.md")


def test_a_conflict_is_reported_once_and_logged(shop):
    shop.produce()
    shop.edit("tables/orders.md", "In euros.", "With tax.")
    shop.execute("DROP TABLE orders; CREATE TABLE orders (total DECIMAL(9,2) /* In pounds. */)")
    report = (
        "Kept a person's version of the description of `total` (the source now has “In pounds.”)"
    )
    assert report in shop.produce()
    assert "| `total` | `DECIMAL(9,2)` | With tax. |" in shop.read("tables/orders.md")
    assert "kept a person's version of the description of `total`" in shop.read("log.md")
    assert "Kept" not in shop.produce()


def test_a_persons_file_is_not_taken_over(shop):
    write_files(Path("kb"), {"tables/Orders.md": concept("Mine.")})
    before = shop.files()["tables/Orders.md"]
    assert "tables/Orders.md: It has no `x-okf-produced`, so it was left alone" in shop.produce()
    assert shop.files()["tables/Orders.md"] == before
    assert shop.findings() == []


def test_a_page_that_was_moved_is_followed(shop):
    shop.produce()
    Path("kb/tables/customers.md").rename("kb/people.md")
    shop.execute("ALTER TABLE customers ADD city TEXT")
    shop.produce()
    assert "`city`" in shop.read("people.md")
    assert "[customers](/people.md)" in shop.read("tables/orders.md")
    assert "tables/customers.md" not in shop.files()


@pytest.mark.parametrize("copy", ["faq.md", "old/orders.md"])
def test_a_copy_is_not_taken_for_its_page(shop, copy):
    shop.produce()
    write_files(Path("kb"), {copy: (before := shop.read("tables/orders.md"))})
    shop.execute("ALTER TABLE orders ADD placed DATE")
    assert f"{copy}: It is a copy of tables/orders.md" in shop.produce()
    shop.execute("DROP TABLE orders")
    shop.produce()
    assert "`placed`" in shop.read("tables/orders.md")
    assert shop.concept("tables/orders").status == "deprecated"
    assert shop.read(copy) == before


def test_a_page_follows_a_renamed_table_once_it_has_the_new_name(shop):
    shop.produce()
    shop.edit("tables/orders.md", "In euros.", "Mine.")
    shop.edit("tables/orders.md", "name: table:orders", "name: table:sales")
    shop.execute("ALTER TABLE orders RENAME TO sales")
    assert "2 updated, 1 unchanged" in shop.produce()
    assert shop.concept("tables/orders").title == "sales"
    assert "Mine." in shop.read("tables/orders.md")


@pytest.mark.parametrize("into", [(), ("--into", "us")])
def test_another_database_of_the_same_name_does_not_take_the_pages(shop, into):
    shop.produce("--into", "eu")
    before = shop.files()
    Path("us").mkdir()
    other = Shop("us/shop.db")
    other.execute("CREATE TABLE orders (other)")
    assert "was produced with --into eu" in other.produce(*into, status=1)
    assert shop.files() == before


def test_into_may_change_once_the_pages_are_there(shop):
    shop.produce("--into", "eu")
    Path("kb/eu").rename("kb/emea")
    shop.produce("--into", "eu")
    shop.execute("CREATE TABLE refunds (id)")
    shop.produce("--into", "emea")
    assert "[refunds](/emea/tables/refunds.md)" in shop.read("emea/datasets/shop.md")
    assert not Path("kb/eu").exists()


def test_a_formatted_index_is_left_as_it_is(shop):
    shop.produce()
    shop.edit("tables/index.md", "-->\n* ", "-->\n\n- ")
    shop.edit("tables/index.md", "\n* ", "\n- ")
    shop.edit("tables/index.md", "row a sale.\n", "row\n  a sale.\n\n")
    shop.edit("tables/index.md", ") - A table", ")\n  \\- A table")
    before = shop.files()
    shop.produce()
    assert shop.files() == before
    shop.execute("CREATE TABLE refunds (id)")
    shop.produce()
    assert shop.read("tables/index.md").count("a sale.") == 1


def test_a_remark_above_a_views_query_does_not_hold_it_back(shop):
    shop.execute("CREATE VIEW v AS SELECT id FROM orders")
    shop.produce()
    shop.edit("tables/v.md", "# Definition\n", "# Definition\n\nSlow.\n")
    shop.execute("DROP VIEW v; CREATE VIEW v AS SELECT id FROM customers")
    shop.produce()
    assert shop.read("tables/v.md").endswith("Slow.\n\n```sql\nSELECT id FROM customers\n```\n")


def test_a_table_that_is_gone_is_deprecated_though_a_view_is_broken(shop):
    shop.execute("CREATE TABLE old (id); CREATE VIEW broken AS SELECT id FROM old")
    shop.produce()
    shop.execute("DROP TABLE old; ALTER TABLE orders ADD placed DATE")
    shop.produce("--table", "o*")
    assert shop.concept("tables/old").status == "stable"

    output = shop.produce(status=1)
    assert "The table 'broken' was not read" in output
    assert output.endswith("1 deprecated, 3 unchanged; 1 error.\n")
    assert shop.concept("tables/broken").status == "stable"
    assert shop.concept("tables/old").status == "deprecated"
    assert "[old](old.md) - **Deprecated.**" in shop.read("tables/index.md")

    shop.execute("CREATE TABLE old (id)")
    shop.produce()
    assert shop.concept("tables/old").status == "stable"


def test_most_of_a_source_is_retired_only_on_request(shop):
    shop.produce()
    before = shop.files()
    Path("shop.db").write_bytes(b"")
    assert "lacks what 2 of its 2 pages describe" in shop.produce(status=1)
    assert shop.files() == before
    assert "2 deprecated" in shop.produce("--retire-all-missing")
    assert "deprecated" not in shop.produce()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda shop: shop.edit("tables/customers.md", "title:", "title: ["), "not valid YAML"),
        (
            lambda shop: shop.edit("tables/customers.md", "title: ", "title: a\0"),
            "md:3: It holds a NUL",
        ),
        (lambda shop: Path("kb/tables/customers.md").chmod(0o444), "read-only"),
    ],
)
def test_one_bad_file_does_not_stop_the_rest(shop, spoil, message):
    shop.produce()
    spoil(shop)
    before = shop.read("tables/customers.md")
    shop.execute("ALTER TABLE customers ADD city TEXT; ALTER TABLE orders ADD placed DATE")
    assert message in shop.produce(status=1)
    assert shop.read("tables/customers.md") == before
    assert "`placed`" in shop.read("tables/orders.md")


@pytest.mark.parametrize("slip", ["Note: one row a sale.", "[One row a sale."])
def test_a_slip_in_the_yaml_of_a_moved_page_makes_no_second_page(shop, slip):
    shop.produce()
    shop.edit("tables/orders.md", "One row a sale.", slip)
    Path("kb/tables/orders.md").rename("kb/sales.md")
    assert "Error: sales.md:4: " in shop.produce(status=1)
    assert "tables/orders.md" not in shop.files()


def test_a_page_written_during_the_run_gets_into_the_index(shop, monkeypatch):
    shop.produce()
    real = SqlSource.table_names

    def meanwhile(source):
        shop.edit("tables/orders.md", "One row a sale.", "Mine.")
        write_files(Path("kb"), {"tables/notes.md": concept()})
        return real(source)

    monkeypatch.setattr(SqlSource, "table_names", meanwhile)
    shop.produce()
    assert "(orders.md) - Mine." in shop.read("tables/index.md")
    assert "(notes.md)" in shop.read("tables/index.md")


def whole(files):
    return {
        path: sorted(data.splitlines()) if path == "log.md" else None
        for path, data in files.items()
    }


@pytest.mark.parametrize(("owner", "name"), [(SqlSource, "table"), (disk, "_require_unchanged")])
def test_after_ctrl_c_the_next_run_continues(shop, monkeypatch, owner, name):
    shop.produce()
    expected = whole(shop.files())
    shutil.rmtree("kb")
    real, calls = getattr(owner, name), iter([False, True])

    def interrupting(*arguments):
        if next(calls, False):
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(run, "_BATCH_SECONDS", -1)
    monkeypatch.setattr(owner, name, interrupting)
    assert "run it again to continue" in shop.produce(status=1)
    shop.produce()
    assert whole(shop.files()) == expected
    assert shop.findings() == []


KILLED = """
import os, signal
from mkdocs_okf.cli import main
def replace(old, new, replace=os.replace):
    replace(old, new)
    if str(new).endswith("customers.md"):
        os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace
main("produce sql shop.db --out kb".split())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL")
def test_after_a_kill_the_next_run_continues(shop):
    shop.produce()
    expected = whole(shop.files())
    shutil.rmtree("kb")
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == -signal.SIGKILL
    assert "2 created, 1 unchanged" in shop.produce()
    assert whole(shop.files()) == expected
