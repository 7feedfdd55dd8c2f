from datetime import datetime

import pytest

from mkdocs_okf import judge
from tests.bundle.samples import NOW, Files, Load, computation, concept

WRITTEN = "generated: {by: bot/1, at: 2030-03-01T12:00:00Z}\n"
STALE = "stale_after: 2030-01-01\n"
DEPRECATED = "status: deprecated\n"


def verified(*entries: str) -> str:
    pairs = (entry.split(maxsplit=1) for entry in entries)
    return "verified:\n" + "".join(f"- {{by: '{by}', at: {at}}}\n" for by, at in pairs)


@pytest.mark.parametrize(
    ("keys", "tier", "outdated"),
    [
        ("", "unverified", False),
        ("generated: {by: 'human:owner', at: 2030-01-01}", "unverified", False),
        ("verified: {by: 'human:owner'}", "unverified", False),
        ("verified: true", "unverified", False),
        (verified("bot/1 2030-01-01"), "machine-confirmed", False),
        (verified("team:humans 2030-01-01"), "machine-confirmed", False),
        (verified("bot/1 2030-02-01", "human:owner 2030-01-01"), "human-reviewed", False),
        (WRITTEN + verified("human:owner 2030-03-01T12:00:00Z"), "human-reviewed", False),
        (WRITTEN + verified("human:owner 2030-03-01T12:59:00+01:00"), "unverified", True),
        (WRITTEN + verified("human:owner 2030-03-01"), "unverified", True),
        (WRITTEN + verified("bot/1 2030-01-01"), "unverified", False),
        (WRITTEN + verified("human:a 2030-01-01", "bot/1 2030-04-01"), "machine-confirmed", True),
        (WRITTEN + verified("human:a 2030-01-01", "human:b 2030-04-01"), "human-reviewed", False),
        ("timestamp: 2030-03-01\n" + verified("human:a 2030-01-01"), "unverified", True),
        ("generated: 2030-03-01\n" + verified("human:a 2030-01-01"), "unverified", True),
        ("timestamp: lately\n" + verified("human:a 2030-01-01"), "unverified", True),
        (verified("human:a lately"), "unverified", True),
        (verified("human:a 2030-06-16T00:00:00Z"), "human-reviewed", False),
        (verified("human:a 2030-06-16T00:00:01Z"), "unverified", True),
        (verified("human:a 2030-01-01, x-okf-digest: 'v1:00'"), "unverified", True),
        (verified("human:a 2030-01-01, x-okf-digest: 'v9:00'"), "unverified", True),
        (STALE + DEPRECATED + verified("human:a 2030-01-01"), "human-reviewed", False),
    ],
)
def test_tier(load: Load, keys: str, tier: str, outdated: bool) -> None:
    verdict = judge(load({"a.md": concept(keys)}), NOW)["a"]
    assert (verdict.tier, verdict.review_outdated) == (tier, outdated)


@pytest.mark.parametrize(
    ("value", "freshness"),
    [
        ("", "none"),
        ("2030-06-15", "stale"),
        ("2030-06-15T00:00:01Z", "fresh"),
        ("'2030-06-15T00:30:00+01:00'", "stale"),
        ("01/02/2099", "unreadable"),
        ("[2099-01-01]", "unreadable"),
    ],
)
def test_freshness(load: Load, value: str, freshness: str) -> None:
    assert judge(load({"a.md": concept(f"stale_after: {value}")}), NOW)["a"].freshness == freshness


def test_a_naive_clock_is_utc(load: Load) -> None:
    bundle = load({"a.md": concept(STALE)})
    assert judge(bundle, datetime.fromisoformat("2030-01-01"))["a"].freshness == "stale"


RELIANCE: dict[str, tuple[Files, list[str]]] = {
    "a source": ({"a.md": concept("sources: b.md"), "b.md": concept(STALE)}, ["b.md"]),
    "an executor and an attester": (
        {
            "a.md": computation("executor: {resource: b.md}\nattester: {resource: c.md}"),
            "b.md": concept(DEPRECATED),
            "c.md": concept(STALE),
        },
        ["b.md", "c.md"],
    ),
    "further down": (
        {
            "a.md": concept("sources: c.md"),
            "c.md": concept(STALE + "sources: b.md"),
            "b.md": concept(DEPRECATED),
        },
        ["c.md", "b.md"],
    ),
    "a linked computation": ({"a.md": concept(body="[[b]]"), "b.md": computation(STALE)}, ["b.md"]),
    "not any other link": ({"a.md": concept(body="[x](b.md)"), "b.md": concept(STALE)}, []),
    "not its resource": ({"a.md": concept("resource: b.md"), "b.md": concept(STALE)}, []),
    "not a computation that relies on it": (
        {
            "a.md": concept(body="Cited by [x](b.md)"),
            "b.md": computation(STALE + "sources: c.md"),
            "c.md": concept("sources: a.md"),
        },
        [],
    ),
    "not itself": (
        {"a.md": concept(STALE + "sources: b.md"), "b.md": concept("sources: a.md")},
        [],
    ),
    "not what it supersedes": (
        {
            "a.md": concept("sources: [b.md, c.md]"),
            "b.md": concept(DEPRECATED + "superseded_by: a.md"),
            "c.md": concept(DEPRECATED + "superseded_by: b.md"),
        },
        [],
    ),
    "not a draft, or one due later": (
        {
            "a.md": concept("sources: b.md"),
            "b.md": concept("status: draft\nstale_after: 2099-01-01"),
        },
        [],
    ),
}


@pytest.mark.parametrize(("files", "weak"), RELIANCE.values(), ids=RELIANCE)
def test_weak_foundations(load: Load, files: Files, weak: list[str]) -> None:
    verdict = judge(load(files), NOW)["a"]
    causes = verdict.causes_of("relies-on-stale") + verdict.causes_of("relies-on-deprecated")
    assert sorted(cause.path for cause in causes) == sorted(weak)


def test_a_long_chain_is_counted_and_leaves_the_tier_alone(load: Load) -> None:
    files = {f"{n}.md": concept(f"{STALE}sources: {n + 1}.md") for n in range(1, 1200)}
    files["0.md"] = concept(verified("human:a 2030-01-01") + "sources: 1.md")
    verdict = judge(load(files), NOW)["0"]
    (warning,) = verdict.all_warnings
    assert (verdict.tier, len(warning.causes), warning.more_causes) == ("human-reviewed", 5, 1194)


def test_a_long_way_to_a_cause_is_cut_short(load: Load) -> None:
    files = {f"{n}.md": concept(f"sources: [{n + 1}.md]") for n in range(9)}
    verdicts = judge(load(files | {"9.md": concept("stale_after: 2020-01-01")}), NOW)
    (cause,) = verdicts["0"].causes_of("relies-on-stale")
    assert (*cause.via, cause.path) == ("1.md", "2.md", "3.md", "4.md", "…", "9.md")


def test_the_nearest_cause_comes_first(load: Load) -> None:
    files = {
        "a.md": concept("sources: c.md"),
        "b.md": concept("stale_after: 2001-01-01"),
        "c.md": concept(STALE + "sources: b.md"),
    }
    causes = judge(load(files), NOW)["a"].causes_of("relies-on-stale")
    assert [(*each.via, each.path) for each in causes] == [("c.md",), ("c.md", "b.md")]
