"""A renamed table or column keeps its page and what people wrote about it."""

import sys
from pathlib import Path

import pytest

from mkdocs_okf.cli.commands.produce.sql import sql
from tests.sites import concept, write_files

NOTE = "Mind the refunds."


@pytest.fixture
def noted(shop):
    shop.produce()
    shop.edit("tables/orders.md", "# Schema", f"{NOTE}\n\n# Schema")
    shop.edit("tables/orders.md", "`TEXT` | |", "`TEXT` | Open or paid. |")
    write_files(Path("kb"), {"guide.md": concept("See [them](tables/orders.md).\n")})
    return shop


def test_a_renamed_table_is_moved_with_its_notes(noted):
    noted.execute("ALTER TABLE orders RENAME TO sales")
    noted.produce()
    sales = noted.concept("tables/sales")
    assert (sales.title, sales.status) == ("sales", "stable")
    assert NOTE in sales.body
    assert "tables/orders.md" not in noted.files()
    assert "(tables/sales.md)" in noted.read("guide.md")
    assert "* [sales](/tables/sales.md)" in noted.read("datasets/shop.md")
    assert noted.findings() == []
    before = noted.files()
    noted.produce()
    assert noted.files() == before


def test_the_keys_to_a_renamed_table_follow_it(noted):
    noted.execute("ALTER TABLE customers RENAME TO buyers")
    noted.produce()
    assert "customers" not in noted.concept("tables/orders").body
    assert noted.findings() == []


def test_an_unsure_rename_is_suggested_and_the_advice_works(noted):
    noted.execute("ALTER TABLE orders RENAME TO sales; ALTER TABLE sales ADD placed DATE")
    assert "`okf move kb tables/orders tables/sales`" in noted.produce()
    assert noted.concept("tables/orders").status == "deprecated"
    Path("kb/tables/sales.md").unlink()
    noted.okf("move", "kb", "tables/orders", "tables/sales")
    noted.produce()
    sales = noted.concept("tables/sales")
    assert (sales.title, sales.status) == ("sales", "stable")
    assert NOTE in sales.body
    assert "`placed`" in sales.body
    assert noted.findings() == []


def test_one_of_two_like_tables_is_not_guessed(shop):
    shop.execute("CREATE TABLE a (x INT, y INT); CREATE TABLE b (x INT, y INT)")
    shop.produce()
    shop.execute("DROP TABLE a; CREATE TABLE c (x INT, y INT)")
    assert "If a was renamed to c" in shop.produce()
    assert shop.concept("tables/a").status == "deprecated"


def test_a_renamed_column_keeps_its_note(noted):
    noted.execute("ALTER TABLE orders RENAME state TO order_state")
    assert "renamed `state` to `order_state`" in noted.produce()
    assert "| `order_state` | `TEXT` | Open or paid. |" in noted.read("tables/orders.md")


def test_a_new_column_does_not_get_the_note_of_a_dropped_one(noted):
    noted.execute("ALTER TABLE orders DROP state; ALTER TABLE orders ADD coupon TEXT")
    noted.produce()
    assert "| `coupon` | `TEXT` | |" in noted.read("tables/orders.md")
    assert "| `state` | *No longer exists.* | Open or paid. |" in noted.read("tables/orders.md")


@pytest.mark.parametrize(
    ("change", "row"),
    [
        (
            "DROP phone; ALTER TABLE t ADD fax VARCHAR(20)",
            "| `phone` | *No longer exists.* | Mine. |",
        ),
        ("RENAME phone TO phones", "| `phones` | `VARCHAR(20)` | Mine. (Written for `phone`.) |"),
        ("RENAME opened TO shut", "| `shut` | `DATE` | Mine. (Written for `opened`.) |"),
    ],
)
def test_a_note_never_passes_to_another_name_unannounced(shop, change, row):
    shop.execute("CREATE TABLE t (id INT, opened DATE, phone VARCHAR(20))")
    shop.produce()
    shop.edit("tables/t.md", "`DATE` | |", "`DATE` | Mine. |")
    shop.edit("tables/t.md", "(20)` | |", "(20)` | Mine. |")
    shop.execute(f"ALTER TABLE t {change}")
    shop.produce()
    assert row in shop.read("tables/t.md")
    assert shop.read("tables/t.md").count("Mine.") == 2


def test_a_run_that_is_killed_while_it_moves_a_page_leaves_one(noted, monkeypatch):
    noted.execute("ALTER TABLE orders RENAME TO sales")
    with monkeypatch.context() as patch:
        patch.setattr("mkdocs_okf.edit.disk._rename", lambda *_: sys.exit(137))
        with pytest.raises(SystemExit, match="137"):
            sql.main(["shop.db", "--out", "kb"])
    noted.produce()
    assert [path for path, text in noted.files().items() if "title: sales" in str(text)] == [
        "tables/sales.md"
    ]
    assert NOTE in noted.read("tables/sales.md")
