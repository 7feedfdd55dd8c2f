"""Sign-offs on two branches survive a merge."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from mkdocs_okf.bundle.log_days import tidied
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import append_line
from mkdocs_okf.edit.verify import plan_sign_off, stage_sign_offs
from mkdocs_okf.edit.writer import writing
from tests.sites import Site, concept

NEW = "- {by: b, at: c}"


def sign(id_, by, day):
    with writing(Path("kb"), datetime(2026, 3, day, tzinfo=UTC)) as writer:
        bundle = load_bundle("kb")
        plan = plan_sign_off(
            writer, bundle, bundle.concepts[id_], judge(bundle)[id_], by, watch=None
        )
        stage_sign_offs(writer, bundle, [plan])
        writer.commit()


def on_two_branches(repo, ours, theirs):
    repo.commit()
    repo.git("switch", "-c", "theirs")
    sign(*theirs)
    repo.commit()
    repo.git("switch", "main")
    sign(*ours)
    repo.commit()
    return repo.merge("theirs")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"verified:\n  {NEW}\n"),
        ("verified:\n", f"verified:\n  {NEW}\n"),
        ("verified: []\n", f"verified:\n  {NEW}\n"),
        ("verified: {by: a}  # why\n", f"verified:\n  - {{by: a}}  # why\n  {NEW}\n"),
        ("verified: [{by: a}, x]\n", f"verified:\n  - {{by: a}}\n  - x\n  {NEW}\n"),
        ("verified:\n- by: a\n  at: d\n", f"verified:\n- by: a\n  at: d\n{NEW}\n"),
        ("verified:\n  by: a\n  at: d\n", f"verified:\n  - by: a\n    at: d\n  {NEW}\n"),
    ],
)
def test_a_verification_takes_one_line(before, after):
    draft = Draft.of("a.md", f"---\ntype: A\n{before}---\n".encode())
    assert (
        append_line(draft, "verified", {"by": "b", "at": "c"}).text == f"---\ntype: A\n{after}---\n"
    )


def test_two_people_sign_one_page_and_the_merge_keeps_both_sides(kb, repo):
    kb.write({"a.md": concept("30 days.")})
    assert not on_two_branches(repo, ("a", "human:one", 1), ("a", "human:two", 2))
    kb.write({"a.md": re.sub(r"^[<=>]{7}.*\n", "", kb.read("a.md"), flags=re.M)})
    assert len(judge(load_bundle("kb"))["a"].current) == 2
    kb.edit("a.md", "30", "3")
    assert [bool(each.digest) for each, _ in judge(load_bundle("kb"))["a"].lapsed] == [True, True]


@pytest.mark.parametrize("log", [{}, {"log.md": "# History\n\n## 2026-01-01\n* Began.\n"}])
@pytest.mark.parametrize("days", [(1, 1), (1, 2), (2, 1)])
def test_two_pages_signed_on_two_branches_merge_and_the_log_reads_cleanly(okf, kb, repo, log, days):
    kb.write({"a.md": concept(), "b.md": concept(), "c.md": concept(), **log})
    assert on_two_branches(repo, ("a", "human:one", days[0]), ("b", "human:two", days[1]))
    wanted = [f"2026-03-0{day}" for day in sorted(set(days), reverse=True)] + ["2026-01-01"] * len(
        log
    )
    okf("build kb")
    page = Site(Path("site")).page("log/")
    assert [text.strip("¶# ") for text in page.texts("[data-okf-body] h2")] == wanted
    assert len(page.select("[data-okf-body] li")) == 2 + len(log)
    sign("c", "human:one", 9)
    assert re.findall("^## (.*)", kb.read("log.md"), re.M) == ["2026-03-09", *wanted]
    assert "conforms" in okf("check kb --conformance")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("* text=auto", "* text=auto\n\nlog.md merge=union\n"),
        ("log.md -merge\n", "log.md -merge\n"),
    ],
)
def test_other_attributes_are_kept(kb, before, after):
    kb.write({"a.md": concept(), ".gitattributes": before})
    sign("a", "human:one", 1)
    assert kb.read(".gitattributes") == after


@pytest.mark.parametrize("log", [{}, {"log.md": "## 2020-01-01\n- Began.\n"}])
def test_without_a_log_entry_the_sites_history_still_lists_the_sign_off(okf, kb, log):
    kb.write({"a.md": concept(title="Fares"), **log})
    okf("verify kb a --by human:one --no-log")
    assert sorted(file.name for file in kb.root.iterdir()) == ["a.md", *log]
    okf("build kb")
    page = Site(Path("site")).page("log/")
    assert page.texts("[data-okf-body] li")[0] == "Verification: Fares was signed off by human:one."


def test_a_log_of_another_shape_keeps_its_order():
    body = "## 2026-01-01\n* One.\n\n## Later\n* Two.\n"
    assert tidied(body) == body
