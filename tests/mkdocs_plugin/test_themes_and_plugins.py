"""Living with other themes, plugins, overrides and hosts."""

import subprocess
import sys

import pytest

from tests.sites import Site, concept

FILES = {
    "d/a.md": concept("[b](/b.md)", tags=["R&D"], stale_after="2026-01-01"),
    "b.md": concept(status="draft"),
}


def material(**settings):
    return {"name": "material", "font": False, **settings}


@pytest.mark.parametrize(
    "theme",
    [
        {"name": "mkdocs", "highlightjs": False},
        material(features=["navigation.tabs", "navigation.sections", "navigation.path"]),
        material(features=["navigation.indexes", "navigation.prune", "toc.integrate"]),
        material(language="zh"),
    ],
)
def test_banners_links_and_indexes_work_with(build, theme):
    site = build(FILES, {"theme": theme})
    page = site.page("d/a/")
    assert page.banner.get("data-freshness") == "stale"
    assert page.links("[data-okf-body]") == {"b": "b/"}
    assert site.page("d/").links(".okf-rows") == {"a": "d/a/"}
    assert site.warnings == site.dead_links() == []


def test_a_custom_dir_overrides_frame_partials_and_text(build):
    overrides = {
        "../own/main.html": '{% extends "base.html" %}{% block announce %}Ours{% endblock %}',
        "../own/okf/ending.html": "<p id=end>{{ document.id }}</p>",
        "../own/okf/text/de/trust.yml": "stale: Veraltet",
    }
    site = build(FILES | overrides, {"theme": material(custom_dir="own", language="de")})
    page = site.page("d/a/")
    assert page.texts(".md-banner, #end") == ["Ours", "d/a"]
    assert page.texts("[data-okf-banner] strong") == ["Veraltet.", "Unverified."]
    assert not (site.path / "okf").exists()


def test_other_plugins_see_and_change_our_pages(build):
    hooks = (
        "def on_page_markdown(markdown, **_): return markdown + ' [added](/d/a.md)'\n"
        "def on_page_content(html, page, **_): return f'{html}<p id=seen>{page.file.src_uri}'\n"
    )
    page = build(FILES | {"../hooks.py": hooks}, {"hooks": ["hooks.py"]}).page("b/")
    assert page.links("[data-okf-body]") == {"added": "d/a/"}
    assert page.text("#seen") == "b.md"


def test_the_tags_plugin_lists_concepts(build):
    files = {f"../kb/{name}": text for name, text in FILES.items()}
    files["index.md"] = "# Tags\n\n<!-- material/tags -->\n"
    site = build(files, {"plugins": ["tags"]}, bundles=[{"path": "kb"}])
    assert site.page("").texts("article .md-tag") == ["R&D"]
    assert site.page("").links("article li") == {"a": "kb/d/a/"}


@pytest.mark.parametrize(
    ("bundles", "folder", "url"),
    [([], "", "d/a b/"), ([{"path": "kb", "mount": "x"}], "../kb/", "x/d/a b/")],
)
def test_edit_and_report_links(build, bundles, folder, url):
    config = {"repo_url": "https://github.com/org/repo", "edit_uri": "edit/main/docs/"}
    site = build({f"{folder}d/a b.md": concept()}, config, bundles=bundles)
    links = site.page(url).links(".okf-actions")
    where = "kb" if bundles else "docs"
    assert links["Edit this page"] == f"https://github.com/org/repo/edit/main/{where}/d/a%20b.md"
    assert links["Report a problem"].startswith("https://github.com/org/repo/issues/new?title=")


def test_properdocs_builds_the_same_pages(build, tmp_path):
    expected = build(FILES).page("d/a/").text()
    command = [sys.executable, "-m", "properdocs", "build", "--strict", "-d", "other"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert Site(tmp_path / "other").page("d/a/").text() == expected
