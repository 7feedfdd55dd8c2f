import pytest

from mkdocs_okf.bundle.model import Fault
from tests.bundle.samples import Load, computation, concept, found

MB = 1024 * 1024


def aliases(levels: int) -> str:
    lines = (f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]" for n in range(levels))
    return "\n".join(["k0: &k0 [x]", *lines])


def nested(levels: int, inner: str = "") -> str:
    return "[" * levels + inner + "]" * levels


PAST = {
    "file": concept().ljust(10 * MB + 1, "x"),
    "frontmatter": concept("k: " + "x" * MB),
    "frontmatter, in bytes": concept("k: " + "é" * (MB // 2)),
    "flow YAML": concept(f"k: {nested(100)}"),
    "flow YAML past the parser's own limit": concept(f"k: {nested(5000)}"),
    "block YAML": concept("k:\n" + "- " * 5000 + "x"),
    "YAML through an alias": concept(f"a: &a {nested(60)}\nb: {nested(60, '*a')}"),
    "aliases": concept(aliases(40)),
    "aliases of long text": concept(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 20}]"),
    "quotes": concept(body=">" * 101 + " x"),
    "lists": concept(body="- " * 101 + "x"),
    "emphasis": concept(body="**" * 101 + "x" + "**" * 101),
    "HTML": concept(body="<div>" * 101 + "</div>"),
}
WITHIN = {
    "file": concept(body="```\n").ljust(10 * MB, "x"),
    "frontmatter": concept("k: " + "x" * (MB - 20)),
    "YAML": concept(f"k: {nested(99)}"),
    "aliases": concept(aliases(8)),
    "quotes": concept(body=">" * 100 + " x"),
    "lists": concept(body="- " * 100 + "x"),
    "siblings": concept(body="<div>x</div><br><p>" * 500),
}


@pytest.mark.parametrize("case", PAST)
def test_past_a_limit(load: Load, case: str) -> None:
    bundle = load({"a.md": PAST[case], "b.md": concept(body="[x](a.md)")})
    refused = bundle.documents["a.md"]
    assert (refused.fault, refused.body, list(bundle.concepts)) == (Fault.FILE, "", ["b"])
    assert [(each.file, each.name) for each in bundle.findings] == [("a.md", "over-limit")]


@pytest.mark.parametrize("case", WITHIN)
def test_within_a_limit(load: Load, case: str) -> None:
    assert found(load({"a.md": WITHIN[case]})) == []


def test_folders_nested_too_deeply(load: Load) -> None:
    bundle = load({"a.md": concept(), "d/" * 101 + "b.md": concept()})
    assert found(bundle) == ["d/" * 101 + ":1 over-limit"]


def test_a_computation_file_past_the_limit(load: Load) -> None:
    bundle = load({"a.md": computation("computation: q.sql"), "q.sql": PAST["file"]})
    assert "a.md:3 missing-computation" in found(bundle)
