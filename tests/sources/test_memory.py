"""A sign-off remembers what its page rested on, directly and further up."""

import json
import os
from pathlib import Path

import pytest

from mkdocs_okf.sources.marks import MOST_MARKS
from tests.sites import Site, concept
from tests.sources.changes import SIGN, changed, further_up, verdict

MANY = [f"more/s{n}.md" for n in range(MOST_MARKS)]


@pytest.fixture
def chain(kb):
    """chain(*more) writes a → m → p → t, where `p` also rests on those pages."""

    def write(*more):
        kb.write({name: concept() for name in more})
        kb.write(
            {
                "t.md": concept("In euros.\n", title="Table"),
                "p.md": concept(title="P", sources=["t.md", *more]),
                "m.md": concept(title="M", depends_on="p"),
                "a.md": concept(title="A", sources=["m.md"]),
            }
        )

    return write


def test_no_kind_of_copy_erases_the_warnings(okf, kb, chain, as_published):
    chain()
    okf(SIGN.format("a p"))
    kb.edit("t.md", "euros", "cents")
    as_published()
    assert (changed("p"), changed("a")) == (["t.md"], [])
    assert further_up() == [("m.md", "p.md", "t.md")]
    kb.edit("t.md", "cents", "euros")
    assert verdict("p").warnings == verdict("a").warnings == ()


@pytest.mark.parametrize("more", [[], MANY])
@pytest.mark.parametrize("signed_again", ["a", "m", "p"])
def test_it_ends_when_the_page_or_one_between_is_signed_off(
    okf, kb, repo, chain, signed_again, more
):
    chain(*more)
    okf(SIGN.format("a"))
    repo.commit()
    kb.edit("t.md", "euros", "cents")
    repo.commit()
    assert further_up() == [("m.md", "p.md", "t.md")]
    assert "In [-euros-] {+cents+}." in okf("review kb a")
    okf(SIGN.format(signed_again))
    assert verdict().warnings == ()
    kb.edit("t.md", "cents", "pence")
    assert further_up() == [("m.md", "p.md", "t.md")]


def test_a_review_by_hand_is_told_through_git(kb, repo, chain):
    chain()
    kb.edit("a.md", "type:", "verified: {by: 'human:lead', at: 2026-01-01}\ntype:")
    repo.commit()
    kb.edit("t.md", "euros", "cents")
    assert further_up() == [("m.md", "p.md", "t.md")]


def test_one_mark_stands_for_many_and_git_says_which_changed(okf, kb, repo, chain):
    chain(*MANY)
    okf(SIGN.format("a p"))
    assert max(map(len, (kb.read("a.md") + kb.read("p.md")).split("\n"))) < 220
    repo.commit()
    kb.edit("t.md", "euros", "cents")
    assert changed("p") == ["t.md"]
    os.rename(".git", "../git")
    assert (changed("p"), further_up()) == ([None], [("m.md", "")])
    assert "one of several sources" in okf("show kb p")


@pytest.mark.parametrize("how", [["rebase", "main"], ["merge", "main"]])
def test_after_a_rebase_the_diff_is_still_from_what_was_signed(okf, kb, repo, chain, how):
    chain()
    repo.commit()
    repo.git("switch", "-c", "review")
    okf(SIGN.format("p"))
    repo.commit()
    repo.git("switch", "main")
    kb.edit("t.md", "euros", "cents")
    repo.commit()
    repo.git("switch", "review")
    repo.git(*how)
    assert "In [-euros-] {+cents+}." in okf("review kb p")


@pytest.mark.parametrize(("old", "new"), [("t", "tables/u"), ("p", "views/"), ("more", "else")])
def test_a_move_changes_no_mark_and_no_digest(okf, kb, chain, old, new):
    chain("more/s.md")
    kb.write({"more/s.md": concept("See [[t]], [it](../p.md) and ![[t]] ![](i.png)")})
    kb.write({"more/i.png": "red"})
    okf(SIGN.format("a m p more/s"))

    def entries():
        lines = (line for file in kb.root.rglob("*.md") for line in file.read_text().split("\n"))
        return sorted(line for line in lines if "v3:" in line)

    before = entries()
    okf(f"move kb {old} {new}")
    assert entries() == before
    assert "No findings" in okf("check kb")


@pytest.mark.parametrize("path", ["m.md", "t.md", "terms.md"])
def test_if_digest_refuses_once_a_source_or_an_embed_has_changed(okf, kb, chain, path):
    chain()
    kb.write({"a.md": concept("![[terms]]", sources=["m.md"]), "terms.md": "Text."})
    sign = SIGN.format("a --if-digest " + json.loads(okf("review kb a --format json"))["digest"])
    before = kb.read(path)
    kb.write({path: f"{before}More."})
    assert "has changed since you read it" in okf(sign, status=1)
    kb.write({path: before})
    assert "Signed off" in okf(sign)


def test_the_way_to_a_cause_names_nothing_that_is_hidden(okf, kb, repo):
    kb.write(
        {
            "../quokka.py": "1",
            "t.md": concept(title="Table", **{"x-okf-failed-tests": ["unique"]}),
            "h.md": concept(title="Quokka", publish=False, sources=["t.md", "../quokka.py"]),
            "m.md": concept(title="View", sources=[{"resource": "h.md", "title": "Notes"}]),
            "a.md": concept(sources=["m.md"]),
        }
    )
    okf(SIGN.format("a"))
    Path("quokka.py").write_text("2")
    okf("build kb")
    site, hidden = Site(Path("site")), "a page that is not published"
    assert site.page("a/").texts(".okf-notice") == [
        f"Relies on something that failed a test. Table, through View → {hidden}",
        f"Relies on something that changed. {hidden}, through View → {hidden}",
    ]
    assert site.files_holding("quokka") == []
    assert "quokka" not in (okf("show kb a") + okf("review kb")).lower()


def test_the_queue_lists_a_cause_once(okf, kb, chain):
    def reasons():
        rows = json.loads(okf("review kb --format json"))["concepts"]
        return {row["id"]: (row["reasons"], row["dependants"]) for row in rows}

    chain()
    okf(SIGN.format("a m p t"))
    kb.edit("t.md", "type:", "x-okf-failed-tests: [unique]\ntype:")
    assert reasons() == {"t": (["failing"], 3)}
    kb.edit("t.md", "x-okf-failed-tests: [unique]", "status: deprecated")
    assert reasons() == {"p": (["relies_on_deprecated"], 2)}
    kb.write({"t.md": concept("Other.", status="stable")})
    okf(SIGN.format("t"))
    assert reasons() == {"p": (["source_changed"], 2)}


def test_run_says_it_before_the_figure(okf, kb, chain):
    chain()
    query = "# Computation\n\n```sql\nSELECT 41 + 1 AS n\n```\n"
    keys = {"type": "Attested Computation", "runtime": "sqlite", "sources": ["p.md"]}
    kb.write({"q.md": concept(query, **keys), "../a.db": ""})
    kb.edit("t.md", "type:", "x-okf-failed-tests: [unique]\ntype:")
    said = okf("run kb q --db a.db")
    assert said.index("failed a test ('t.md', through 'p.md')") < said.index('"n": 42')
