"""A row of the table of warnings, and a rule that raises it, are all that any view needs."""

import json

from mkdocs_okf.trust import verdicts
from mkdocs_okf.trust.warnings import WARNINGS, PageWarning, WarningKind
from tests.sites import concept


def test_a_new_warning_shows_everywhere(build, okf, monkeypatch):
    rules = verdicts.page_warnings

    def with_new_rule(page, now):
        return [*rules(page, now), *([PageWarning("damp")] if "damp" in page.tags else [])]

    monkeypatch.setattr(verdicts, "page_warnings", with_new_rule)
    damp = WarningKind("damp", "Too damp", travels_as="relies-on-damp", queues_as="damp")
    monkeypatch.setitem(WARNINGS, "damp", damp)
    monkeypatch.setitem(WARNINGS, "relies-on-damp", WarningKind("relies-on-damp", "Damp below"))
    site = build({"a.md": concept(tags=["damp"]), "b.md": concept("Wet.", sources=["a.md"])})

    assert [each["warnings"] for each in site.concepts.values()] == [["damp"], ["relies-on-damp"]]
    assert site.page("a/").texts(".okf-notice.okf-mark--warning") == ["Too damp."]
    assert site.page("b/").text(".okf-notice") == "Damp below. a"
    assert "Too damp" in site.page("").text(".okf-rows")
    assert site.page("_okf/review/").texts("[data-reason=damp]") == ["Too damp."]
    assert "> Damp below: [a](" in site.read("b.md")
    for file in ("llms.txt", "assets/okf/settings.js"):
        assert "Too damp" in site.read(file)
    assert {"damp": True} in [
        s["warnings"] for s in json.loads(site.read("_okf/graph/graph.json"))["standings"]
    ]
    assert json.loads(okf("search ../docs wet --format json"))["results"][0]["warnings"] == [
        "relies-on-damp"
    ]
    assert "Too damp" in okf("show ../docs a")
    assert "(damp; " in okf("review ../docs")


def test_each_warning_travels_as_one_that_the_table_has():
    assert {kind.travels_as for kind in WARNINGS.values()} - {None} <= WARNINGS.keys()
