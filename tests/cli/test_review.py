import re
import shutil
from pathlib import Path

import pytest

from mkdocs_okf.trust.queue import ReviewReason
from tests.sites import Site, concept

TIDEWATER = Path(__file__).parents[2] / "bundles/tidewater"
BODY = "It takes 14 days.\n" + "And more.\n" * 10
DIFF = "-It takes 14 days.\n+It takes 30 days.\n"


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
    on_site = [
        [page.resolve(li.cssselect("a")[0].get("href")).rstrip("/") for li in rows]
        for need in ReviewReason
        if (rows := page.select(f"[data-part={need}] li"))
    ]
    *needs, wanted, _totals = okf("review kb").split("\n\n")
    assert [re.findall(r"^  - (\S+)", part, re.M) for part in needs] == on_site
    assert len(on_site) >= 5
    assert "playbooks/morning-route.md" in wanted


def test_a_long_queue_is_cut_and_a_config_hides_what_the_site_hides(okf, kb):
    kb.write({f"{n}.md": concept(status="draft" if n else "stable") for n in range(20)})
    assert "and 5 more" in okf("review kb")
    assert okf("review kb -v").count("  - ") == 20
    Path("mkdocs.yml").write_text("site_name: A\ndocs_dir: kb\nplugins: [okf: {drafts: hide}]")
    output = okf("review kb --config mkdocs.yml")
    assert "Never reviewed (1)" in output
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
    assert "+++ kb/c/a.sql\n@@ -1 +1 @@\n-SELECT 1\n+SELECT 2\\x1b[1A\n" in okf("review kb c/a")


@pytest.mark.usefixtures("signed")
def test_outside_git_it_says_why_there_is_no_diff(okf, kb, monkeypatch):
    kb.edit("a.md", "14 days", "30 days")
    assert "not in a git repository" in okf("review kb a")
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
