"""Links, images and entries as other tools let people write them."""

from pathlib import Path

import pytest

from mkdocs_okf import load_bundle
from tests.sites import Site, concept, write_files

POOL = (
    "# Pool\n\n## Winter\n\n### Hours\n\nNine.\n\n## Spring\n\n## Summer\n\n### Hours\n\nSix.\n\n"
    "## C# club\n"
)
FILES = {
    "pool.md": concept(POOL, title="Pool"),
    "Boats/Boats.md": concept(),
    "sea/tides.md": concept(title="Spring Tide Table"),
    "sea/ebb-and-flow.md": concept(title="Ebb"),
    "sea/same.md": concept(),
    "land/same.md": concept(),
    "pictures/007.jpg": "",
    "pictures/007.jpg.md": concept(),
    "manual.pdf": "",
}


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("[[pool#Summer#Hours]]", "pool.md#hours-1"),
        ("[[pool#Pool#Winter#Hours]]", "pool.md#hours"),
        ("[[pool#C# club]]", "pool.md#c-club"),
        ("[[pool#Spring#Hours]]", "pool.md#spring#hours lacks"),
        ("[[Boats]]", "Boats/Boats.md"),
        ("[x](Boats)", "Boats"),
        ("[[Spring-Tide-Table]]", "sea/tides.md"),
        ("[[ebb and_flow]]", "sea/ebb-and-flow.md"),
        ("[x](tides.md)", "sea/tides.md loose"),
        ("![x](007.jpg)", "pictures/007.jpg loose"),
        ("[x](same.md)", "same.md missing"),
        ("[x](./tides.md)", "tides.md missing"),
        ("![[007.jpg]]", "pictures/007.jpg"),
        ("![[pictures/007.jpg]]", "pictures/007.jpg"),
        ("[[manual.pdf#page=10]]", "manual.pdf#page=10"),
        ("[x](/team/docs/kb/pool.md)", "pool.md loose"),
        ("[x](../../docs/kb/pool)", "pool.md loose"),
        ("[x](/other/kb/pool.md)", "other/kb/pool.md missing"),
    ],
)
def test_what_a_link_leads_to(tmp_path, written, target):
    write_files(tmp_path / "team/docs/kb", {**FILES, "a.md": concept(written)})
    ((_, found),) = load_bundle(tmp_path / "team/docs/kb").links["a.md"]
    states = {"loose": found.loose, "lacks": found.lacks_section}
    states["missing"] = found.kind.name == "MISSING"
    where = f"{found.path}#{found.fragment}".rstrip("#")
    assert " ".join([where, *filter(states.get, states)]) == target


def test_images_embeds_and_descriptions_are_shown_as_they_were_meant(build):
    body = (
        "![A saw|200](007.jpg) ![[007.jpg|A saw|90x60]] [![[007.jpg|80]]](pool.md) ![2024](007.jpg)"
        "\n\n[Manual](manual.pdf#page=10&zoom=50)\n\n![[pool#Summer#Hours]]"
    )
    site = build({**FILES, "a.md": concept(body, description="Set `a < b` <i>first</i>.")})
    page = site.page("a/")
    assert [(i.get("alt"), i.get("width")) for i in page.select("article img")] == [
        ("A saw", "200"),
        ("A saw", "90"),
        ("007.jpg", "80"),
        ("2024", None),
    ]
    assert page.select("a[href='../pool/'] > img")
    assert page.links()["Manual"] == "manual.pdf#page=10&zoom=50"
    assert page.text(".okf-embed").endswith("Six.")
    for shown in (page, site.page("")):
        assert "Set <code>a &lt; b</code> &lt;i&gt;first" in shown.html
        assert "`" not in shown.html


def test_a_link_to_a_file_beside_the_bundle_leads_to_the_forge(okf, kb, repo):
    links = "[a](../src/app.py#L2) [b](/src) [c](../src/gone.py) [d](../secret.env)"
    kb.write({"a.md": concept(links), "index.md": "[Read me](../README.md)"})
    config = "{site_name: S, docs_dir: kb, repo_url: 'https://github.com/o/r', plugins: [okf]}"
    others = {"src/app.py": "1\n2\n", "README.md": "", "secret.env": "", ".gitignore": "*.env"}
    write_files(Path(), {**others, "mkdocs.yml": config})
    repo.commit()
    okf("build kb --out site")
    assert Site(Path("site")).page("a/").links("[data-okf-body]") == {
        "a": "https://github.com/o/r/blob/HEAD/src/app.py#L2",
        "b": "https://github.com/o/r/tree/HEAD/src",
    }
    assert "/blob/HEAD/README.md" in okf("show kb index")
    assert okf("check kb").count("leads outside") == 2
    write_files(Path(), {"src/gone.py": "", "src/app.py": "A link is no source."})
    said = okf("show kb a")
    assert "blob/HEAD/src/gone.py" in said
    assert "changed" not in said


