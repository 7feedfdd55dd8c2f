"""Under `overlay`, a review covers the page as MkDocs wrote it."""

import json
from pathlib import Path

import pytest

from tests.mkdocs_plugin.serve.test_review_api import Client
from tests.serving import serving
from tests.sites import Site, write_files

CONFIG = """
site_name: Handbook
theme: {name: material, font: false}
extra: {days: 14}
hooks: [hook.py]
markdown_extensions: [admonition, footnotes, pymdownx.snippets, pymdownx.superfences,
                      pymdownx.tabbed: {alternate_style: true}]
plugins: [meta, macros, mkdocstrings: {handlers: {python: {paths: [.]}}}, okf: {overlay: true}]
"""
HOOK = """
import uuid

def on_post_page(html, **_):
    return html.replace("LATE", "fourteen").replace("STAMP", str(uuid.uuid4()))
"""
PAGES = {
    "snippet": '--8<-- "terms.txt"',
    "variable": "Within {{ days }} days.",
    "docstring": "::: fares.refund",
    "hook": "Within LATE days.",
    "image": '=== "One"\n\n    ![Chart](chart.svg)',
    "link": "!!! note\n\n    [Pay][pay]\n\n[pay]: https://example.org/pay",
    "callout": '!!! danger "Never"\n    Drop it.',
    "keys/page": "Text.",
    "typed": '<span class="okf-not-reviewed">Typed STAMP</span>',
    "stamp": 'Built <span class="okf-not-reviewed">STAMP</span>.',
    "same": "## A\n\nSee[^n] [it](index.md).\n\n```python\nx = 1\n```\n\n[^n]: A note.",
}
EDITS = [
    ("terms.txt", "14", "3"),
    ("mkdocs.yml", "days: 14", "days: 3"),
    ("fares.py", "whole", "half the"),
    ("hook.py", "fourteen", "three"),
    ("docs/chart.svg", "up", "down"),
    ("docs/link.md", "example.org", "example.net"),
    ("docs/callout.md", "    Drop", "Drop"),
    ("docs/keys/.meta.yml", "euro", "cent"),
    ("docs/typed.md", "Typed", "Edited"),
    ("docs/same.md", "See[^n] [it]", "See[^n]\n[it]"),
    (
        "mkdocs.yml",
        "footnotes,",
        "footnotes, toc: {permalink: true}, pymdownx.highlight: {linenums: true},",
    ),
]


@pytest.fixture
def handbook(okf, repo):
    write_files(Path("docs"), {f"{id_}.md": f"# Title\n\n{body}\n" for id_, body in PAGES.items()})
    files = {"mkdocs.yml": CONFIG, "hook.py": HOOK, "terms.txt": "Within 14 days.\n"}
    files |= {"fares.py": 'def refund():\n    """Pays back the whole fare."""\n'}
    files |= {"docs/chart.svg": "<svg>up</svg>", "docs/keys/.meta.yml": "unit: euro"}
    write_files(Path(), files | {"docs/index.md": "# Home", ".gitignore": "site\n__pycache__\n"})
    return lambda words, **more: okf(f"{words} --config mkdocs.yml", **more)


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def test_whatever_made_the_text_its_change_outdates_the_review_and_is_shown(handbook, repo):
    def outdated():
        findings = json.loads(handbook("check docs --format json"))["findings"]
        return {each["file"][:-3] for each in findings if each["name"] == "review-outdated"}

    handbook(f"verify docs {' '.join(PAGES)} --by human:lead")
    repo.commit()
    assert outdated() == set()
    for each in EDITS:
        edit(*each)
    assert outdated() == PAGES.keys() - {"stamp", "same"}
    assert "Within [-14-] {+3+} days." in handbook("review docs snippet")
    assert "unit: [-euro-] {+cent+}" in handbook("review docs keys/page")


