import re
import shutil

import pytest

import mkdocs_okf
from tests.bundle.samples import NOW, PROJECT, Load, concept

PAGE = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
PUBLIC = "Bundle BundleError Document Finding Freshness Level Tier Verdict check judge load_bundle"


def test_the_public_names_are_these_and_are_documented() -> None:
    assert sorted(mkdocs_okf.__all__) == PUBLIC.split()
    for name in mkdocs_okf.__all__:
        assert hasattr(mkdocs_okf, name)
        assert f"`{name}" in PAGE


def test_every_promised_attribute_exists(load: Load) -> None:
    bundle = load({"a.md": concept(body="[x](gone.md)")})
    values = [
        bundle,
        bundle.concepts["a"],
        mkdocs_okf.judge(bundle)["a"],
        *mkdocs_okf.check(bundle),
    ]
    by_class = {type(value).__name__: value for value in values}
    promised = re.findall(r"^\| `(\w+)\.(\w+)` \|", PAGE, re.M)
    assert {owner for owner, _ in promised} == by_class.keys()
    assert [pair for pair in promised if not hasattr(by_class[pair[0]], pair[1])] == []


def test_the_example_prints_what_the_page_says(
    monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.M | re.S))
    monkeypatch.chdir(PROJECT)
    exec(blocks["python"], {})
    assert capsys.readouterr().out == blocks["text"]


def test_the_example_bundle_has_only_the_flaws_that_it_means_to_show(tmp_path) -> None:
    copy = shutil.copytree(PROJECT / "bundles/tidewater", tmp_path / "kb")  # without our history
    bundle = mkdocs_okf.load_bundle(copy)
    verdicts = mkdocs_okf.judge(bundle, NOW).values()
    assert {verdict.tier for verdict in verdicts} == set(mkdocs_okf.Tier)
    assert {verdict.freshness for verdict in verdicts} == set(mkdocs_okf.Freshness)
    assert [(each.file, each.name) for each in mkdocs_okf.check(bundle, NOW)] == [
        ("about.md", "missing-type"),
        ("computations/availability-by-station.md", "weak-foundation"),
        ("glossary/rebalancing.md", "broken-link"),
        ("metrics/active-riders.md", "review-outdated"),
        ("metrics/station-availability.md", "weak-foundation"),
        ("metrics/trips-per-bike.md", "weak-foundation"),
        ("playbooks/month-end-close.md", "source-changed"),
        ("playbooks/storm-closure.md", "unreadable-date"),
        ("policies/service-levels.md", "stale"),
    ]
