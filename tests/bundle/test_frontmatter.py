from operator import attrgetter

import pytest

from mkdocs_okf.bundle.model import Fault, Parameter
from tests.bundle.samples import Load, computation, concept, found


@pytest.mark.parametrize(
    ("keys", "field", "value"),
    [
        ("title: 1.50", "title", "1.50"),
        ("title: off", "title", "off"),
        ("title: 0x1F", "title", "0x1F"),
        ("title: 2031-02-31", "title", "2031-02-31"),
        ("title: 'null'", "title", "null"),
        ("title: !!python/name:os.getcwd text", "title", "text"),
        ("description: >\n  Two\n  lines.", "description", "Two lines."),
        ("description:", "description", None),
        ("description: ~", "description", None),
        ("description: ''", "description", None),
        ("description: []", "description", None),
        ("tags: fleet", "tags", ("fleet",)),
        ("tags: [on, 007, on, null]", "tags", ("on", "007")),
        ("", "status", "stable"),
        ("status: DRAFT", "status", "draft"),
        ("status: In Review", "status", "In Review"),
        ("Generated: {BY: bot/1}", "generated_by", "bot/1"),
        ("timestamp: 2030-01-02", "generated_at.text", "2030-01-02"),
        ("timestamp: 2030-01-02\ngenerated: {by: b/1}", "generated_at.text", "2030-01-02"),
        ("timestamp: x\ngenerated: {by: b/1, at: 2030-01-03}", "generated_at.text", "2030-01-03"),
        ("Owner: {teams: [a, {b: no}]}", "extra", {"Owner": {"teams": ("a", {"b": "no"})}}),
        ("generated: {by: b/1, seed: 4}", "extra", {"generated.seed": "4"}),
        ("a: &shared x\nb: *shared", "extra", {"a": "x", "b": "x"}),
    ],
)
def test_values(load: Load, keys: str, field: str, value: object) -> None:
    assert attrgetter(field)(load({"a.md": concept(keys)}).concepts["a"].meta) == value


@pytest.mark.parametrize(
    ("keys", "field", "value", "line"),
    [
        ("title: Docks: a guide", "title", "Docks: a guide", 3),
        ("title: Docks:", "title", "Docks:", 3),
        ('tags: a\ntitle: Say "hi": \\n', "title", 'Say "hi": \\n', 4),
        ("title: One: two\n  three\nstatus: draft", "title", "One: two three", 3),
        ("title: a: b\ndescription: |\n  c: d: e", "description", "c: d: e", 3),
        ("generated:\n  by: bot: two", "generated_by", "bot: two", 4),
        ("generated:\n\xa0\xa0by: bot/1", "generated_by", "bot/1", 4),
        ("status:\xa0draft", "status", "draft", 3),
        ("title: One\nTitle: Two", "title", "Two", 4),
        ("status: deprecated\nstatus: stable", "status", "deprecated", 4),
        ("status: draft\nstatus: Deprecated", "status", "deprecated", 4),
        ("status: draft\nstatus: live", "status", "draft", 4),
        ("status: draft\nstatus:", "status", "draft", 4),
    ],
)
def test_repaired_but_an_error(load: Load, keys: str, field: str, value: str, line: int) -> None:
    bundle = load({"a.md": concept(keys)})
    assert getattr(bundle.concepts["a"].meta, field) == value
    assert found(bundle) == [f"a.md:{line} bad-frontmatter"]


@pytest.mark.parametrize(
    ("head", "line"),
    [
        (concept("tags: [a,\ntitle: b"), 3),
        (concept("title: ok\ndescription: 'open"), 4),
        (concept("title: *nowhere"), 3),
        (concept("title: é\nnote: \x07"), 4),
        (concept("title: a\n  status: draft"), 4),
        ("\n\n" + concept("tags: {"), 5),
        ("---\n- a list\n---\n", 2),
        ("---\ntype: Note\ntags:\n- a\n\n", 1),
    ],
)
def test_unreadable_metadata_leaves_the_body(load: Load, head: str, line: int) -> None:
    bundle = load({"a.md": f"{head}The body.\n"})
    page = bundle.documents["a.md"]
    assert (page.fault, page.body.strip()) == (Fault.METADATA, "The body.")
    assert found(bundle) == [f"a.md:{line} bad-frontmatter"]


def test_an_opening_rule_is_not_frontmatter(load: Load) -> None:
    page = load({"a.md": "---\nJust prose.\n"}).documents["a.md"]
    assert (page.fault, page.body) == (None, "---\nJust prose.\n")


def test_a_string_of_tags_is_not_split(load: Load) -> None:
    assert load({"a.md": concept("tags: bikes, docks")}).concepts["a"].tags == ("bikes, docks",)


@pytest.mark.parametrize(
    ("sources", "resources"),
    [
        ("the binder", ["the binder"]),
        ("{resource: the binder}", ["the binder"]),
        ("[one, {title: ignored}, {resource: two}]", ["one", "two"]),
    ],
)
def test_shapes_of_sources(load: Load, sources: str, resources: list[str]) -> None:
    meta = load({"a.md": concept(f"sources: {sources}")}).concepts["a"].meta
    assert [source.resource.text for source in meta.sources] == resources


def test_a_source_s_own_window_comes_first(load: Load) -> None:
    keys = (
        "usage_window: {from: 2030-01-01, to: 2030-01-31}\n"
        "sources: [{resource: a b, usage_count: 0}, {resource: c, usage_window: {to: 2030-03-31}}]"
    )
    sources = load({"a.md": concept(keys)}).concepts["a"].meta.sources
    ends = [s.usage_window and s.usage_window.end and s.usage_window.end.text for s in sources]
    assert ends == ["2030-01-31", "2030-03-31"]
    assert sources[0].usage_count == "0"


def test_contract_and_rejections(load: Load) -> None:
    keys = (
        "runtime: sqlite\nparameters: {name: day, type: date, required: true}\n"
        "executor: {resource: run.py, receipt: rows}\nnot: {term: Takings, why: It holds tax.}"
    )
    meta = load({"a.md": computation(keys)}).concepts["a"].meta
    assert meta.contract
    assert meta.contract.parameters == (Parameter("day", "date", required=True),)
    assert (meta.contract.runtime, meta.contract.receipt) == ("sqlite", ("rows",))
    assert [(r.term, r.why, r.instead) for r in meta.rejections] == [
        ("Takings", "It holds tax.", None)
    ]


def test_the_root_index_describes_the_bundle(load: Load) -> None:
    bundle = load({"index.md": "---\nokf_version: 0.2\ntitle: Fleet\nlicense: MIT\n---\n"})
    index = bundle.documents["index.md"]
    assert (index.title, index.meta.license, found(bundle)) == ("Fleet", "MIT", [])
