import itertools
import os
import shutil
from pathlib import Path

import pytest

from mkdocs_okf import check, judge, load_bundle
from mkdocs_okf.cli import main
from tests.bundle.samples import PROJECT
from tests.edit.changes import snapshot
from tests.edit.test_faults import killed_at
from tests.producer.shop import Shop
from tests.sites import Site, concept, old_digest

REVIEW = {"by": "human:lead", "at": "2026-03-04"}


def standing():
    verdicts = judge(load_bundle("kb")).values()
    return sorted((each.tier, each.review_outdated, each.source_changed) for each in verdicts)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[x](/t/orders.md#id 'Title')", "[x](/sales/all.md#id 'Title')"),
        (
            "[x](orders.md) [y](./orders.md?a) [z](orders)",
            "[x](../sales/all.md) [y](../sales/all.md?a) [z](../sales/all)",
        ),
        ("[x](t/orders.md) [x](< orders.md >)", "[x](sales/all.md) [x](<../sales/all.md>)"),
        (
            "[![i](i.png)](orders.md) é [站](orders.md)",
            "[![i](i.png)](../sales/all.md) é [站](../sales/all.md)",
        ),
        ("[x][r] [r]\n\n[r]: orders.md 'T'", "[x][r] [r]\n\n[r]: ../sales/all.md 'T'"),
        ('<a class=x href="orders.md">x</a>', '<a class=x href="../sales/all.md">x</a>'),
        ("[[orders]], [[orders#Id|them]], [[t/orders]]", "[[all]], [[all#Id|them]], [[sales/all]]"),
        ("| [[orders\\|x]] |\n|-|", "| [[all\\|x]] |\n|-|"),
        ("^[orders.md:1-2, t/orders.md] ![[orders]]", "^[all.md:1-2, sales/all.md] ![[all]]"),
        ("!!! note\n    $x$ [x](orders.md)", "!!! note\n    $x$ [x](../sales/all.md)"),
        ("| [[orders|x]] |\n|-|", "| [[all|x]] |\n|-|"),
        ("[[All orders]] `[x](orders.md)` orders.md", "[[All orders]] `[x](orders.md)` orders.md"),
    ],
)
def test_a_link_is_rewritten_in_the_form_that_it_had(okf, kb, before, after):
    kb.write({"t/orders.md": concept(title="All orders"), "t/a.md": concept(before), "t/i.png": ""})
    okf("move kb t/orders sales/all")
    assert kb.read("t/a.md") == concept(after)


def test_path_fields_and_the_moved_pages_own_links_follow(okf, kb):
    keys = "title: a: b\nsources: [{0}, {{resource: '{0}'}}]  # why\nsuperseded_by: /{0}\n"
    head = f"---\ntype: A\n{keys}---\n".replace("\n", "\r\n")
    kb.write({"o.md": concept("[a](a.md) ![i](i.png) [gone](gone.md) [top](#top)"), "i.png": ""})
    kb.write({"a.md": head.format("o.md")})
    okf("move kb kb/o.md", "kb/new place/")
    assert kb.read("a.md") == head.format("new%20place/o.md")
    assert kb.read("new place/o.md") == concept(
        "[a](../a.md) ![i](../i.png) [gone](../gone.md) [top](#top)"
    )


def test_a_wikilink_that_the_new_name_would_make_ambiguous_gets_its_path(okf, kb):
    kb.write({"a.md": concept("[[fees]]"), "x/fees.md": concept(), "y/b.md": concept()})
    okf("move kb y/b y/fees")
    assert kb.read("a.md") == concept("[[x/fees]]")


@pytest.mark.parametrize(
    "names",
    [
        "tables/payments sales/money",
        "tables data/tables",
        "computations/ metrics/",
        "policies/refunds refunds",
    ],
)
def test_in_the_example_no_link_breaks_and_no_verdict_changes(okf, repo, names):
    shutil.copytree(PROJECT / "bundles/tidewater", "kb")
    repo.commit()
    before = standing(), sorted(each.name for each in check(load_bundle("kb")))
    okf(f"move kb {names}")
    for _ in ("uncommitted", "committed"):
        assert (standing(), sorted(each.name for each in check(load_bundle("kb")))) == before
        repo.commit()


def test_every_kind_of_review_that_counted_still_counts_and_no_other(okf, kb, repo):
    pages = {
        f"{name}.md": concept("[o](o.md) [[o]]", verified=REVIEW) for name in ("hand", "edited")
    }
    kb.write(
        {**pages, "v1.md": concept("[o](o.md)"), "o.md": concept("![i](i.png)"), "i.png": "red"}
    )
    old = old_digest(load_bundle("kb").concepts["v1"])
    kb.write({"v1.md": concept("[o](o.md)", verified=REVIEW | {"x-okf-digest": old})})
    kb.write({"user.md": concept(sources=["hand.md", "o.md"])})
    okf("verify kb o user --by human:lead")
    repo.commit()
    kb.edit("edited.md", "[[o]]", "[[o]] More.")
    before = standing()
    okf("move kb o d/new")
    assert standing() == before
    repo.commit()
    assert standing() == before
    kb.edit("hand.md", "[[new]]", "[[new]] More.")
    assert [each.source.path for each in judge(load_bundle("kb"))["user"].source_changes] == [
        "hand.md"
    ]


