"""Deprecated pages, drafts and low trust: flagged, or hidden without a trace."""

import pytest

from tests.sites import concept

REVIEWED = {"verified": {"by": "human:editor", "at": "2026-06-01"}}
FOOTER = {"name": "material", "font": False, "features": ["navigation.footer"]}


def secret(**fields):
    body = "Okapi body. [q](okapi.sql) ![p](okapi.png) [more](/okapi-wanted.md)"
    fields |= {"title": "Okapi", "description": "Okapi", "tags": ["okapi"], "type": "Okapi"}
    return concept(body, stale_after="2001-02-03", **fields)


def test_flagged_pages_are_marked_everywhere_and_come_last(build):
    files = {
        "f/a.md": concept(status="deprecated"),
        "f/b.md": concept(status="draft"),
        "f/c.md": concept("[one](a.md), [two](b.md)."),
        "g/d.md": concept(),
    }
    site = build(files, config={"theme": FOOTER})
    assert site.page("f/").texts(".okf-rows li") == [
        "c Unverified",
        "b Draft Unverified",
        "a Deprecated Unverified",
    ]
    page = site.page("f/c/")
    assert page.text("[data-okf-body]") == "one Deprecated, two Draft."
    assert "b Draft a Deprecated" in page.text(".md-sidebar--primary")
    assert page.links(".md-footer__inner")["Next b (draft)"] == "f/b/"
    assert site.page("f/b/").links(".md-footer__inner")["Next G"] == "g/"
    assert site.page("g/").links(".md-footer__inner")["Previous b (draft)"] == "f/b/"


@pytest.mark.parametrize("plugins", [[], ["search", "tags"]])
@pytest.mark.parametrize(
    ("options", "hidden"),
    [
        ({"deprecated": "hide"}, secret(status="deprecated", superseded_by="/new.md")),
        ({"drafts": "hide"}, secret(status="draft")),
        ({"min_trust": "machine-confirmed"}, secret()),
        ({"min_trust": "human-reviewed"}, "# Okapi\n"),
        ({"drafts": "hide"}, "---\ntitle: [Okapi\n---\nOkapi"),
    ],
)
def test_a_hidden_page_leaks_nowhere(build, options, hidden, plugins):
    files = {
        "index.md": "# Home\n\n## Okapis\n\n- [Okapi](x/h.md): okapi\n- [Okapis](x/)\n\n"
        "## Rest\n\n- [New](new.md)\n  - [Okapi](x/h.md)\n- Last\n",
        "log.md": "## 2026-05-02\n- Hid [Okapi](x/h.md)\n\n## 2026-05-01\n- Began\n",
        "x/index.md": "# Okapis\n",
        "x/h.md": hidden,
        "x/okapi.sql": "okapi",
        "x/okapi.png": b"okapi",
        "new.md": concept("[before](x/h.md)", sources=["x/h.md"], computation="x/h.md", **REVIEWED),
    }
    site = build(files, config={"plugins": plugins}, search=True, now=None, **options)
    assert site.files_holding("okapi") == []
    assert "2001" not in site.read("new/") + site.read("new.md") + site.read("x/h/")
    assert list(site.concepts) == ["new"]
    assert site.concepts["new"]["links"] == []
    assert [item.split()[0] for item in site.page("").texts("[data-okf-body] li")] == [
        "New",
        "Last",
    ]
    assert site.page("log/").text("[data-okf-body]") == (
        "2026-06-01 Verification: new was signed off by human:editor. 2026-05-01 Began"
    )
    stub = site.page(site.page("new/").links("[data-okf-body]")["before"])
    assert stub.select("meta[name=robots][content=noindex]")
    assert not site.has("x/")
    assert "x/h" not in site.read("sitemap.xml")
    assert "x/h/" not in site.page("new/").links(".md-sidebar--primary").values()
    assert not plugins or '"location":"x/h' not in site.read("search/search_index.json")
    assert site.dead_links() == []


def test_only_a_deprecated_or_linked_page_keeps_its_url(build):
    files = {
        "index.md": "- [listed](listed.md)",
        "old.md": concept(status="deprecated", superseded_by="draft.md"),
        "draft.md": concept(status="draft", superseded_by="new.md"),
        "listed.md": concept(status="draft"),
        "new.md": concept(),
    }
    site = build(files, deprecated="hide", drafts="hide")
    assert site.page("old/").links("[data-okf-banner]") == {"new": "new/"}
    assert not site.has("draft/")
    assert not site.has("listed/")


