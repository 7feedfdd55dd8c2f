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
        "Showing results for: lakes deep\n"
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
        ("--tier=unverified", "bc"),
        ("--status=deprecated", "c"),
        ("--freshness=not-stale", "ac"),
    ],
)
def test_filters(okf, kb, option, ids):
    kb.write(FILES)
    assert [each["id"] for each in search(okf, "", option)["results"]] == list(ids)


def test_a_config_hides_pages_from_search_and_show(okf, kb):
    kb.write({**FILES, "d.md": concept(status="draft")})
    config = "site_name: S\ndocs_dir: kb\nplugins: [{okf: {deprecated: hide, drafts: hide}}]"
    Path("mkdocs.yml").write_text(config)
    assert okf("search kb quokas --config mkdocs.yml") == "No page matches. Try other words.\n"
    assert "'c' has been retired; use 'a'" in okf("show kb c --config mkdocs.yml", status=2)
    assert "No published page is named 'd'" in okf("show kb d --config mkdocs.yml", status=2)
