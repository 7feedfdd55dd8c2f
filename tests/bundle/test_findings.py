import re

import pytest

from mkdocs_okf import Level, check
from mkdocs_okf.bundle.findings import DEFAULT_LEVELS
from tests.bundle.samples import NOW, PROJECT, Files, Load, computation, concept, found

CODE = "# Computation\n```\nSELECT 1\n```"
RETIRED = "status: deprecated\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prose.", ["1 missing-type"]),
        (concept(body="日本語\n\n[x](gone.md)\n[x](a)"), ["7 broken-link", "8 loose-link"]),
        (concept(body="<div>\né\n<img src=gone.png>\n</div>"), ["7 broken-link"]),
        (concept("title: a: b\n  c\nsources: gone.md"), ["3 bad-frontmatter", "5 broken-link"]),
        (concept("tags: a, b"), ["3 comma-in-tags"]),
        (concept("title: [a, b]"), ["3 invalid-field"]),
        (concept("generated: bot/1"), ["3 invalid-field"]),
        (concept("generated: {at: 2030-01-01}"), ["3 incomplete-entry"]),
        (concept("sources:\n- the binder\n- title: x"), ["5 incomplete-entry"]),
        (concept("verified: {at: 2030-01-01}"), ["3 incomplete-entry"]),
        (concept("not: [{why: x}]"), ["3 incomplete-entry"]),
        (concept("timestamp: 2030/01/01"), ["3 loose-date"]),
        (concept("stale_after: never"), ["3 unreadable-date"]),
        (concept("stale_after: 2030-01-01"), ["3 stale"]),
        (concept(RETIRED + "stale_after: 2030-01-01"), []),
        (concept("verified:\n  by: bot/1\n  at: 2031-01-01"), ["5 future-verification"]),
        (
            concept("timestamp: 2030-02-01\nverified: {by: 'human:a', at: 2030-01-01}"),
            ["4 review-outdated"],
        ),
        (concept("sources: old.md"), ["1 weak-foundation"]),
        (concept(RETIRED + "superseded_by: a.md"), ["4 invalid-successor"]),
        (concept(RETIRED + "superseded_by: https://a.example"), []),
        (concept("superseded_by: old.md"), ["3 invalid-successor"]),
        (computation("runtime: sqlite", CODE), ["1 incomplete-contract"]),
        (computation("attester: {resource: 'tool:x'}", CODE), ["1 incomplete-contract"]),
        (computation("runtime: r\nattester: {resource: 'tool:x'}"), ["1 missing-computation"]),
    ],
)
def test_name_and_line(load: Load, text: str, expected: list[str]) -> None:
    bundle = load({"a.md": text, "old.md": concept(RETIRED)})
    assert found(bundle) == [f"a.md:{each}" for each in expected]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"index.md": "---\nokf_version: '7'\n---\n"}, ["index.md:2 unknown-version"]),
        (
            {
                "a.md": concept(RETIRED + "superseded_by: b.md"),
                "b.md": concept(RETIRED + "superseded_by: a.md"),
                "c.md": concept(RETIRED + "superseded_by: a.md"),
            },
            ["a.md:4 invalid-successor", "b.md:4 invalid-successor"],
        ),
    ],
)
def test_findings_about_the_bundle(load: Load, files: Files, expected: list[str]) -> None:
    assert found(load(files)) == expected


def test_rules_change_levels(load: Load) -> None:
    bundle = load({"a.md": "[x](gone.md)"})
    [finding] = check(bundle, NOW, rules={"broken-link": "error", "missing-type": "ignore"})
    assert (finding.name, finding.level) == ("broken-link", Level.ERROR)


@pytest.mark.parametrize(
    ("rules", "advice"), [({"broken-links": "note"}, "try broken-link"), ({"stale": "x"}, "use")]
)
def test_a_wrong_rule(load: Load, rules: dict[str, str], advice: str) -> None:
    with pytest.raises(ValueError, match=advice):
        check(load({"a.md": concept()}), NOW, rules=rules)


def test_a_finding_prints_as_one_short_line(load: Load) -> None:
    [finding] = check(load({"a.md": concept(rf'stale_after: "\e[2J\n{"x" * 999}"')}), NOW)
    assert str(finding).startswith("a.md:3: unreadable-date: ")
    assert str(finding).isprintable()
    assert len(str(finding)) < 300


def test_the_reference_lists_every_finding_with_its_level() -> None:
    page = (PROJECT / "docs/findings.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `([\w-]+)` \| (\w+) \|", page, re.M)) == DEFAULT_LEVELS
