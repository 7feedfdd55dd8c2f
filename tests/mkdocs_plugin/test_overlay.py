"""`overlay: true` adds trust to a Material site, and leaves the rest as MkDocs makes it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest
import yaml
from mkdocs.exceptions import Abort

from tests.mkdocs_plugin.serve.test_review_api import Client
from tests.serving import serving
from tests.sites import NOW, Page, Site, concept, write_files

CONFIG = """
site_name: Handbook
site_url: https://example.org/
theme: {name: material, font: false, custom_dir: overrides, features: [navigation.tabs]}
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - toc: {permalink: true}
  - pymdownx.details
  - pymdownx.keys
  - pymdownx.snippets
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
plugins:
  - search
  - tags
  - blog
  - awesome-nav
"""
TEXT = """
!!! tip "Read :material-cat: first"

    Press ++ctrl+c++, then [go](../plain.md){ .md-button }.[^n] %%Shown%% $5

=== "One"

    --8<-- "snippet.txt"

Term
:   <span style="color: red">Meaning</span>

## Part

[^n]: A note.
"""
POST = "---\ndate: 2026-01-02\n{}---\n# {}\n\nFirst.\n\n<!-- more -->\n\nSecond.\n"
FILES = {
    "../snippet.txt": "Included.",
    "../overrides/home.html": '{% extends "main.html" %}{% block content %}Hero{% endblock %}',
    ".nav.yml": "nav: [index.md, plain.md, {Guides: guide}, tags.md, blog]",
    "index.md": "---\ntemplate: home.html\n---\n# Home",
    "plain.md": "---\nstatus: new\ntags: [a]\n---\n# Plain\n\n[Old](guide/old.md) [[x]]",
    "tags.md": "# Tags\n\n<!-- material/tags -->",
    "guide/index.md": f"---\nowner: human:lead\nhide: [toc]\n---\n# Guides\n{TEXT}",
    "guide/setup.md": concept(f"# Setup\n{TEXT}", stale_after="2026-01-01", tags=["a"]),
    "guide/old.md": "---\nstatus: deprecated\nsuperseded_by: setup.md\n---\nNo title.",
    "blog/index.md": "# Blog",
    "blog/posts/news.md": POST.format("stale_after: 2026-02-01\n", "News"),
    "blog/posts/plan.md": POST.format("draft: true\n", "Quokka"),
}


def built(folder, name, config):
    (folder / "mkdocs.yml").write_text(config)
    mkdocs = Path(sys.executable).with_name("mkdocs")
    subprocess.run([mkdocs, "build", "--strict", "-d", name], cwd=folder, check=True)
    return Site(folder / name)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook")
    write_files(folder / "docs", FILES)
    overlay = f"{CONFIG}  - okf: {{overlay: true, now: '{NOW}'}}\n"
    return built(folder, "before", CONFIG), built(folder, "after", overlay)


def without_our_additions(page):
    for added in page.select("[data-okf-overlay], .okf-mark"):
        added.drop_tree()
    parts = page.select("article, .md-sidebar, .md-tabs, title")
    html = "".join(lxml.html.tostring(part, encoding="unicode") for part in parts)
    return re.sub(r"<!-- okf -->|\s+", "", html)


def test_every_page_is_the_same_but_for_our_additions(sites):
    before, after = sites
    pages = [file.relative_to(before.path).as_posix() for file in before.path.rglob("*.html")]
    assert len(pages) == 10
    for url in pages:
        old, new = (without_our_additions(Page(site.path / url, url)) for site in sites)
        assert old == new, url
    assert "Included." in after.page("guide/setup/").text(".tabbed-set")


def test_a_page_with_no_trust_key_is_the_same_to_the_byte(sites):
    before, after = sites
    for url in ("", "plain/", "tags/", "blog/", "404.html"):
        assert before.read(url) == after.read(url), url


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("<!-- <h1>Old</h1> -->\n\n# Title\n\nText.", "Title Deprecated"),
        ("Text.\n\n# Title", "Deprecated"),
        ("## Part\n\n# Title", "Deprecated"),
    ],
)
def test_the_banner_comes_before_the_text(build, text, opening):
    site = build({"index.md": f"---\nstatus: deprecated\n---\n{text}"}, overlay=True)
    assert site.page("").text().startswith(opening)


def test_a_page_with_a_trust_key_gains_a_banner_under_its_title(sites):
    site = sites[1]
    assert site.page("guide/setup/").select("h1 + * [data-okf-banner][data-freshness=stale]")
    assert site.page("guide/old/").links("[data-okf-banner]")["Setup"] == "guide/setup/"
    assert site.page("guide/old/").links("[data-okf-backlinks]") == {"Plain": "plain/"}
    assert "lead" in site.page("guide/").text("[data-okf-banner]")
    assert site.page("blog/2026/01/02/news/").banner.get("data-freshness") == "stale"


def test_the_queue_the_graph_and_the_exports_have_those_pages_and_no_others(sites):
    site = sites[1]
    assert {id_: (entry["url"], entry["type"]) for id_, entry in site.concepts.items()} == {
        "blog/posts/news": ("blog/2026/01/02/news/", None),
        "guide/index": ("guide/", None),
        "guide/old": ("guide/old/", None),
        "guide/setup": ("guide/setup/", "Note"),
    }
    assert site.page("_okf/review/").links()["Setup"] == "guide/setup/"
    assert "Graph" in site.page("_okf/tags/a/").text(".md-sidebar--primary .md-nav__item--active")
    assert json.loads(site.read("_okf/graph/graph.json"))["types"] == ["Page", "Note"]
    assert "%%Shown%%" in site.read("guide/setup.md")
    assert site.files_holding("quokka") == site.dead_links() == []
    assert "Unverified" not in site.read("search/search_index.json")


def test_hiding_takes_a_page_and_its_images_out(build):
    files = {
        "index.md": "# Home\n\n[Plan](/plan.md#a) [App](/app/) ![i](/both.png)",
        "plan.md": "---\ndraft: true\n---\n# Quokka\n\n![a](secret.png) ![b](both.png)",
        "unsigned.md": "---\nowner: human:a\n---\n# Quokka",
        "secret.png": "quokka",
        "both.png": "png",
    }
    config = {"nav": ["index.md", "plan.md", "unsigned.md", "_okf/review/"]}
    site = build(files, config, overlay=True, min_trust="human-reviewed", search=True)
    assert site.files_holding("quokka") == site.warnings == []
    assert site.page("").links() == {"Plan": "plan/#a", "App": "app/"}
    assert site.page("").select("article a")[1].get("href") == "/app/"
    assert (site.page("plan/").text("h1"), site.has("both.png")) == (
        "This page is not published",
        True,
    )


def test_an_overlay_and_a_mounted_bundle_link_to_each_other(build):
    files = {
        "index.md": "---\nstatus: deprecated\n---\n# Home\n\n[A](/kb/a.md)",
        "../kb/a.md": concept("[Home](/index.md) [Start](../index.md)"),
    }
    site = build(files, overlay=True, bundles=[{"path": "kb"}])
    assert site.page("").links()["A"] == "kb/a/"
    assert site.page("kb/a/").links("[data-okf-body]")["Start"] == ""
    assert "Start Deprecated" in site.page("kb/a/").text("[data-okf-body]")


def test_a_linked_file_is_read_as_mkdocs_reads_it(build, tmp_path):
    write_files(tmp_path, {"NOTES.md": "---\nstatus: draft\n---\nQuokka", "docs/index.md": "Hi"})
    (tmp_path / "docs/notes.md").symlink_to("../NOTES.md")
    assert build({}, overlay=True, drafts="hide").files_holding("quokka") == []


def test_without_overlay_the_blog_gets_a_clear_message(build, caplog):
    with pytest.raises(Abort):
        build({"blog/index.md": "# Blog"}, {"plugins": ["blog"]})
    assert "set `overlay: true`" in caplog.text


@pytest.fixture
def handbook(okf):
    plugins = [{"okf": {"overlay": True}}]
    config = {"site_name": "H", "theme": {"name": "material", "font": False}, "plugins": plugins}
    files = {
        "index.md": "---\nstale_after: 2020-01-01\n---\n# Home\n",
        "a.md": "# A\n\n[x](x.md)\n",
    }
    write_files(Path("docs"), {**files, "../mkdocs.yml": yaml.safe_dump(config)})
    return lambda words, **more: okf(f"{words} --config mkdocs.yml", **more)


def test_the_commands_work_on_pages_with_no_type(handbook, repo):
    assert re.findall(r"(\w+): ([a-z-]+) \(1\)", handbook("check docs")) == [("warning", "stale")]
    handbook("verify docs index a --by human:lead")
    repo.commit()
    assert sorted(path.name for path in Path("docs").iterdir()) == ["a.md", "index.md"]
    page = Path("docs/a.md")
    assert re.fullmatch(r"---\nverified:\n.*lead.*\n---\n# A\n\n\[x\]\(x.md\)\n", page.read_text())
    page.write_text(page.read_text().replace("# A", "# B"))
    assert "review-outdated" in handbook("check docs")
    assert "[-A-] {+B+}" in handbook("review docs a")
    handbook("deprecate docs a --successor index")
    handbook("move docs a guide/a")
    assert "Deprecated" in handbook("show docs guide/a")
    assert not Path("docs/log.md").exists()
    assert "no index is kept" in handbook("index docs")


def test_the_browser_signs_and_retires_them(handbook):
    before = Path("docs/index.md").read_text()
    with serving(".", "okf", "serve", "--config=mkdocs.yml", "--review", "--by=human:a") as server:
        client = Client(server)
        assert client.send("sign-off", "", digest=client.digest(""))[1]["ok"]
        server.wait_for("", 'data-tier="human-reviewed"')
        assert client.send("retire", "")[1]["ok"]
        assert not Path("docs/log.md").exists()
        assert all(client.send("undo", "")[1]["ok"] for _ in range(2))
    assert Path("docs/index.md").read_text() == before
