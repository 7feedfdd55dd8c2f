"""Indexes, pages by tag and type, and the navigation."""

import pytest

from tests.sites import concept

NAV = ".md-sidebar--primary"


def test_a_generated_index_lists_folders_and_then_each_type(build):
    files = {
        "d/t.md": concept(type="Table", description="Rows.", stale_after="2026-01-01"),
        "d/m.md": concept(type="Metric"),
        "d/read-me.md": "No frontmatter.",
        "d/sub_dir/x.md": concept(),
    }
    page = build(files).page("d/")
    assert page.texts("article h2") == ["Folders", "Metric", "Table", "Pages"]
    assert page.texts(".okf-rows li") == [
        "Sub dir 1 page",
        "m Unverified",
        "t Stale Unverified Rows.",
        "read-me",
    ]


def test_an_authored_index_keeps_its_text_and_is_completed(build, tmp_path):
    files = {
        "index.md": "---\nlicense: CC0\n---\n# Handbook\n\nHello.\n\n* [First](a.md) - read it\n",
        "a.md": concept(status="draft", tags=["C++"]),
        "b.md": concept(type="Rule", tags=["C#", "C++"]),
    }
    site = build(files)
    home = site.page("")
    assert home.texts("h1") == ["Handbook"]
    assert home.text("[data-okf-body]") == "Hello. First Draft Unverified - read it"
    assert "Also in this folder" in home.texts("article h2")
    assert home.links(".okf-rows") == {"b": "b/"}
    assert "2 concepts of 2 types" in home.text(".okf-summary")
    assert "CC0" in home.text(".okf-summary")
    tags = site.page("_okf/tags/").links(".okf-chips")
    assert list(site.page(tags["C++"]).links(".okf-rows")) == ["b", "a"]
    assert list(site.page(tags["C#"]).links(".okf-rows")) == ["b"]
    assert site.page("_okf/types/rule/").links(".okf-rows") == {"b": "b/"}
    assert {file.name for file in (tmp_path / "docs").iterdir()} == files.keys()


def test_a_large_folder_is_paged_and_its_navigation_bounded(build):
    site = build({f"big/p{number:03}.md": concept() for number in range(205)})
    first = site.page("big/")
    second = site.page(first.links(".okf-pager")["2"])
    assert len(first.links(".okf-rows")) == 200
    assert list(second.links(".okf-rows")) == [f"p{number}" for number in range(200, 205)]
    nav = site.page("big/p100/").links(NAV)
    assert [title for title in nav if title.startswith("p")] == [f"p{n:03}" for n in range(90, 110)]
    assert nav["All in this folder…"] == "big/"
    assert "p000" not in site.page("").links(NAV)


def test_an_explicit_nav_is_respected(build):
    files = {f"{name}.md": concept(title=name.upper()) for name in ("a", "b", "c", "f/x")}
    nav = [{"Mine": "b.md"}, "a.md", {"Gone": ["h.md"]}, {"Tree": "f/"}, {"Map": "_okf/graph/"}]
    site = build({**files, "h.md": concept(status="draft")}, config={"nav": nav}, drafts="hide")
    links = site.page("c/").links(f"{NAV} li")
    assert links == {"Mine": "b/", "A": "a/", "Tree": "f/", "F/X": "f/x/", "Map": "_okf/graph/"}
    assert "Gone" not in site.page("c/").text(NAV)
    assert site.page("b/").texts("h1") == ["B"]
    assert site.warnings == []


def test_a_folder_is_named_by_its_index_unless_a_generator_headed_that(build):
    indexes = {
        "guides": "# How to\n\nProse.\n\n# More\n\n- x",
        "notes": "# Note\n\n- x",
        "parts": "# Subdirectories\n\n- x",
        "sections": "# One\n\n- x\n\n# Two\n\n- y",
        "web-pages": "# /web-pages: a listing\n\n- x",
    }
    files = {f"{folder}/index.md": text for folder, text in indexes.items()}
    site = build({**files, "notes/a.md": concept()})
    assert list(site.page("").links(".okf-rows")) == [
        "How to",
        "Notes",
        "Parts",
        "Sections",
        "Web pages",
    ]
    assert site.page("web-pages/").texts("article h1, article h2") == ["/web-pages: a listing"]


def test_tags_and_types_that_differ_only_in_case_are_one(build):
    files = {
        "a.md": concept(type="metric", tags=["SQL", "sql"]),
        "b.md": concept(type="Metric", tags=["SQL"]),
        "c.md": concept(type="Metric", tags=["sql", "SQL"]),
    }
    site = build(files)
    assert site.page("_okf/tags/").texts(".okf-chips li") == ["SQL 3"]
    assert site.page("_okf/types/").texts(".okf-chips li") == ["Metric 3"]
    assert site.page("a/").links(".okf-labels") == {
        "metric": "_okf/types/metric/",
        "SQL": "_okf/tags/sql/",
    }
    assert site.concepts["a"]["type"] == "metric"


def test_numbers_in_titles_sort_by_value(build):
    site = build({f"{name}.md": concept(title=f"Page {name}") for name in (10, 2, 1)})
    assert site.page("").texts(".okf-rows a") == ["Page 1", "Page 2", "Page 10"]


@pytest.mark.parametrize(
    ("head", "entry"), [("", "- [E{0}](a.md)\n"), ("| Name |\n|-|\n", "| [E{0}][r] |\n")]
)
def test_a_long_index_is_paged(build, head, entry):
    first, second = ("".join(map(entry.format, r)) for r in (range(300), range(300, 450)))
    index = f"# Kb\n\n## One\n\n{head}{first}\n## Two\n\n{head}{second}\n[r]: a.md\n"
    site = build({"index.md": index, "a.md": concept("[two](/#two)"), "b.md": concept()})
    pages = [site.page(url) for url in ("", "page-2/", "page-3/")]
    entries = [page.texts("[data-okf-body] :is(li, td) a") for page in pages]
    assert [len(each) for each in entries] == [200, 200, 50]
    assert [name for each in entries for name in each] == [f"E{n}" for n in range(450)]
    assert [page.texts("article h2") for page in pages] == [
        *(["One"], ["One", "Two"], ["Two", "Also in this folder"])
    ]
    assert pages[0].links(".okf-pager") == {"1": "", "2": "page-2/", "3": "page-3/"}
    assert site.page("a/").links("[data-okf-body]") == {"two": "page-2/#two"}
    assert site.dead_links() == []
