"""Where links lead on the site, and which assets are published."""

import pytest

from tests.sites import concept

PNG = b"\x89PNG\r\n\x1a\n\x00"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'


@pytest.mark.parametrize("directory_urls", [True, False])
def test_each_kind_of_link(build, directory_urls):
    body = (
        "[abs](/t/x%20y.md?q=1#keys) [rel](../t/x%20y) [dir](../t/) [home](/) [[Wide table]] "
        "[unwritten](/later.md) [out](../../secret.md) [odd](ssh://host) "
        "<a href='/t/index.md'>raw</a> ![chart](/t/c.png) [here](#top)"
    )
    files = {"m/a.md": concept(body), "t/x y.md": concept("## Keys", title="Wide table")}
    site = build({**files, "t/c.png": PNG}, config={"use_directory_urls": directory_urls})
    table, folder, home, own = (
        ("t/x y/", "t/", "", "m/a/")
        if directory_urls
        else ("t/x y.html", "t/index.html", "index.html", "m/a.html")
    )
    page = site.page(own)
    assert page.links("[data-okf-body]") == {
        "abs": f"{table}#keys",
        "rel": table,
        "dir": folder,
        "home": home,
        "Wide table": table,
        "raw": folder,
        "here": f"{own}#top",
    }
    assert page.texts(".okf-missing") == ["unwritten", "out", "odd"]
    assert [page.resolve(image.get("src")) for image in page.select("article img")] == ["t/c.png"]
    assert site.warnings == site.dead_links() == []


@pytest.mark.parametrize("directory_urls", [True, False])
def test_every_file_has_a_page_of_its_own(build, directory_urls):
    names = ["g", "g/README", "g/index/x", "README", "templates/t", "assets/a", "search/s", "404"]
    names += ["3.10/v1.2", "okf.json", "sitemap.xml/x", "_okf/graph", "g/page-2", "a#b?c%d", "é"]
    files = {f"{name}.md": concept(f"Body {n}.") for n, name in enumerate(names)}
    files["g/index.md"] = "Listing text."
    site = build(files, config={"use_directory_urls": directory_urls})
    for number, name in enumerate(names):
        page = site.page(site.page("").resolve(site.concepts[name]["url"]))
        assert page.text("[data-okf-body]") == f"Body {number}."
    assert site.concepts["g"]["url"] == ("g/" if directory_urls else "g.html")
    assert site.files_holding("Listing text.")
    assert site.warnings == site.dead_links() == []


def test_a_path_field_may_name_the_root(build):
    page = build({"d/a.md": concept(sources=["/"], resource="/index.md")}).page("d/a/")
    assert page.links("[data-okf-sources]") == page.links(".okf-resource") == {"Test site": ""}


def test_only_assets_that_something_refers_to_are_published(build):
    files = {
        "a.md": concept("[data](d.csv)"),
        "css/own.css": "a{background:url('../bg.png')}",
        **dict.fromkeys(("d.csv", "CNAME", "robots.txt", "unlinked.json", ".env"), "x"),
        **dict.fromkeys(("bg.png", "logo.png", "assets/images/favicon.png", "spare.png"), PNG),
    }
    theme = {"name": "material", "font": False, "logo": "logo.png"}
    site = build(files, config={"extra_css": ["css/own.css"], "theme": theme})
    published = {name for name in files if name != "a.md" and site.has(name)}
    assert files.keys() - published == {"a.md", "unlinked.json", ".env", "spare.png"}
    assert site.file("assets/images/favicon.png").read_bytes() == PNG


def test_code_and_html_are_shown_and_never_served(build):
    script = "<script>go()</script>"
    assets = {"p.html": script, "index.html": script, "s.js": "go()", "blob.xhtml": b"\0" * 9}
    site = build({"a.md": concept(" ".join(f"[{n}]({n})" for n in assets)), **assets})
    links = site.page("a/").links("[data-okf-body]")
    assert links.pop("blob.xhtml") == "blob.xhtml.bin"
    assert {name: site.page(url).text("article pre") for name, url in links.items()} == {
        name: assets[name] for name in links
    }
    assert site.files_holding(script) == []


def test_an_svg_cannot_run_script(build):
    shapes = {
        "plain": '<circle r="4"/>',
        "script": "<script>go()</script>",
        "handler": '<g onload="go()"/>',
        "link": '<a href="javascript:go()"/>',
        "animated": '<set attributeName="href" to="javascript:go()"/>',
        "broken": "<g><script>go()",
    }
    files = {f"{name}.svg": SVG.format(shape) for name, shape in shapes.items()}
    site = build({"a.md": concept(" ".join(f"![x]({name})" for name in files)), **files})
    assert site.read("plain.svg") == files.pop("plain.svg")
    for name in files:
        assert "go()" not in site.read(name)
        assert 'viewBox="0 0 9 9"' in site.read(name)


def test_nothing_outside_the_bundle_or_excluded_is_published(build, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/link.md").symlink_to("../far.md")
    for name in ("loop", "loop2"):
        (tmp_path / "docs" / name).symlink_to(".")
    secret = concept("Okapi")
    files = dict.fromkeys(("../far.md", ".git/x.md", "tmp/x.md", "old.md", "wip.md"), secret)
    site = build(
        {"a.md": concept("[x](../far.md) [y](tmp/x.md)", computation="../far.md"), **files},
        config={"exclude_docs": "old.md", "draft_docs": "wip.md"},
        exclude="tmp/",
    )
    assert list(site.concepts) == ["a"]
    assert site.files_holding("Okapi") == []
    assert any("skipped-file" in line for line in site.log)


def test_a_bundle_at_every_limit_of_nesting_builds(build):
    deep = (
        "---\ntype: Note\nx: " + "{a: " * 98 + "leaf" + "}" * 98 + "\n---\n" + "> " * 99 + "Text."
    )
    url = "d/" * 99 + "a/"
    site = build({f"{url[:-1]}.md": deep})
    assert site.warnings == []
    assert "leaf" in site.read(url)