@pytest.mark.parametrize(
    ("line", "is_cut"),
    [
        ("title: Ticket #532 follow-up", True),
        ("description: Use the # sign", True),
        ("colour: #fff", True),
        ("tags:\n- a #b", True),
        ('title: "Ticket #531" # fine', False),
        ("title: C# and a#b", False),
        ("owner: team:a # for now", False),
        ("status: draft #todo", False),
        ("description: |\n  Ticket #5", False),
    ],
)
def test_a_value_that_yaml_cuts_is_reported(load, line, is_cut):
    findings = load({"a.md": f"---\ntype: Note\n{line}\n---\n"}).findings
    assert ("cut-value" in [each.name for each in findings]) is is_cut


def test_a_retired_pages_address_leads_to_its_successor_whatever_either_is(build):
    def retired(successor):
        return concept("Okapi.", status="deprecated", superseded_by=successor)

    files = {
        "handbook.md": "# Handbook",
        "kb/new.md": concept(),
        "kb/rules.pdf": "",
        "kb/gone/index.md": retired("/new.md"),
        "kb/kept/index.md": retired("/new.md"),
        "kb/kept/a.md": concept(),
        "kb/to-site.md": retired("../handbook.md"),
        "kb/to-file.md": retired("rules.pdf"),
        "kb/by-way.md": retired("to-file.md"),
    }
    site = build(files, bundles=[{"path": "docs/kb"}], deprecated="hide")
    for name, wanted in [
        ("gone", "kb/new/"),
        ("kept", "kb/new/"),
        ("to-site", "handbook/"),
        ("to-file", "kb/rules.pdf"),
        ("by-way", "kb/rules.pdf"),
    ]:
        assert list(site.page(f"kb/{name}/").links(".okf-banner").values()) == [wanted], name
    assert (site.files_holding("okapi"), site.dead_links(), site.warnings) == ([], [], [])


ENTRY, OTHER = '<a href="plan.md">Okapi</a>', '<a href="a.md">Kept</a>'


@pytest.mark.parametrize(
    "index",
    [
        f"<ul>\n<li>{ENTRY}: okapi\n<li>{OTHER}\n</ul>",
        f"<ol><li>{OTHER}<ul><li>{ENTRY}\nokapi</ul></ol>",
        f"<table><tr><td>{ENTRY}<td>okapi\n<tr><td>{OTHER}</table>",
        f"<dl><dt>{ENTRY}\n<dd>okapi\n<dt>{OTHER}<dd>Yes</dl>",
        f'<div>\n<div class="card">\n<h3>{ENTRY}</h3>\n<p>okapi</p>\n</div>\n{OTHER}</div>',
        f"<details><summary>{ENTRY}</summary>\n\nokapi\n\n</details>\n\n{OTHER}",
        f"<p>{ENTRY}\nokapi\n\nSee {OTHER}",
        "Pages:\n[Okapi](plan.md) - okapi\n[Kept](a.md)",
        "- [Okapi](left-out.md) - okapi\n- [Kept](a.md)",
    ],
)
def test_no_hidden_pages_entry_stays_in_an_index(okf, kb, index):
    hidden = {"plan.md": concept(private=True), "left-out.md": "", "sea/left-out.md": concept()}
    kb.write({"index.md": f"# Home\n\n{index}\n", "a.md": concept(), **hidden})
    config = "{site_name: S, docs_dir: kb, exclude_docs: /left-out.md, plugins: [okf]}"
    Path("mkdocs.yml").write_text(config)
    said = okf("show kb index")
    assert "Kept" in said
    assert "okapi" not in said.lower()


def test_two_pages_that_link_to_each_other_show_that_on_both_sides(build):
    page = build({"a.md": concept("[B](b.md)"), "b.md": concept("[A](a.md)")}).page("a/")
    assert page.links(".okf-near__incoming") == page.links(".okf-near__outgoing") == {"b": "b/"}


def test_the_contents_of_the_one_file_export_keep_their_nesting(okf, kb):
    kb.write({"a/one.md": concept(), "a/b/two.md": concept(), "c/three.md": concept()})
    okf("export html kb --out kb.html")
    links = Site(Path()).page("kb.html").select(".okf-contents li > a")
    depths = {a.text: len(a.xpath("ancestor::ul")) for a in links}
    assert depths == {"one": 2, "two": 3, "three": 2}
