"""The dialects that reach past their own page: citations, embeds, relations and copied sites."""

from urllib.parse import unquote

import pytest

from mkdocs_okf import check, judge
from mkdocs_okf.bundle import embeds
from mkdocs_okf.render import diagram
from tests.sites import concept

BODY = "[data-okf-body]"
FLOW = "```mermaid\nflowchart LR\nA[Okapi] --> B\n```\n"


def findings(bundle, *names):
    return [f"{each.file}:{each.line} {each.name}" for each in check(bundle) if each.name in names]


def test_a_comment_is_in_no_file_of_the_site(build):
    body = "A %%[[b]] quokka%% B <!-- quokka -->\n\n> <!-- a\n> quokka -->\n\n%%\nquokka\n%%\nC"
    files = {"a.md": concept(body), "b.md": concept("![[a]]"), "index.md": "%%quokka%% Hi"}
    site = build(files, search=True)
    assert site.files_holding("quokka") == []
    assert site.page("a/").text(BODY) == "A B C"
    assert site.concepts["a"]["links"] == []
    assert "%%quokka%%" in build(files, dialects=False).page("").text(BODY)


def test_a_comment_that_hides_the_rest_is_a_warning(load):
    assert findings(load({"a.md": concept("A\n\n%%\nB")}), "unclosed-comment") == [
        "a.md:6 unclosed-comment"
    ]


def test_a_link_in_a_callout_is_checked_at_its_line_and_rewritten(build, load):
    body = '!!! note "é"\n\n    $x$ [b](/b.md)\n    [c](c.md)\n'
    files = {"d/a.md": concept(body), "b.md": concept()}
    assert findings(load(files), "broken-link") == ["d/a.md:7 broken-link"]
    site = build(files)
    assert site.page("d/a/").links(".admonition") == {"b": "b/"}
    assert '!!! note "é"\n\n    $x$ [b](../b.md)\n    c\n' in site.read("d/a.md")


def test_forty_citations_of_a_file_are_one_source(build):
    body = "Yes. ^[manual.md:3-4] " * 40 + "No. ^[listed.md, lost.md]^[A *note*.]"
    site = build(
        {
            "a.md": concept(body, sources=["/listed.md"]),
            "raw/manual-52bb813f.md": concept(title="Manual", stale_after="2026-01-01"),
            "listed.md": concept(title="Listed"),
        }
    )
    page = site.page("a/")
    assert [text.split(" ↩")[0] for text in page.texts("[data-okf-sources] li")] == [
        "Listed Unverified",
        "Manual Stale Unverified",
        "lost.md",
        "A note.",
    ]
    assert page.texts("[data-okf-sources] .okf-count") == ["Cited 40 times"]
    assert page.texts(".okf-cite")[-4:] == ["2", "1", "3", "4"]
    assert "Relies on something stale" in page.text("[data-okf-banner]")
    copy = site.read("a.md")
    assert copy.count("[^cited-1] (3-4)") == 40
    assert "[^cited-1]: [Manual](./raw/manual-52bb813f.md) (Stale" in copy


def test_an_embed_shows_a_section_with_its_own_links_and_warnings(build):
    text = (
        "## Oil\n\n[Near](near.md)[^n] ^rule\n\n### Kind\n\nThin.\n\n## Gas\n\nNumbat.\n\n[^n]: N"
    )
    site = build(
        {
            "a.md": concept("- Read ![[b#Oil]] first.\n\n![[b#^rule]]\n\n## Kind"),
            "d/b.md": concept(text, title="Boiler", status="deprecated"),
            "d/near.md": concept(),
        }
    )
    page = site.page("a/")
    assert page.texts(".okf-embed") == [
        "Boiler › Oil Deprecated UnverifiedNear† Kind Thin.",
        "Boiler Deprecated UnverifiedNear†",
    ]
    assert page.links("li .okf-embed")["Near"] == "d/near/"
    assert [each.tag for each in page.select(f"{BODY} [id]")] == ["h2"]
    copy = site.read("a.md")
    assert "- Read \n  > From [Boiler](./d/b.md#oil) (Deprecated, Unverified):\n  >\n" in copy
    assert "  > [Near](./d/near.md)[^d-b:n]" in copy
    assert "Numbat" not in copy + page.html


def test_an_embed_of_a_hidden_page_or_in_a_circle_is_a_link(build):
    files = {
        "a.md": concept("A ![[b]] ![[c]] ![[b#Gone]]"),
        "b.md": concept("B ![[a]]"),
        "c.md": concept("Quokka.", title="Quokka", status="draft"),
    }
    site = build(files, drafts="hide")
    assert len(site.page("a/").select(".okf-embed")) == 1
    assert site.page("a/").links(BODY)["c"] == "c/"
    assert site.files_holding("quokka") == []


def test_embeds_that_multiply_are_cut_off(build):
    site = build({f"p{n}.md": concept(f"![[p{n + 1}]]\n\n" * 10) for n in range(9)})
    assert len(site.page("p0/").select(".okf-embed")) == embeds.MAX_EMBEDS
    assert site.read("p0.md").count("From [") == embeds.MAX_EMBEDS


