"""A person edited a fact, and then the source changed it."""

from pathlib import Path

import pytest

from tests.sites import Site

PAGE = "tables/stock.md"


def retype(shop, type_):
    shop.execute(f"DROP TABLE IF EXISTS stock; CREATE TABLE stock (id INT, amount {type_})")
    shop.produce()


def sign(shop):
    shop.okf("verify", "kb", "tables/stock", "--by", "human:steward")


@pytest.fixture
def disputed(shop):
    retype(shop, "INTEGER")
    shop.edit(PAGE, "`INTEGER` |", "`INTEGER`, never negative |")
    sign(shop)
    retype(shop, "TEXT")
    return shop


def test_it_is_reported_everywhere_and_no_review_counts(disputed):
    disputed.produce()
    assert "`INTEGER`, never negative" in disputed.read(PAGE)
    assert disputed.verdict("tables/stock").tier == "unverified"
    assert "warning: source-disagrees" in disputed.okf("check", "kb")
    assert "source_disagrees" in disputed.okf("review", "kb", "--format", "json")
    disputed.okf("build", "kb")
    site = Site(Path("site"))
    assert "TEXT" in site.page("tables/stock/").text("[data-okf-banner]")
    assert site.concepts["tables/stock"]["source_disagrees"]


def test_signing_off_takes_the_side_of_the_page(disputed):
    sign(disputed)
    disputed.produce()
    assert disputed.verdict("tables/stock").tier == "human-reviewed"
    assert disputed.findings() == []
    retype(disputed, "REAL")
    assert [each.source for each in disputed.verdict("tables/stock").disagreements] == ["`REAL`"]


def test_copying_the_source_takes_its_side(disputed):
    disputed.edit(PAGE, "| `INTEGER`, never negative |", "| `TEXT` |")
    assert disputed.verdict("tables/stock").disagreements == ()
    disputed.produce()
    assert "source_disagrees" not in disputed.read(PAGE)


def test_only_the_latest_version_of_the_source_is_kept(disputed):
    retype(disputed, "REAL")
    assert [each.source for each in disputed.verdict("tables/stock").disagreements] == ["`REAL`"]
    retype(disputed, "INTEGER")
    assert disputed.verdict("tables/stock").disagreements == ()


def test_a_long_version_is_kept_in_full(shop):
    query = f"SELECT {', '.join(f'id AS column_{n}' for n in range(40))}\nFROM orders"
    shop.execute("CREATE VIEW v AS SELECT id FROM orders")
    shop.produce()
    shop.edit("tables/v.md", "SELECT id FROM orders", "SELECT id FROM orders -- slow")
    shop.execute(f"DROP VIEW v; CREATE VIEW v AS {query}")
    shop.produce()
    (found,) = shop.verdict("tables/v").disagreements
    assert query in found.source
