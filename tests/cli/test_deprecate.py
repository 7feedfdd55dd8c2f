import pytest

from mkdocs_okf import check, load_bundle
from tests.edit.changes import snapshot
from tests.sites import concept


def test_it_retires_logs_and_lists_what_still_links(okf, kb):
    kb.write(
        {
            "old.md": "---\ntype: Note\nstatus: 'stable'  # for now\n---\n[self](old.md)\n",
            "new #2.md": concept(),
            "cites.md": concept(sources=["/old.md"]),
            "links.md": concept("Text.\n\n[[old]]\n"),
            "older.md": concept(status="deprecated", superseded_by="old.md"),
            "log.md": "## 2026-01-01\n* [Old](old.md)\n",
        }
    )
    output = okf("deprecate kb old", "--successor=new #2", "--reason=See [x](y)\n# now")
    assert output.endswith("Still linked from 2 pages:\n  kb/cites.md:4\n  kb/links.md:6\n")
    assert "status: 'deprecated'  # for now\nsuperseded_by: /new%20%232.md\n" in kb.read("old.md")
    assert "replaced by [new #2](/new%20%232.md): See \\[x\\](y) # now\n" in kb.read("log.md")
    bundle = load_bundle("kb")
    assert bundle.superseded_by["old.md"] == "new #2.md"
    assert [found.name for found in check(bundle)] == ["weak-foundation"]


def test_repeating_it_or_a_dry_run_writes_nothing(okf, kb):
    kb.write({"a.md": concept(status="Deprecated", superseded_by="b.md"), "b.md": concept()})
    before = snapshot(kb.root)
    assert "No change" in okf("deprecate kb a --successor b")
    assert "+status: deprecated" in okf("deprecate kb b --dry-run")
    assert snapshot(kb.root) == before


@pytest.mark.parametrize(("successor", "circle"), [("a", "a -> a"), ("b", "a -> b -> c -> a")])
def test_a_cycle_is_refused(okf, kb, successor, circle):
    kb.write(
        {
            "a.md": concept(),
            "b.md": concept(status="deprecated", superseded_by="c.md"),
            "c.md": concept(status="deprecated", superseded_by="a.md"),
        }
    )
    before = snapshot(kb.root)
    assert f"({circle})" in okf(f"deprecate kb a --successor {successor}", status=1)
    assert snapshot(kb.root) == before
