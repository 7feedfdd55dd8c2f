"""What the banner says in the cases where a few words could mislead."""

import pytest

from tests.sites import concept

REVIEW = {"by": "human:owner", "at": "2026-03-01"}


@pytest.mark.parametrize(
    ("fields", "said", "unsaid"),
    [
        ({"verified": "human:owner"}, "by owner is recorded, but it has no date", "No one"),
        ({"verified": {"by": "human:owner"}}, "by owner is recorded, but it has no date", "No one"),
        ({"verified": True}, "does not say who made it", "No one"),
        ({"verified": REVIEW | {"by": "human:"}}, "does not say who made it", "No one"),
        ({"verified": False}, "No one has confirmed it yet", "recorded"),
        ({"verified": REVIEW | {"by": "TODO"}}, "whether that is a person or a program", "Machine"),
        (
            {"verified": REVIEW, "generated": {"by": "w/1", "at": "2026-03-01T15:00:00Z"}},
            "nobody can tell which came first",
            "rewritten",
        ),
        ({"status": "retired"}, "Status: retired.", "Draft"),
    ],
)
def test_it_says_why(build, fields, said, unsaid):
    banner = build({"a.md": concept(**fields)}).page("a/").text("[data-okf-banner]")
    assert said in banner
    assert unsaid not in banner


def test_a_changed_source_is_named_everywhere_unless_it_is_hidden(build):
    written = {"generated": {"by": "w/1", "at": "2026-06-01"}}
    outside = {"resource": "https://e.org/", "title": "Price list", "last_modified": "2026-07-01"}
    files = {
        "m.md": concept(sources=["t.md", "h.md", outside], verified=REVIEW),
        "t.md": concept(title="Payments", **written),
        "h.md": concept(title="Okapi", status="draft", **written),
    }
    site = build(files, drafts="hide")
    assert site.page("m/").links("[data-okf-banner]") == {
        "Payments": "t/",
        "a page that is not published": "h/",
        "Price list": "https://e.org/",
    }
    assert "A source changed after the review: [Payments](./t.md)." in site.read("m.md")
    assert "A source changed, Human-reviewed" in site.read("llms.txt")
    assert site.files_holding("okapi") == []


def test_the_queue_never_says_that_an_outdated_review_stands(build):
    written = {"generated": {"by": "w/1", "at": "2026-06-01"}}
    site = build(
        {"m.md": concept(sources=["t.md"], verified=REVIEW, **written), "t.md": concept(**written)}
    )
    row = site.page("_okf/review/").texts(".okf-queue__reasons")[0]
    assert row == "Changed since its review."


def test_a_page_with_no_type_shows_its_status_successor_and_staleness(build):
    page = "---\nstatus: archived\nsuperseded_by: b.md\nstale_after: 2020-01-01\n---\nOld."
    built = build({"a.md": page, "b.md": concept(title="New")}).page("a/")
    assert (built.banner.get("data-status"), built.banner.get("data-freshness")) == (
        "deprecated",
        "stale",
    )
    assert built.links("[data-okf-banner]") == {"New": "b/"}
    assert "due for a check on 1 Jan 2020" in built.text("[data-okf-banner]")


def test_the_home_page_counts_the_stale_ones_in_each_tier(build):
    files = {
        f"{n}.md": concept(verified=REVIEW, stale_after=f"{n}-01-01") for n in (2020, 2021, 2090)
    }
    assert build(files).page("").text(".okf-summary__tiers") == "3 human-reviewed 2 of them stale"


def test_the_markdown_export_marks_links_and_calls_no_fresh_source_stale(build):
    files = {
        "a.md": concept("[Old](old.md), [[old]].", sources=["s.md"]),
        "old.md": concept(status="deprecated"),
        "s.md": concept(stale_after="2026-12-31"),
    }
    export = build(files).read("a.md")
    assert "[Old](./old.md) (Deprecated), [old](./old.md) (Deprecated)." in export
    assert "is not stale now, and is due for a check on 2026-12-31" in export
    assert "stale from" not in export
