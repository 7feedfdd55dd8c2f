"""The bundles, reviews and receipts that the release wrote mean what they meant."""

import json
from pathlib import Path

import pytest

from tests.compat.release import contents, edit, okf, read, verdicts

ATTEST = "attest signed computations/revenue-since --db shop.db --receipt receipt.json"
PRODUCE = "produce sql shop.db --out produced"
ORDERS = "produced/tables/orders.md"


@pytest.mark.parametrize("bundle", ["signed", "produced", "workspace/wiki"])
def test_a_bundle_builds_strictly(bundle):
    okf(f"build {bundle} --strict")


@pytest.mark.parametrize(
    ("concept", "file", "old", "new"),
    [
        ("metrics/revenue", "metrics/revenue.md", "less refunds", "with refunds"),
        ("metrics/revenue", "metrics/revenue.md", "decimals: 2", "decimals: 3"),
        ("computations/revenue-since", "computations/revenue-since.sql", ">=", ">"),
    ],
)
def test_a_review_counts_until_the_meaning_changes(concept, file, old, new):
    assert verdicts("signed")[concept].tier == "human-reviewed"
    edit(f"signed/{file}", old, new)
    verdict = verdicts("signed")[concept]
    assert (verdict.tier, verdict.review_outdated) == ("unverified", True)


def test_a_review_outlasts_bookkeeping():
    edit("signed/metrics/revenue.md", "[finance]", "[finance, sales]")
    edit("signed/metrics/revenue.md", "usage_count: 212", "usage_count: 213")
    assert verdicts("signed")["metrics/revenue"].tier == "human-reviewed"


def test_a_new_sign_off_joins_the_earlier_entries():
    log = read("signed/log.md").splitlines()
    okf("verify signed policies/hours --by human:owner")
    assert verdicts("signed")["policies/hours"].tier == "human-reviewed"
    assert "human:controller" in read("signed/policies/hours.md")
    assert set(log) < set(read("signed/log.md").splitlines())


def test_a_generated_listing_is_still_kept_up():
    Path("signed/policies/hours.md").rename("signed/policies/times.md")
    okf("index signed")
    index = read("signed/policies/index.md")
    assert [index.count(name) for name in ("hours.md", "times.md", "refunds.md")] == [0, 1, 1]


@pytest.mark.usefixtures("shop")
def test_producing_again_adds_the_diagram_and_the_columns_and_keeps_reviews():
    before = contents("produced")
    okf(PRODUCE)
    changed = {path.name for path, text in contents("produced").items() if text != before[path]}
    assert changed == {"shop.md", "customers.md", "orders.md", "log.md"}
    assert "erDiagram" in read("produced/datasets/shop.md")
    assert verdicts("produced")["tables/orders"].tier == "human-reviewed"


def test_producing_a_changed_table_keeps_what_a_person_wrote(shop):
    shop.execute("ALTER TABLE orders RENAME COLUMN day TO sold_on")
    okf(PRODUCE)
    orders = read(ORDERS)
    assert "`sold_on`" in orders
    assert "`day`" not in orders
    assert "In euros, with tax." in orders
    assert "A refund is an order with a negative total." in orders
    assert verdicts("produced")["tables/orders"].review_outdated


@pytest.mark.usefixtures("shop")
def test_the_receipt_is_attested():
    verdict = json.loads(okf(f"{ATTEST} --value 15.25"))
    assert verdict.items() >= {"ok": True, "verdict": "attested", "method": "re-run"}.items()


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("receipt.json", "15.25", "16.25"),
        ("receipt.json", "2026-08-01", "2026-07-01"),
        ("signed/computations/revenue-since.md", "the orders", "the sales"),
    ],
)
def test_the_receipt_fails_after_a_change(file, old, new):
    edit(file, old, new)
    assert json.loads(okf(ATTEST, exits=1))["verdict"] == "failed"


@pytest.mark.usefixtures("shop")
def test_a_new_receipt_says_what_the_released_one_does():
    run = "run signed computations/revenue-since --db shop.db --param first_day=2026-08-01"
    old = json.loads(read("receipt.json"))
    assert (json.loads(okf(run)) | {"digest": old["digest"]}).items() >= old.items()
