"""A concept's page: its head, its banner, and what follows the body."""

import pytest

from tests.sites import concept, words

HUMAN = {"by": "human:auditor", "at": "2026-06-02"}
WRITTEN = {"by": "scribe/1", "at": "2026-06-01"}

BANNERS = {
    "bare": ({}, "unverified", [], ["No one has confirmed it yet"]),
    "healthy": (
        {"generated": WRITTEN, "verified": HUMAN, "stale_after": "2027-01-01"},
        "human-reviewed",
        [],
        ["Confirmed by auditor on 2 Jun 2026", "Written by scribe/1 on 1 Jun 2026", "1 Jan 2027"],
    ),
    "machine": (
        {"verified": {"by": "process:lint", "at": "2026-06-02"}},
        "machine-confirmed",
        [],
        ["the lint process"],
    ),
    "other-status": ({"status": "Active"}, "unverified", [], ["Status: Active"]),
    "draft": ({"status": "draft"}, "unverified", ["Draft."], []),
    "retired": (
        {"status": "deprecated", "superseded_by": "bare.md"},
        "unverified",
        ["Deprecated."],
        ["Use bare instead"],
    ),
    "moved": (
        {"status": "deprecated", "superseded_by": "https://new.example/x"},
        "unverified",
        ["Deprecated."],
        ["It names https://new.example/x as its replacement"],
    ),
    "stale": ({"stale_after": "2026-10-01"}, "unverified", ["Stale."], ["1 Oct 2026"]),
    "undated": ({"stale_after": "soon"}, "unverified", ["Unreadable date."], ["“soon”"]),
    "rewritten": (
        {"generated": {**WRITTEN, "at": "2026-07-01"}, "verified": HUMAN},
        "unverified",
        ["Changed since its review."],
        ["reviewed by auditor on 2 Jun 2026, and rewritten on 1 Jul 2026"],
    ),
    "edited": (
        {"verified": {**HUMAN, "x-okf-digest": "v1:" + "0" * 64}},
        "unverified",
        ["Changed since its review."],
        ["edited since"],
    ),
    "postdated": (
        {"verified": {**HUMAN, "at": "2031-01-01"}},
        "unverified",
        ["Review does not count."],
        ["in the future"],
    ),
    "shaky": (
        {"sources": ["stale.md", "retired.md"], "verified": HUMAN},
        "human-reviewed",
        ["Relies on something deprecated.", "Relies on something stale."],
        ["retired Deprecated Relies on something stale. stale Stale"],
    ),
}


def test_banners(build):
    site = build({f"{name}.md": concept(**case[0]) for name, case in BANNERS.items()})
    for name, (_, tier, notices, phrases) in BANNERS.items():
        page = site.page(f"{name}/")
        assert (name, page.banner.get("data-tier")) == (name, tier)
        assert (name, page.texts(".okf-notice > strong")) == (name, notices)
        for phrase in phrases:
            assert phrase in words(page.banner)
    assert site.page("stale/").banner.get("data-freshness") == "stale"
    assert site.page("shaky/").links("[data-okf-banner]") == {
        "retired": "retired/",
        "stale": "stale/",
    }
    assert site.warnings == site.dead_links() == []


def test_the_parts_of_a_page_come_in_order(build):
    full = concept(
        "# Schema\n\nClaim.[^law] Again.[^LAW] Aside.[^x]\n\n[^x]: See [b](b.md).\n",
        title="Fares",
        description="What riders pay.",
        tags=["money"],
        resource="https://db.example/fares",
        usage_window={"from": "2026-01-01", "to": "2026-02-01"},
        sources=[
            "every query we ran",
            {"id": "law", "resource": "b.md", "author": "team:legal", "usage_count": 77},
        ],
        owner={"desk": ["north"]},
        **{"not": {"term": "tolls", "why": "cars pay those"}},
    )
    page = build({"a.md": full, "b.md": concept("[a](a.md)", title="Law")}).page("a/")
    phrases = ["Fares", "What riders pay.", "Note", "money", "https://db.example/fares"]
    phrases += ["Unverified.", "Not to be confused with", "tolls", "Schema", "every query we ran"]
    phrases += ["the legal team", "Used 77 times from 1 Jan 2026 to 1 Feb 2026", "Linked from"]
    positions = [page.text().index(phrase) for phrase in (*phrases, "Other metadata", "north")]
    assert positions == sorted(positions)
    assert page.texts("h1") == ["Fares"]
    assert page.texts(".okf-cite") == ["2", "2", "3"]
    ids = set(page.tree.xpath("//@id"))
    jumps = page.select(".okf-cite a, .okf-back")
    assert len(jumps) == 6
    assert {jump.get("href")[1:] for jump in jumps} <= ids
    assert page.links("[data-okf-sources]")["b"] == "b/"


