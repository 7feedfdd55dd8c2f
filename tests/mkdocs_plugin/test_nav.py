"""A mounted bundle in a site that has pages and a navigation of its own."""

from pathlib import Path

import pytest

from mkdocs_okf.mkdocs_plugin.nav import WINDOW
from tests.sites import concept, write_files

FILES = {"index.md": "# Home", "guide.md": "# Guide", "../kb/a.md": concept(title="A", tags=["x"])}
KB = [{"path": "kb"}]
TABS = {"name": "material", "font": False, "features": ["navigation.tabs"]}


def tabs(site):
    return site.page("guide/").texts(".md-tabs__item")


@pytest.mark.parametrize(
    ("config", "shown", "is_told"),
    [
        ({"nav": ["index.md", "guide.md"]}, ["Home", "Guide", "Kb", "Explore"], True),
        ({"nav": ["index.md", "kb/", "guide.md"]}, ["Home", "Kb", "Guide"], False),
        ({"nav": ["index.md", "guide.md"], "not_in_nav": "/kb/"}, ["Home", "Guide"], False),
    ],
)
def test_a_nav_that_forgets_the_bundle_gains_it_and_is_told(build, config, shown, is_told):
    site = build(FILES, {**config, "theme": TABS}, bundles=KB)
    assert tabs(site) == shown
    assert any("Add an entry `- kb/`" in line for line in site.log) == is_told
    for url in ("_okf/review/", "_okf/tags/x/"):
        assert "Graph" in site.page(url).text(".md-sidebar--primary .md-nav__item--active")


@pytest.mark.parametrize(
    ("nav", "shown"),
    [
        ("[index.md, {Knowledge: kb}, guide.md]", ["Home", "Knowledge", "Guide", "Explore"]),
        ("[index.md, kb/a.md, guide.md]", ["Home", "A", "Guide", "Explore"]),
        ("[index.md, guide.md]", ["Home", "Guide", "Kb", "Explore"]),
    ],
)
def test_awesome_nav_places_a_bundle(build, nav, shown):
    pages = {f"../kb/p{number}.md": concept() for number in range(100)}
    files = {**FILES, **pages, ".nav.yml": f"nav: {nav}"}
    site = build(files, {"theme": TABS, "plugins": ["awesome-nav"]}, bundles=KB)
    assert (tabs(site), site.warnings) == (shown, [])
    assert len(site.page("kb/p50/").select(".md-sidebar--primary a")) < WINDOW + 15


@pytest.mark.parametrize("link", ["../guide.md#top", "/guide.md#top", "../docs/guide.md#top"])
def test_a_bundle_links_to_a_page_of_its_host(build, link):
    files = {**FILES, "../kb/a.md": concept(f"[Guide]({link}) ![i](../i.png)"), "i.png": ""}
    site = build(files, bundles=KB, rules={"broken-link": "error"})
    assert site.page("kb/a/").links("[data-okf-body]") == {"Guide": "guide/#top"}
    assert site.page("kb/a/").select("[data-okf-body] img")
    assert site.warnings == site.dead_links() == []


def test_check_knows_the_hosts_pages_from_the_config(okf):
    config = "site_name: S\nplugins: [{okf: {bundles: [{path: kb}]}}]"
    files = {"mkdocs.yml": config, "docs/guide.md": "", "kb/a.md": concept("[g](../guide.md)")}
    write_files(Path(), files)
    okf("check kb --fail-on warning --no-config", status=1)
    okf("check kb --fail-on warning")
