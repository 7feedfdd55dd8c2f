import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.sites import Site, concept

TIDEWATER = Path(__file__).parents[2] / "bundles/tidewater"
BODY = "It takes 14 days.\n" + "And more.\n" * 10
DIFF = "  It takes [-14-] {+30+} days.\n  And more.\n  …\n"


@pytest.fixture(params=["with a digest", "by hand"])
def signed(request, okf, kb):
    kb.write({"a.md": concept(BODY)})
    if request.param == "by hand":
        kb.edit("a.md", "type:", "verified: {by: human:steward, at: 2026-01-01}\ntype:")
    else:
        okf("verify kb a --by human:steward")


def test_the_queue_is_the_sites(okf):
    shutil.copytree(TIDEWATER, "kb")
    okf("build kb")
    page = Site(Path("site")).page("_okf/review/")
    rows = page.select("[data-part=waiting] li > a")
    waiting, wanted, _totals = okf("review kb").split("\n\n")
    on_site = [page.resolve(link.get("href")).rstrip("/") for link in rows]
    assert re.findall(r"^  - (\S+)", waiting, re.M) == on_site
    assert len(set(on_site)) == 15
    assert "playbooks/morning-route.md" in wanted


def queue(okf, options=""):
    return json.loads(okf(f"review kb --format json {options}"))


def test_a_rewrite_comes_before_a_rewrap_and_what_is_relied_on_before_both(okf, kb, repo):
    names = ("rewrap", "word", "rewrite", "base")
    kb.write({f"{name}.md": concept(BODY) for name in names})
    kb.write({f"user{n}.md": concept(sources=["base.md"]) for n in range(4)})
    okf(f"verify kb {' '.join(names)} --by human:steward")
    repo.commit()
    kb.edit("rewrap.md", "more.\n", "more. ")
    kb.edit("rewrap.md", "type:", f"timestamp: {datetime.now(UTC) + timedelta(seconds=9)}\ntype:")
    kb.edit("rewrite.md", BODY, "Nothing is as it was.")
    for name in ("word", "base"):
        kb.edit(f"{name}.md", "14 days", "30 days")
    rows = [(row["id"], row["words"]) for row in queue(okf)["concepts"] if row["id"] in names]
    assert rows == [("base", 2), ("rewrite", 29), ("word", 2), ("rewrap", 0)]


def test_one_row_has_all_of_a_pages_reasons_by_name(okf, kb):
    review = {"by": "human:a", "at": "2026-01-01"}
    kb.write(
        {
            "a.md": concept(sources=["t.md", "old.md"], verified=review, stale_after="2026-02-01"),
            "t.md": concept(title="Table", timestamp="2026-03-01"),
            "old.md": concept(title="Old", status="deprecated", superseded_by="t.md"),
        }
    )
    said = "stale since 2026-02-01; source changed: t; old is deprecated: replace it with t;"
    assert said in okf("review kb")
    okf("build kb")
    assert Site(Path("site")).page("_okf/review/").texts(".okf-queue__reasons")[0] == (
        "Its check was due on 1 Feb 2026. Changed after the review: Table. Replace Old with Table."
    )


def test_an_owners_queue(okf, kb):
    kb.write(
        {
            "money/index.md": "---\nowner: team:finance\n---\n",
            "money/deep/a.md": concept("[x](gone.md)"),
            "money/b.md": concept(owners=["human:x", "human:y"]),
            "c.md": concept("[x](other.md)"),
        }
    )
    data = queue(okf, "--owner Finance")
    assert [(row["id"], row["owners"]) for row in data["concepts"]] == [
        ("money/deep/a", ["team:finance"])
    ]
    assert (data["format"], [page["path"] for page in data["wanted"]]) == (
        1,
        ["money/deep/gone.md"],
    )
    assert "give one of human:x, human:y, team:finance" in okf("review kb --owner z", status=2)