@pytest.mark.parametrize(
    ("keys", "linked", "relied_on"),
    [
        ("related: [[b]], [[c|See]]", "bc", ""),
        ("related: [[b]]\nsee-also:\n- [[c]]", "bc", ""),
        ("related: b.md, c.md", "bc", ""),
        ("depends_on: [b, The C, numpy]", "bc", "bc"),
        ("parent: '[[b]]'\nsize: [[1, 2]]\nshell: '[[ -f c ]]'", "b", ""),
        ("sources: [[b]], [[c]]", "bc", "bc"),
        ("sources: [[b]]", "b", "b"),
        ("sources:\n- [[b]]\n- resource: '[[c]]'", "bc", "bc"),
        ("status: deprecated\nsuperseded_by: [[b]]", "b", ""),
    ],
)
def test_frontmatter_links(load, keys, linked, relied_on):
    page = f"---\ntype: Note\n{keys}\n---\n"
    bundle = load({"a.md": page, "b.md": concept(), "c.md": concept(title="The C")})
    targets = [target.path for _, target in bundle.links["a.md"] if target.path.endswith(".md")]
    assert targets == [f"{name}.md" for name in linked]
    assert judge(bundle)["a"].relies_on == tuple(f"{name}.md" for name in relied_on)
    assert {each.level for each in check(bundle)} <= {"note"}


def test_one_section_names_each_relation_once(build):
    files = {name: concept() for name in ("source.md", "plain.md", "kin.md")}
    files["a.md"] = concept(
        "[p](plain.md) [m](mutual.md) [k](kin.md)", sources=["source.md"], see_also=["kin", "[[x]]"]
    )
    files |= {"mutual.md": concept("[a](a.md)"), "user.md": concept(depends_on=["a.md"])}
    page = build(files).page("a/")
    assert page.texts("article h2") == ["Sources", "Connections"]
    assert page.texts("[data-okf-backlinks] li") == ["Both ways mutual", "Depends on this user"]
    assert page.texts(".okf-near__outgoing li") == [
        *("See also kin", "See also x", "plain", "Source source")
    ]
    assert page.select(".okf-extra") == []


@pytest.mark.parametrize(
    ("link", "leads_to"),
    [
        ("/docs/tools/#use", "tools/#use"),
        ("tools", "tools/"),
        ("../tools/", "tools/"),
        ("/pricing?a#b", "https://a.example/pricing?a#b"),
        ("/unwritten.md", None),
    ],
)
def test_a_copied_page_links_as_its_original_does(build, link, leads_to):
    site = build(
        {
            "a.md": concept(f"[x]({link}) ![i](/i.png)", resource="https://a.example/docs/intro"),
            "tools.md": concept("## Use", resource="https://a.example/docs/tools/"),
        }
    )
    assert site.page("a/").links(BODY).get("x") == leads_to
    assert site.page("a/").links(BODY)["i"] == "https://a.example/i.png"
    assert site.page("a/").select(f"{BODY} img") == []


@pytest.mark.parametrize(
    ("link", "fragment"),
    [
        ("[x](b.md#fees--costs)", "fees--costs"),
        ("[x](b.md#Fees-costs)", "fees--costs"),
        ("[x](b.md#fees--costs-1)", "fees--costs-1"),
        ("[[b#Set up|x]]", "own"),
        ("[[b#^id|x]]", "^id"),
        ("[x](b.md#raw)", "raw"),
        ("[x](b.md#limits)", None),
    ],
)
def test_a_link_to_a_section(build, link, fragment):
    body = "## Fees & costs\n## Fees & costs\n## Set up {#own}\n\nA <a name=raw></a> ^id"
    site = build({"a.md": concept(link), "b.md": concept(body)}, rules={"broken-anchor": "error"})
    page = site.page("a/")
    assert page.links(BODY)["x"] == f"b/#{fragment or 'limits'}"
    assert bool(site.page("b/").select(f"[id='{fragment}']")) == bool(fragment)
    assert page.text(BODY) == ("x" if fragment else "x No such section")
    assert ["a.md:4: broken-anchor" in each for each in site.warnings] == [True] * (not fragment)


def test_a_diagram_is_an_image_with_its_text_beside_it(build):
    body = FLOW.replace("B\n", 'B["<img src=https://a.example onerror=go()>"]\nclick A call go()\n')
    page = build({"a.md": concept(body)}).page("a/")
    (image,) = page.select(".okf-diagram svg > *")
    assert image.get("href").startswith("data:image/svg+xml,")
    assert ">Okapi<" in unquote(image.get("href"))
    assert "A[Okapi]" in page.text(".okf-diagram details")
    assert page.select(f"{BODY} :is(script, style, img, a), .mermaid") == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("```mermaid\nflowchart LR\nA -->\n```", "parse error"),
        (FLOW.replace("B\n", "B\nA --> C\n" * 3000), "too large"),
        (FLOW.replace("B\n", " & ".join(f"n{n}" for n in range(300)) + "\n"), "too large"),
        (FLOW * (diagram.MAX_ON_A_PAGE + 1), "split the page"),
    ],
    ids=["wrong", "long", "wide", "many"],
)
def test_a_diagram_that_fails_is_code_with_a_finding(build, load, body, cause):
    (found,) = check(load({"a.md": concept(body)}))
    assert (found.name, cause in found.message) == ("bad-diagram", True)
    site = build({"a.md": concept(body)}, rules={"bad-diagram": "error"})
    assert "flowchart LR" in site.page("a/").text(".okf-diagram__remark + .highlight")
    assert len(site.warnings) == 1
