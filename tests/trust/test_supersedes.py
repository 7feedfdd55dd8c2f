import pytest

from mkdocs_okf import check, judge
from tests.sites import concept

REVIEW = {"verified": {"by": "human:lead", "at": "2026-01-01"}}


@pytest.mark.parametrize(
    ("old", "new", "retires"),
    [
        ({}, {}, True),
        (REVIEW, REVIEW, True),
        (REVIEW, {}, False),
        ({}, {"status": "draft"}, False),
        ({}, {"status": "deprecated"}, False),
        ({}, {"publish": False}, False),
    ],
)
@pytest.mark.parametrize("name", ["old.md", ["old"], "[[old]]"])
def test_only_a_current_page_that_is_as_trusted_retires_another(load, old, new, retires, name):
    bundle = load({"old.md": concept(**old), "new.md": concept(supersedes=name, **new)})
    assert ("deprecated" in judge(bundle)["old"].warnings) == retires
    assert [each.name for each in check(bundle)] == ([] if retires else ["not-superseded"])


def test_a_chain_leads_to_its_end_and_warns_dependants(build):
    files = {"v1.md": concept("Quokka"), "user.md": concept(sources=["v1.md"])}
    files |= {"v2.md": concept(supersedes="v1.md"), "v3.md": concept(supersedes="v2.md")}
    concepts = build(files).concepts
    assert [concepts[id_]["superseded_by"] for id_ in ("v1", "v2", "v3")] == ["v3", "v3", None]
    assert concepts["user"]["warnings"] == ["relies-on-deprecated"]
    assert build(files, deprecated="hide").files_holding("quokka") == []


def test_a_date_of_writing_in_the_future_is_a_warning_and_no_change_in_a_source(load):
    source = concept(generated={"by": "bot/1", "at": "2099-01-01"})
    bundle = load({"t.md": source, "a.md": concept(sources=["t.md"], **REVIEW)})
    assert [(each.name, each.level) for each in check(bundle)] == [("future-date", "warning")]


def test_under_an_overlay_the_old_page_gains_a_banner(build):
    site = build({"old.md": "# Old", "new.md": "---\nsupersedes: old.md\n---\n# New"}, overlay=True)
    assert site.page("old/").links("[data-okf-banner]") == {"New": "new/"}
