import pytest

from mkdocs_okf.bundle.model import Role
from tests.bundle.samples import Load, concept, found

FILES = {
    "top.md": concept(body="## Café"),
    "fleet.md": concept(),
    "fleet/bikes.md": concept("title: C# on wheels\naliases: [Cycles]", "## Gear ratios"),
    "fleet/spare parts.md": concept("title: Twin"),
    "fleet/same.md": concept("title: Twin"),
    "fleet/map.png": "",
    "ops/near.md": concept(),
    "ops/deep/same.md": concept("title: Deep"),
    "../outside.md": concept(),
}
LOOSE, BROKEN = "loose-link", "broken-link"


def follow(load: Load, keys: str, body: str) -> tuple[str, list[str]]:
    bundle = load({**FILES, "ops/from.md": concept(keys, body)})
    [(_, target)] = bundle.links["ops/from.md"]
    where = f"{target.kind.name.lower()} {target.path}#{target.fragment}".rstrip("# ")
    return where, [each.split()[-1] for each in found(bundle)]


@pytest.mark.parametrize(
    ("written", "target", "finding"),
    [
        ("near.md", "document ops/near.md", None),
        ("./deep/../near.md", "document ops/near.md", None),
        ("/top.md", "document top.md", None),
        ("../top.md?plain=1#caf%C3%A9", "document top.md#café", None),
        ("#part", "document ops/from.md#part", "broken-anchor"),
        ("/fleet/spare%20parts.md", "document fleet/spare parts.md", None),
        ("</fleet/spare parts.md>", "document fleet/spare parts.md", None),
        ("/fleet/map.png", "asset fleet/map.png", None),
        ("/fleet/", "folder fleet", None),
        ("/fleet/index.md", "folder fleet", None),
        ("..", "folder", None),
        ("https://a.example/top.md", "external https://a.example/top.md", None),
        ("//a.example/x", "external //a.example/x", None),
        ("near", "document ops/near.md", LOOSE),
        ("fleet/bikes.md", "document fleet/bikes.md", LOOSE),
        ("fleet/bikes", "document fleet/bikes.md", LOOSE),
        ("/kb/top.md", "document top.md", LOOSE),
        ("../../kb/top.md", "document top.md", LOOSE),
        ("/other/top.md", "missing other/top.md", BROKEN),
        ("/Top.md", "missing Top.md", BROKEN),
        ("../../outside.md", "missing ../outside.md", BROKEN),
        ("/%2e%2e/outside.md", "missing ../outside.md", BROKEN),
    ],
)
def test_body_link(load: Load, written: str, target: str, finding: str | None) -> None:
    assert follow(load, "", f"[text]({written})") == (target, [finding] if finding else [])


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("[[near]]", "document ops/near.md"),
        ("[[fleet/same|label]]", "document fleet/same.md"),
        ("[[Bikes#Gear ratios]]", "document fleet/bikes.md#gear-ratios"),
        ("[[c# on wheels]]", "document fleet/bikes.md"),
        ("[[Cycles]]", "document fleet/bikes.md"),
        ("![[map.png]]", "asset fleet/map.png"),
        ("[[same]]", "missing same"),
        ("[[Twin]]", "missing Twin"),
    ],
)
def test_wikilink(load: Load, written: str, target: str) -> None:
    assert follow(load, "", written) == (target, [BROKEN] if "missing" in target else [])


@pytest.mark.parametrize(
    ("keys", "target", "finding"),
    [
        ("resource: /top.md", "document top.md", None),
        ("resource: bigquery:fleet.trips", "external bigquery:fleet.trips", None),
        ("sources: every query in May", "prose every query in May", None),
        ("sources: 'Interview: the workshop'", "prose Interview: the workshop", None),
        ("sources: fleet/bikes.md", "document fleet/bikes.md", LOOSE),
        ("sources: gone.md#part", "missing ops/gone.md", BROKEN),
        ("executor: {resource: near.md}", "document ops/near.md", None),
        ("attester: {resource: gone}", "missing ops/gone", BROKEN),
        ("status: deprecated\nsuperseded_by: near", "document ops/near.md", LOOSE),
    ],
)
def test_path_field(load: Load, keys: str, target: str, finding: str | None) -> None:
    assert follow(load, keys, "") == (target, [finding] if finding else [])


def test_edges_join_two_different_concepts(load: Load) -> None:
    body = "[x](b.md) [x](b.md#again) [x](a.md) [x](plain.md) [x](log.md)"
    files = {"b.md": concept(), "c.md": concept(), "plain.md": "", "log.md": ""}
    bundle = load({"a.md": concept("sources: c.md", body), **files})
    assert sorted(bundle.linked_concepts("a.md", *Role)) == ["b.md", "c.md"]