def test_a_computation_shows_its_contract_and_code(build):
    contract = {
        "type": "Attested Computation",
        "runtime": "sqlite",
        "parameters": {"name": "day", "type": "date", "required": True},
        "computation": "q.sql",
        "executor": {"resource": "run.md", "receipt": ["rows"]},
    }
    site = build({"c.md": concept(**contract), "q.sql": "SELECT 42", "run.md": concept()})
    page = site.page("c/")
    for phrase in (
        "sqlite",
        "day date, required",
        "SELECT 42",
        "rows",
        "No result can be attested",
    ):
        assert phrase in page.text(".okf-card")
    assert page.links(".okf-card") == {"q.sql": "q.sql/", "run": "run/"}


def test_backlinks_are_bounded_and_the_rest_have_a_page(build):
    site = build({"hub.md": concept(), **{f"s{n}.md": concept("[h](hub.md)") for n in range(30)}})
    links = site.page("hub/").links("[data-okf-backlinks]")
    rest = site.page(links.pop("All 30 pages that link here"))
    assert len(links) == 12
    assert len(rest.links(".okf-rows")) == 30


def test_frontmatter_is_text_wherever_it_lands(build):
    nasty = "\"'><img src=x onerror=go()></script>{{ 7*7 }}"
    keys = ("title", "type", "description", "status", "resource", "stale_after", "other")
    fields = {
        **dict.fromkeys(keys, nasty),
        "tags": [nasty],
        "generated": {"by": nasty, "at": nasty},
        "verified": {"by": f"human:{nasty}", "at": nasty},
        "sources": [{"resource": "javascript:go()", "title": nasty, "author": nasty}],
        nasty: nasty,
    }
    theme = {
        "name": "material",
        "font": False,
        "features": ["navigation.footer", "navigation.tabs"],
    }
    name = '"><img src=x onerror=go()>'
    files = {f"{name}/{name}.md": concept(f"## `{nasty}`", **fields)}
    files["b.md"] = concept(f"[[{nasty}]]", sources=[f"/{name}/{name}.md"])
    site = build(
        files, config={"theme": theme, "repo_url": "https://git.example/r", "edit_uri": "e/"}
    )
    for file in site.path.rglob("*.html"):
        page = site.page(file.relative_to(site.path).as_posix())
        assert not page.select("[onerror], a[href^=javascript]"), file
    assert site.page(f"{name}/{name}/").texts("h1") == [nasty]


def test_keys_that_the_theme_would_act_on_are_only_shown(build):
    keys = {"template": "x", "icon": "y", "hide": True, "search": "z", "tags": "a, b"}
    site = build({"a.md": concept(**keys)}, config={"plugins": ["search", "tags"]})
    assert site.warnings == []
    assert site.page("a/").texts(".okf-extra th") == ["template", "icon", "hide", "search"]


@pytest.mark.parametrize(
    ("content", "finding", "shown", "lost"),
    [
        ("---\ntype: [Yak\n---\nStill here.", "bad-frontmatter", "Still here.", "Yak"),
        ("---\ntype: Yak\n\nStill here.", "bad-frontmatter", "Still here.", "Yak"),
        (b"\x89PNG\x00Yak", "unreadable-file", "can't be shown", "Yak"),
        ("> " * 200 + "Yak", "over-limit", "can't be shown", "Yak"),
    ],
)
def test_a_bad_file_gets_a_page_and_an_error(build, content, finding, shown, lost):
    site = build({"bad.md": content, "good.md": concept("[bad](bad.md)")})
    (warning,) = site.warnings
    assert "bad.md:" in warning
    assert finding in warning
    page = site.page(site.page("good/").links("[data-okf-body]")["bad"])
    assert shown in page.text()
    assert lost not in page.text()
    assert page.banner.get("data-tier") is None
