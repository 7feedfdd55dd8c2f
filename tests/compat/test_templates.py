"""A site that copied the release's templates into its `custom_dir` keeps its pages.

Jinja draws nothing for a name that is gone, so the tests look for the facts in the built pages.
"""

from pathlib import Path

import pytest
from jinja2 import TemplateSyntaxError

from tests.compat.release import RELEASED, build, page

TEXTS = {
    "": ["Corner shop", "What the shop's figures mean.", "2 human-reviewed", "CC0-1.0"],
    "kb": ["Start with Revenue", "5 concepts", "History"],
    "kb/metrics/revenue": [
        *("What sales earned", "Metric", "finance", "https://shop.example/revenue"),
        *("Human-reviewed", "controller", "26 Dec 2026", "metric-writer/2.1", "30 Jun 2027"),
        *("Turnover", "It ignores refunds.", "Ask the bank.", "Sales in the café", "euro"),
        *("The refund policy", "support", "12 Aug 2026", "212", "Tax is included."),
    ],
    "kb/metrics/margin": ["Draft", "Unverified"],
    "kb/metrics/takings": ["Deprecated", "Revenue"],
    "kb/policies": ["Review outdated", "Stale", "Machine-confirmed"],
    "kb/policies/hours": ["Unverified", "controller", "26 Dec 2026"],
    "kb/policies/refunds": ["Stale", "1 Jul 2026", "Machine-confirmed", "nightly"],
    "kb/computations/revenue-since": ["sqlite", "required", "SELECT sum(total)", "okf run"],
    "kb/computations/revenue-since.sql": ["SELECT sum(total)"],
    "_okf/graph": ["5 concepts"],
    "_okf/review": ["Opening hours", "controller", "1 Jul 2026", "costs.md"],
    "_okf/tags/finance": ["Revenue", "Human-reviewed", "What sales earned"],
}
ELEMENTS = {
    "kb/metrics/revenue": [
        "[data-okf-banner][data-tier=human-reviewed][data-status=stable][data-freshness=fresh]",
        "[data-okf-banner] a[href='../../../kb/policies/refunds/']",
        "[data-okf-sources] a[href='../../../kb/policies/refunds/']",
        "[data-okf-backlinks] a[href='../../../kb/metrics/margin/']",
        "article a[href='../../../_okf/tags/finance/']",
        "article a[href='../../../_okf/types/metric/']",
        "article a[href='../../../_okf/graph/?concept=kb/metrics/revenue/']",
        "article a[href='../../../kb/metrics/revenue.md']",
        "article a[href^='https://github.com/example/shop/issues/new']",
        ".md-nav--primary a[href$='margin/']",
        ".md-nav--secondary a[href='#definition']",
    ],
    "kb/metrics/takings": ["meta[name=robots][content=noindex]"],
    "_okf/graph": ["[data-source$='.json']"],
    "_okf/review": ["[data-url$='.json']"],
}
BLANKS = "article :is(h1, h2, dt, th, strong, option):empty, [aria-label=''], article [href='']"


def build_with(custom_dir):
    build(
        {"custom_dir": custom_dir}, bundles=[{"path": "signed", "mount": "kb"}], deprecated="hide"
    )


def override(name, text):
    file = Path("custom", name)
    file.parent.mkdir(parents=True)
    file.write_text(text, "utf-8")


def assert_the_pages_are_whole():
    for url, facts in TEXTS.items():
        built = page(url)
        text = " ".join(built.article.text.split())
        assert [fact for fact in facts if fact not in text] == [], url
        assert [each for each in ELEMENTS.get(url, []) if not built.select(each)] == [], url
        assert built.select(BLANKS) == [], url


def test_all_the_released_templates_draw_whole_pages():
    build_with("overrides")
    assert_the_pages_are_whole()


@pytest.mark.parametrize("name", RELEASED["templates"])
def test_one_released_template_works_among_the_present_ones(name):
    override(name, Path("overrides", name).read_text("utf-8"))
    build_with("custom")
    assert_the_pages_are_whole()


@pytest.mark.parametrize("name", RELEASED["templates"])
def test_an_override_is_still_read(name):
    override(name, "{% no_such_tag %}")
    with pytest.raises(TemplateSyntaxError, match="no_such_tag"):
        build_with("custom")


def test_a_translation_is_still_read():
    override("okf/text/de/trust.yml", "stale: Veraltet\ntier: {machine-confirmed: Bestätigt}")
    build({"custom_dir": "custom", "language": "de"})
    banner = page("policies/refunds").select_one("[data-okf-banner]").text
    assert "Veraltet" in banner
    assert "Bestätigt" in banner