def test_a_page_is_warned_of_a_hidden_foundation(build):
    files = {"a.md": concept(sources=["b.md"]), "b.md": concept(sources=["c.md"])}
    site = build({**files, "c.md": secret(status="deprecated")}, deprecated="hide")
    assert site.page("a/").links("[data-okf-banner]") == {
        "a page that is not published": "c/",
        "b": "b/",
    }
    assert site.files_holding("okapi") == []


@pytest.mark.parametrize(
    "entry",
    [
        "| A | B |\n|---|---|\n| [Okapi](h.md) | okapi |\n| [Rota](b.md) | Shifts |\n",
        "| [Okapi](h.md) |\n|---|\n| okapi |\n\nShifts\n",
        "## [Okapi](h.md)\n\nokapi\n\n### More\n\nokapi\n\n## Rota\n\nShifts\n",
        "**[Okapi](h.md)**: okapi\n\n[Rota](b.md): Shifts\n",
        "<table><tr><td><a href='h.md'>Okapi</a></td></tr><tr><td>Shifts</td></tr></table>\n",
        "- [Okapi](old-name.md): okapi\n- Shifts\n",
        "- [Plan](old-folder/h.md): okapi\n- Shifts\n",
    ],
)
def test_an_index_of_any_shape_loses_its_hidden_entries(build, entry):
    files = {"h.md": concept(title="Okapi", status="draft"), "b.md": concept()}
    site = build({"index.md": f"# Home\n\n{entry}", **files}, drafts="hide")
    assert site.files_holding("okapi") == []
    assert "Shifts" in site.page("").text("[data-okf-body]")


def test_a_log_keeps_no_entry_for_a_page_that_has_been_renamed(build):
    log = "## 2026-05-01\n* **Creation**: [Okapi plan](/plan.md) was added.\n* Began.\n"
    site = build({"log.md": log, "next.md": concept(status="draft")}, drafts="hide")
    assert site.files_holding("okapi") == []
    assert site.page("log/").texts("[data-okf-body] li") == ["Began."]


def test_a_draft_index_is_not_listed_by_its_parent(okf, kb, build):
    kb.write({"d/index.md": "---\ntitle: Okapi\nstatus: draft\n---\n", "d/a.md": concept()})
    okf("index kb")
    assert "Okapi" in kb.read("index.md")
    site = build(
        {path: kb.read(path) for path in ("index.md", "d/index.md", "d/a.md")}, drafts="hide"
    )
    assert site.files_holding("okapi") == []
    assert site.page("").links()["D"] == "d/"


def test_a_stub_keeps_a_replacement_that_is_no_concept(build):
    files = {
        "a.md": concept(status="deprecated", superseded_by="https://e.org/new"),
        "b.md": concept(status="deprecated", superseded_by="about.md"),
        "c.md": concept(status="deprecated", superseded_by="okapi.md"),
        "about.md": "# About\n",
    }
    site = build(files, deprecated="hide")
    assert site.page("a/").links("[data-okf-banner]") == {"https://e.org/new": "https://e.org/new"}
    assert site.page("b/").links("[data-okf-banner]") == {"About": "about/"}
    assert site.files_holding("okapi") == []


@pytest.mark.parametrize(
    ("folder", "pattern"), [("prive\u0301", "priv\xe9"), ("priv\xe9", "prive\u0301")]
)
def test_a_pattern_excludes_a_name_in_either_unicode_form(build, folder, pattern):
    site = build({f"{folder}/a.md": concept("Okapi"), "b.md": concept()}, exclude=f"{pattern}/")
    assert site.files_holding("okapi") == []


def test_a_draft_with_its_suffix_in_capitals_is_hidden_and_no_asset(build):
    files = {"H.MD": concept("Okapi", status="draft"), "B.MD": concept("[h](H.MD)")}
    site = build(files, drafts="hide")
    assert (list(site.concepts), site.files_holding("okapi")) == (["B"], [])
    assert site.page("B/").links("[data-okf-body]") == {"h": "H/"}