def test_old_urls_redirect_through_any_number_of_moves_unless_they_are_taken(okf, kb):
    kb.write({"d/a.md": concept(), "d/b.md": concept()})
    for names in ("d/a d/c", "d e/f"):
        okf(f"move kb {names}")
    kb.write({"d/b.md": concept("A new page.")})
    okf("build kb")
    site = Site(Path("site"))
    for old, new in (("d/a/", "e/f/c/"), ("d/c/", "e/f/c/")):
        page = site.page(old)
        assert page.resolve(page.select("[http-equiv=refresh]")[0].get("content")[7:]) == new
    assert "A new page." in site.page("d/b/").text()
    assert site.dead_links() == []


def test_indexes_and_the_log_follow(okf, kb):
    kb.write(
        {
            "d/a.md": concept(title="A"),
            "d/b.md": concept(),
            "index.md": "# Home\n\n- [Mine](d/a.md)\n",
        }
    )
    okf("verify kb d/a --by human:lead")
    okf("index kb")
    okf("move kb d/a e/a")
    assert "Every index is up to date" in okf("index kb --check")
    assert "a.md" not in kb.read("d/index.md")
    assert "- [Mine](e/a.md)" in kb.read("index.md")
    assert (
        "**Move**: [A](/e/a.md) was moved from `d/a.md`.\n* **Verification**: [A](/e/a.md)"
        in kb.read("log.md")
    )
    assert check(load_bundle("kb")) == []


def test_the_producer_finds_a_moved_page_and_has_nothing_to_change(okf):
    shop = Shop("toolshed.db")
    shop.execute((PROJECT / "examples/toolshed/toolshed.sql").read_text("utf-8"))
    shop.produce()
    okf("verify kb tables --by human:lead")
    okf("move kb tables/tools stock/tools")
    before = (
        {path: data for path, data in snapshot(Path("kb")).items() if "log" not in path},
        standing(),
    )
    shop.produce()
    assert standing() == before[1]
    assert {
        path: data for path, data in snapshot(Path("kb")).items() if "log" not in path
    }.keys() == before[0].keys()


@pytest.mark.parametrize(
    ("names", "status", "said"),
    [
        ("a b", 1, "b.md: It exists"),
        ("a ../outside", 1, "no path inside the bundle"),
        ("a .hidden/a", 1, "no path inside the bundle"),
        ("d d/e", 1, "lies inside"),
        ("a b.md/c", 1, "is a file"),
        ("a d/index", 1, "an index or a log moves with its folder"),
        ("nothing x", 2, "has no page or folder 'nothing'"),
        ("d/c x", 1, "odd.md:4: The link 'd/c.md' can't be rewritten"),
    ],
)
def test_a_refusal_changes_nothing(okf, kb, names, status, said):
    kb.write({name: concept() for name in ("a.md", "b.md", "d/c.md")})
    kb.write({"odd.md": concept("<a href='d/&#99;.md'>x</a>")})
    before = snapshot(kb.root)
    assert said in okf(f"move kb {names}", status=status)
    assert snapshot(kb.root) == before


def test_a_dry_run_shows_the_changes(okf, kb):
    kb.write({"a.md": concept(), "b.md": concept("[a](a.md)")})
    before = snapshot(kb.root)
    assert "-[a](a.md)\n+[a](c.md)\n" in okf("move kb a c --dry-run")
    assert snapshot(kb.root) == before


def test_after_a_kill_a_second_run_completes_it(okf, kb):
    kb.write({"d/a.md": concept("[b](../b.md)"), "b.md": concept("[a](d/a.md)"), "d/i.png": ""})
    okf("index kb")
    os.rename("kb", "start")
    words, results = ["move", "kb", "d", "e/f"], []
    for step in itertools.count(0, 3):
        shutil.rmtree("kb", ignore_errors=True)
        shutil.copytree("start", "kb")
        was_killed = killed_at(step, lambda: main(words, standalone_mode=False))
        okf(*words)
        results.append(snapshot(kb.root))
        if not was_killed:
            break
    assert len(results) > 20
    assert [number for number, files in enumerate(results) if files != results[-1]] == []


def test_a_damaged_record_is_named_and_moves_no_page_out_of_the_site(okf, kb):
    kb.write(
        {
            "a.md": concept(),
            ".okf-moves.jsonl": '{"format": 1, "from": "../x.md", "to": "a.md"}\n[\n',
        }
    )
    assert okf("check kb").count(".okf-moves.jsonl:") == 2
    okf("build kb")
    assert not Path("x").exists()


def test_relations_follow_a_move(okf, kb):
    keys = "related: [[{0}]]\ndepends_on: ['[[{0}|x]]', {0}.md]\nsources:\n- [[{0}]]"
    kb.write({"old.md": concept(), "a.md": f"---\ntype: Note\n{keys.format('old')}\n---\n"})
    okf("move kb old new")
    assert keys.format("new") in kb.read("a.md")


def test_wikilinks_as_mdformat_spells_them_are_links_and_are_rewritten(okf, kb):
    kb.write({"a.md": concept("\\[[b]\\] and !\\[[b]\\] \\[[c]]\n"), "b.md": concept("Bee")})
    okf("verify kb a --by human:lead")
    okf("move kb b sub/d")
    assert kb.read("a.md").endswith("\\[[d]\\] and !\\[[d]\\] \\[[c]]\n")
    shown = okf("show kb a")
    assert "Human-reviewed" in shown
    assert "\n[d](/sub/d.md) and \n> " in shown
