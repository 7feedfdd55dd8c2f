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
    assert site.page("").texts("[data-okf-body] > ul > li") == ["New Human-reviewed", "Last"]
    assert site.page("log/").text("[data-okf-body]") == "2026-05-01 Began"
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
    assert site.page("a/").links("[data-okf-banner]") == {"a page that is not published": "c/"}
    assert site.files_holding("okapi") == []