@pytest.mark.parametrize(
    ("plugins", "keys"),
    [
        ("okf: {overlay: true, min_trust: human-reviewed}", "owner: human:lead"),
        ("encryptcontent: {kdf_pow: 2}, okf: {overlay: true}", "password: wombat-Q7x9-Lk2p-Zr5t"),
    ],
)
def test_what_needs_the_verdict_before_the_page_is_written_gets_it(okf, plugins, keys):
    config = f"site_name: S\nmarkdown_extensions: [pymdownx.snippets]\nplugins: [{plugins}]"
    pages = {f"docs/{id_}.md": f'---\n{keys}\n---\n--8<-- "{id_}.txt"' for id_ in "ab"}
    write_files(
        Path(), {"mkdocs.yml": config + "\ntheme: material", "a.txt": "A", "b.txt": "B", **pages}
    )
    okf("verify docs a b --by human:lead --config mkdocs.yml")
    Path("b.txt").write_text("Quokka")
    okf("build --config mkdocs.yml")
    site = Site(Path("site"))
    assert [id_ for id_, c in site.concepts.items() if c["tier"] == "human-reviewed"] == ["a"]
    assert site.files_holding("quokka") == []


def test_the_browser_shows_the_rendered_change_and_refuses_an_unseen_one(okf, repo):
    config = "site_name: S\ntheme: material\nmarkdown_extensions: [pymdownx.snippets]\n"
    files = {"docs/index.md": '--8<-- "terms.txt"', "terms.txt": "Within 14 days."}
    write_files(Path(), files | {"mkdocs.yml": f"{config}plugins: [okf: {{overlay: true}}]"})
    okf("verify docs index --by human:lead --config mkdocs.yml")
    repo.commit()
    edit("terms.txt", "14", "3")
    with serving(".", "okf", "serve", "--config=mkdocs.yml", "--review", "--by=human:a") as server:
        client = Client(server)
        assert "<del>14</del> <ins>3</ins>" in server.get("")
        seen = client.digest("")
        edit("terms.txt", "3", "4")
        assert client.send("sign-off", "", digest=seen)[1]["outdated"]
        assert "<ins>4</ins>" in server.get("")
        assert "human:a" not in Path("docs/index.md").read_text()


def test_a_sign_off_in_the_browser_takes_one_build(okf):
    hook = "def on_pre_build(**_):\n    open('builds', 'a').write('x')"
    config = "site_name: S\ntheme: material\nhooks: [hook.py]\nplugins: [okf: {overlay: true}]"
    page = "---\nowner: human:a\n---\nText."
    write_files(Path(), {"docs/index.md": page, "hook.py": hook, "mkdocs.yml": config})
    with serving(".", "okf", "serve", "--config=mkdocs.yml", "--review", "--by=human:a") as server:
        client = Client(server)
        assert client.send("sign-off", "", digest=client.digest(""))[1]["changed"]
        server.wait_for_log("Detected file changes")
        assert "Human-reviewed" in server.get("")
        assert Path("builds").read_text() == "xx"


def test_a_site_with_no_trust_key_has_a_way_in(okf):
    pages = ("index", "a", "guide/index", "guide/deep/b", "notes/c", "notes/d", "wrong")
    write_files(Path("docs"), {f"{name}.md": "# Title\n\nText.\n" for name in pages})
    Path("docs/guide/index.md").write_text("---\nowner: team:docs\n---\n# Guide\n")
    Path("mkdocs.yml").write_text("site_name: S\ntheme: material\nplugins: [okf: {overlay: true}]")
    okf("verify docs notes --by human:lead --config mkdocs.yml")
    okf("dispute docs wrong --by human:lead --reason No --config mkdocs.yml")
    okf("build --config mkdocs.yml --out site")
    concepts = Site(Path("site")).concepts
    assert {
        id_: (each["tier"], each["owners"], each["warnings"]) for id_, each in concepts.items()
    } == {
        "guide/index": ("unverified", ["team:docs"], []),
        "guide/deep/b": ("unverified", ["team:docs"], []),
        "notes/c": ("human-reviewed", [], []),
        "notes/d": ("human-reviewed", [], []),
        "wrong": ("unverified", [], ["disputed"]),
    }
