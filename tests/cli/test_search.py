import json
from pathlib import Path

import pytest

from tests.search import ranking
from tests.sites import concept

REVIEW = {"by": "human:lead", "at": "2026-03-04"}
FILES = {
    "a.md": concept("Lakes.\n\n## Depth\n\nSome are deep.", tags=["Water"], verified=REVIEW),
    "b.md": concept("Lakes.", type="Table", stale_after="2020-01-01"),
    "c.md": concept("Lakes, and quokkas.", status="retired", superseded_by="a.md"),
}


def search(okf, *words):
    return json.loads(okf("search kb --format json", *words))


@pytest.mark.parametrize("case", ranking.CASES, ids=lambda case: case["query"])
def test_ranking(okf, kb, case):
    kb.write(ranking.FILES)
    answer = search(okf, case["query"], "--limit=20")
    found = ["#".join(filter(None, (r["id"], r["section"]))) for r in answer["results"]]
    ranking.assert_answers(case, found, answer["corrected"])


def test_a_result_has_its_verdict_and_its_best_section(okf, kb):
    kb.write(FILES)
    assert okf("search kb are lakes deeep") == (
        "Showing results for: are lakes deep\n"
        "- a#depth\n  a (Human-reviewed)\n  Some are deep.\n"
        "- b\n  b (Stale, Unverified)\n  Lakes.\n"
        "- c\n  c (Deprecated, Unverified; use a)\n  Lakes, and quokkas.\n"
    )
    answer = search(okf, "lakes", "--limit=1", "--type=table")
    assert (answer["format"], answer["total"]) == (1, 1)
    assert answer["results"][0].items() >= {"id": "b", "freshness": "stale"}.items()


@pytest.mark.parametrize(
    ("option", "ids"),
    [
        ("--tag=water", "a"),
        ("--tier=unverified", "bdc"),
        ("--status=deprecated", "c"),
        ("--freshness=not-stale", "ac"),
        ("--warning=unreadable-date", "d"),
    ],
)
def test_filters(okf, kb, option, ids):
    kb.write({**FILES, "d.md": concept(stale_after="03/04/2027")})
    assert [each["id"] for each in search(okf, "", option)["results"]] == list(ids)


def test_a_config_hides_pages_from_search_and_show(okf, kb):
    kb.write({**FILES, "d.md": concept(status="draft")})
    config = "site_name: S\ndocs_dir: kb\nplugins: [{okf: {deprecated: hide, drafts: hide}}]"
    Path("mkdocs.yml").write_text(config)
    assert okf("search kb quokas --config mkdocs.yml") == "No page matches. Try other words.\n"
    assert "'c' has been retired; use 'a'" in okf("show kb c --config mkdocs.yml", status=2)
    assert "No published page is named 'd'" in okf("show kb d --config mkdocs.yml", status=2)


def test_an_unknown_warning_is_refused(okf, kb):
    kb.write(FILES)
    assert "try disputed, deprecated" in okf("search kb lakes --warning late", status=2)


FILLER = "Filler about nothing at all. " * 60
TABLE = "| Case | Approved by |\n|---|---|\n"


@pytest.mark.parametrize(
    ("body", "passage"),
    [
        (f"{TABLE}| Storm | Any |\n| Quokka | Lead |\n", f"{TABLE}| Quokka | Lead |"),
        (
            f"| Case   | Approved by |\n|--------|----------|\n| Quokka{' ' * 900}| Lead |",
            f"{TABLE}| Quokka | Lead |",
        ),
        ("A quokka runs ~~14~~ 30 days. %%Secret%%", "A quokka runs ~~14~~ 30 days."),
        ("<del>\n\nOld.\n\nA quokka.\n\nOld.\n\n</del>", "<del>A quokka.</del>"),
        ("- One\n    - A quokka,\n      or two\n- Three", "- A quokka,\n  or two"),
        ("A quokka eats:\n\n- Leaves\n\n## Other\n\nNo.", "A quokka eats:\n\n- Leaves"),
        ("```py\nquokka = 1\n```", "```py\nquokka = 1\n```"),
    ],
)
def test_a_passage_keeps_its_shape_and_show_leads_to_it(okf, kb, body, passage):
    kb.write({"a.md": concept(f"Café 知识. {FILLER}\n\n" * 4 + body)})
    (result,) = search(okf, "quokka")["results"]
    assert result["passage"] == passage
    shown = json.loads(okf(f"show kb a --format json --offset {result['offset']}"))["text"]
    assert "quokka" in shown.lower()[:30]


@pytest.mark.parametrize(("opening", "closing"), [("~~", "~~"), ("```\n", "\n```")])
def test_a_part_of_a_long_block_is_still_struck_or_code(okf, kb, opening, closing):
    kb.write({"a.md": concept(f"{opening}{FILLER}A quokka. {FILLER}End{closing}")})
    passage = search(okf, "quokka")["results"][0]["passage"]
    assert (passage[: len(opening)], passage[-len(closing) :]) == (opening, closing)
    assert "A quokka." in passage
    assert len(passage) < 400


def test_an_excerpt_parts_cells_and_leaves_out_what_is_struck(okf, kb):
    kb.write({"a.md": concept(f"{TABLE}| Quokka | ~~Any~~ Lead |")})
    assert search(okf, "quokka")["results"][0]["excerpt"] == "Quokka | Lead"


def test_show_says_who_reviewed_the_earlier_version_and_when_the_page_was_written(okf, kb):
    kb.write({"a.md": concept("14 days", generated={"at": "2026-01-02"})})
    okf("verify kb a --by human:controller")
    kb.edit("a.md", "14 days", "3 days")
    said = okf("show kb a")
    assert "It was reviewed by human:controller on" in said
    assert "Written on 2026-01-02." in said