def test_a_signed_page_that_was_deleted_is_listed_for_a_while(okf, kb, repo, monkeypatch):
    kb.write(
        {f"{name}.md": concept(name) for name in ("gone", "moved", "unsigned", "retired", "a")}
    )
    okf("verify kb gone moved retired --by human:steward")
    okf("deprecate kb retired")
    repo.commit()
    for name in ("gone", "unsigned", "retired"):
        Path(f"kb/{name}.md").unlink()
    Path("kb/moved.md").rename("kb/here.md")
    assert [page["id"] for page in queue(okf)["deleted"]] == ["gone"]
    repo.commit()
    assert "Signed pages that were deleted (1)\n  - gone" in okf("review kb")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.git("commit", "--amend", "--no-edit")
    assert queue(okf)["deleted"] == []


def test_a_long_queue_is_cut_and_a_config_hides_what_the_site_hides(okf, kb):
    kb.write({f"{n}.md": concept(status="draft" if n else "stable") for n in range(20)})
    assert "and 5 more" in okf("review kb")
    assert okf("review kb -v").count("  - ") == 20
    Path("mkdocs.yml").write_text("site_name: A\ndocs_dir: kb\nplugins: [okf: {drafts: hide}]")
    output = okf("review kb --config mkdocs.yml")
    assert "Waiting for a review (1)" in output
    assert "The site hides 19 concepts" in output


@pytest.mark.usefixtures("signed")
def test_the_diff_spans_commits_renames_and_unsaved_work(okf, kb, repo):
    repo.commit()
    assert "has not changed since" in okf("review kb a")
    kb.edit("a.md", "14 days", "21 days")
    repo.commit()
    repo.git("mv", "kb/a.md", "kb/站 [b].md")
    repo.commit()
    kb.edit("站 [b].md", "21 days", "30 days")
    assert DIFF in okf("review kb", "站 [b]")


def test_the_digest_finds_the_version_when_sign_off_and_edit_share_a_commit(okf, kb, repo):
    kb.write({"a.md": concept(BODY)})
    repo.commit()
    okf("verify kb a --by human:steward")
    kb.edit("a.md", "14 days", "30 days")
    repo.commit()
    assert DIFF in okf("review kb a")


def test_the_diff_covers_the_computation_and_shows_control_characters(okf, kb, repo):
    kb.write({"c/a.md": concept(computation="a.sql"), "c/a.sql": "SELECT 1\n"})
    okf("verify kb c/a --by human:steward")
    repo.commit()
    kb.edit("c/a.sql", "1", "2\x1b[1A")
    assert "In c/a.sql:\n  SELECT [-1-]{+2\\x1b[1A+}\n" in okf("review kb c/a")


@pytest.mark.usefixtures("signed")
def test_outside_git_it_says_why_there_is_no_diff(okf, kb, monkeypatch):
    kb.edit("a.md", "14 days", "30 days")
    assert "not in a git repository" in okf("review kb a")
    Path(".git").mkdir()
    monkeypatch.setenv("PATH", "")
    assert "git can't be run" in okf("review kb a")


@pytest.mark.usefixtures("signed")
def test_a_shallow_clone_says_why_there_is_no_diff(okf, kb, repo):
    repo.commit()
    kb.edit("a.md", "14 days", "30 days")
    repo.commit()
    repo.enter_shallow_clone()
    assert "There is no diff: this clone is shallow" in okf("review kb a")


@pytest.mark.usefixtures("signed")
def test_a_version_that_was_never_committed_has_no_diff(okf, kb, repo):
    kb.edit("a.md", "14 days", "30 days")
    assert "no commit holds the version" in okf("review kb a")


def test_a_machines_check_is_no_sign_off(okf, kb):
    kb.write({"a.md": concept()})
    okf("verify kb a --by process:nightly")
    assert "machine-confirmed, stable\nThere is no diff, because no person" in okf("review kb a")


def test_it_offers_what_matters_most_in_the_time_given(okf, kb):
    long, stale = "word " * 1000, {"stale_after": "2020-01-01"}
    kb.write({"long.md": concept(long, **stale), "short.md": concept(**stale), "new.md": concept()})
    kb.write({"keys.md": concept(description=long)})

    def offered(minutes):
        answer = json.loads(okf(f"review kb --minutes {minutes} --format json"))
        return [each["id"] for each in answer["concepts"]]

    assert offered(1) == ["short", "new"]
    assert set(offered(6)) == {"long", "short", "new"}
    assert "keys" in offered(20)
