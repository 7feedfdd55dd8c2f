"""What programs read: okf.json, llms.txt and concepts as Markdown."""

import json
import re
from types import SimpleNamespace
from urllib.parse import unquote, urljoin

import pytest
import yaml

from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.render.relink import relink
from tests.sites import concept


def targets(markdown):
    return re.findall(r"\]\(([^)]+)\)", markdown)


def test_okf_json(build):
    old = concept(
        "[b](b.md) [self](a.md) [plain](p.md)",
        title="A",
        tags=["t"],
        status="deprecated",
        superseded_by="/d/c.md",
        stale_after="2026-10-01T01:00:00+02:00",
    )
    site = build({"d/a.md": old, "d/b.md": concept(), "d/c.md": concept(), "d/p.md": "Plain."})
    assert json.loads(site.read("okf.json"))["format"] == 1
    assert site.concepts["d/a"] == {
        "id": "d/a",
        "bundle": "",
        "url": "d/a/",
        "title": "A",
        "type": "Note",
        "description": None,
        "tags": ["t"],
        "status": "deprecated",
        "tier": "unverified",
        "proven": False,
        "warnings": ["deprecated", "stale"],
        "review_outdated": False,
        "source_changed": False,
        "source_disagrees": False,
        "tests_failed": False,
        "owners": [],
        "freshness": "stale",
        "stale_after": "2026-09-30T23:00:00Z",
        "superseded_by": "d/c",
        "links": ["d/b", "d/c"],
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('é [*a* `]`](a "t") [](a) [x](gone) end', "é [*a* `]`](A) [](A) x end"),
        ("[a][r] [r]\n\n[r]: a\n", "[a](A) [r](A)\n\n\n"),
        ("[![i](b)](a) ![j](gone)", "[![i](B)](A) j"),
        ("[[a]] [[b|two]] [[gone]] \\[[c]]", "[a](A) [two](B) gone \\[[c]]"),
        ("<a href='a'>a</a> <img src=b>", "<a href='A'>a</a> <img src=B>"),
        ("`[a](a)` [e](https://e.example) [s](#s)", "`[a](a)` [e](https://e.example) [s](#s)"),
    ],
)
def test_relink(before, after):
    linker = SimpleNamespace(
        url=lambda reference: None if reference.text == "gone" else reference.text.upper(),
        remark=lambda _: "",
    )
    assert relink(parse_document("a.md", before.encode()), linker) == after


def test_a_concept_as_markdown_states_its_verdict_and_its_links_resolve(build):
    old = concept(
        "See [b](/b), [[p]] and [later](later.md).[^s] ![i](i.png)",
        status="deprecated",
        superseded_by="/b.md",
        sources=[{"id": "s", "resource": "/s.md"}],
    )
    files = {"d/a.md": old, "d/i.png": b"png", "b.md": concept(), "p.md": "Plain."}
    site = build({**files, "s.md": concept(stale_after="2026-01-01")})
    text = site.read(site.page("d/a/").links(".okf-actions")["View as Markdown"])
    _, head, body = text.split("---\n", 2)
    assert yaml.safe_load(head).items() >= {"status": "deprecated", "tier": "unverified"}.items()
    assert body.strip().splitlines()[:3] == [
        "> **Verdict as of 2026-10-01: Deprecated, Relies on something stale, Unverified.**",
        "> Use [b](../b.md) instead.",
        "> Relies on something stale: [s](../s.md).",
    ]
    assert "\n[^s]: " in body
    found = {urljoin("d/a.md", target) for target in targets(body)}
    assert found == {"b.md", "s.md", "p/", "d/i.png"}
    assert all(map(site.has, found))


@pytest.mark.parametrize(("count", "files"), [(3, 1), (260, 4)])
def test_llms_txt_reaches_every_concept(build, count, files):
    concepts = {f"big/c {number}.md": concept() for number in range(count)}
    site = build({**concepts, "old.md": concept(title="[Old]", status="deprecated")})
    assert site.read("llms.txt").startswith("# Test site\n\n> ")
    reached, waiting = set(), ["llms.txt"]
    for name in waiting:
        for url in targets(site.read(name)):
            path = unquote(url.removeprefix("https://example.org/kb/"))
            waiting.append(path) if path.endswith(".txt") else reached.add(path)
    assert reached == {*concepts, "old.md", "okf.json"}
    assert len(waiting) == files
    assert any("## Optional\n\n- [\\[Old\\]]" in site.read(name) for name in waiting)
