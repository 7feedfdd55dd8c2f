"""A sign-off remembers what its page rested on, directly and further up."""

import json
import os
import random
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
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
        f"Relies on something failing. Table, through View → {hidden}",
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
    assert said.index("failing ('t.md', through 'p.md')") < said.index('"n": 42')


def test_in_a_circle_too_a_sign_off_between_ends_it(okf, kb, chain):
    chain("a.md")
    kb.write({"a.md": concept(sources=["m.md"])})
    okf(SIGN.format("a m p"))
    kb.edit("t.md", "euros", "cents")
    assert further_up() == [("m.md", "p.md", "t.md")]
    okf(SIGN.format("p"))
    assert verdict().warnings == verdict("m").warnings == ()


def test_trouble_travels_from_a_page_that_has_no_type(kb, chain):
    chain()
    kb.write({"t.md": "---\nstale_after: 2020-01-01\n---\nNotes."})
    assert verdict().warnings == ("relies-on-stale",)


def test_without_git_the_top_is_where_the_sources_are(okf, kb):
    kb.write({"../docs/kb/a.md": concept(sources=["repo://src/fees.py"]), "../src/fees.py": "1"})
    okf("verify docs/kb a --by human:lead")
    assert "No findings" in okf("check docs/kb")
    Path("src/fees.py").write_text("2")
    assert "Its source 'src/fees.py' changed" in okf("check docs/kb")


def test_a_rebase_does_not_erase_what_one_mark_stands_for(okf, kb, repo, chain):
    chain(*MANY)
    repo.commit()
    okf(SIGN.format("a m p"))
    kb.edit("t.md", "euros", "cents")
    repo.commit()  # as a rebase leaves it
    assert changed("p") == [None]
    assert verdict().warnings == verdict("m").warnings == ("relies-on-changed",)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 219, 237])
def test_any_edits_and_sign_offs_leave_the_warnings_that_the_rule_gives(okf, kb, seed):
    pick, names = random.Random(seed), "abcdefg"
    sources = {name: pick.sample(names.replace(name, ""), pick.randint(0, 2)) for name in names}
    kb.write({f"{n}.md": concept(sources=[f"{s}.md" for s in sources[n]]) for n in names})
    edits, seen = dict.fromkeys(names, 0), {}

    def has_seen(page, other):
        return page in seen and seen[page][other] == edits[other]

    def ways_to_changes(page, way=()):
        """Those that no page between has been signed off with."""
        for other in set(sources[way[-1] if way else page]) - {page, *way}:
            if not any(has_seen(each, other) for each in (page, *way)):
                yield (*way, other)
            yield from ways_to_changes(page, (*way, other))

    for _ in range(25):
        name = pick.choice(names)
        if pick.random() < 0.3:
            kb.write({f"{name}.md": kb.read(f"{name}.md") + "More.\n"})
            edits[name] += 1
            seen.pop(name, None)
        else:
            okf(SIGN.format(name))
            seen[name] = dict(edits)
        verdicts = judge(load_bundle("kb"))
        for page in seen:
            ways, warnings = list(ways_to_changes(page)), verdicts[page].warnings
            assert ("source-changed" in warnings) == any(len(way) == 1 for way in ways)
            # A change behind a nearer one need not be told too.
            further = [way for way in ways if way[-1] not in sources[page]]
            nearest = [way for way in further if all(has_seen(page, each) for each in way[:-1])]
            assert bool(nearest) <= ("relies-on-changed" in warnings) <= bool(further)
