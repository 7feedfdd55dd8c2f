"""A review with no digest is bound to the commit that added it, and so are any review's sources."""

import json
import os
import sys
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from mkdocs_okf.bundle.old_digests import digest_v1, digest_v2
from mkdocs_okf.trust.lapses import Cover
from tests.sites import concept, old_digest

REVIEW = {"by": "human:lead", "at": "2026-03-04"}
BODY = "Refunds take *30 days*.\n\n" + "".join(f"Rule {n} is another line.\n" for n in range(9))
PAGE = concept(f"{BODY}\n[Fees](../fees.md)\n", title="Refunds", verified=REVIEW)
PATH = "policies/refunds.md"


def verdict(id_="policies/refunds", root="kb"):
    return judge(load_bundle(root))[id_]


@pytest.fixture
def signed(kb, repo):
    kb.write({"index.md": "# Home\n", PATH: concept(BODY.replace("30", "14"), title="Refunds")})
    repo.commit()
    kb.write({PATH: PAGE})
    repo.commit()
    assert verdict().tier == "human-reviewed"


pytestmark = pytest.mark.usefixtures("signed")


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_edit_outdates_it_and_undoing_the_edit_restores_it(okf, kb, repo, is_committed):
    kb.edit(PATH, "30 days", "3 days")
    if is_committed:
        repo.commit()
    assert (verdict().tier, verdict().review_outdated) == ("unverified", True)
    assert "review-outdated" in okf("check kb --fail-on warning", status=1)
    okf("build kb")
    assert "Changed since its review" in Path("site/policies/refunds/index.html").read_text()
    kb.write({PATH: PAGE})
    assert verdict().tier == "human-reviewed"


def test_formatting_and_bookkeeping_do_not(kb, repo):
    kb.edit(PATH, "*30 days*", "_30\ndays_")
    kb.edit(PATH, "title: Refunds", "title: 'Refunds'\nowner: team:support\ntags: [a]")
    repo.commit()
    kb.write({PATH: kb.read(PATH).replace("\n", "\r\n").encode("utf-16")})
    assert verdict().tier == "human-reviewed"


def test_taking_it_out_and_putting_it_back_does_not_renew_it(kb, repo):
    kb.write({PATH: concept("Other.", title="Refunds")})
    repo.commit()
    kb.write({PATH: PAGE.replace("30 days", "3 days")})
    repo.commit()
    assert verdict().review_outdated


def test_a_new_review_counts_and_leaves_the_old_one_outdated(okf, kb):
    kb.edit(PATH, "30 days", "3 days")
    okf("verify kb policies/refunds --by human:other")
    assert [each.by for each in verdict().current] == ["human:other"]
    assert kb.read(PATH).count("x-okf-digest") == 1


@pytest.mark.parametrize("commits", ["each", "both", "none"])
@pytest.mark.parametrize("edit", [None, ("30 days", "3 days"), (BODY, "All new.\n")])
def test_it_follows_a_rename(kb, repo, commits, edit):
    if edit:
        kb.edit(PATH, *edit)
    if commits == "each":
        repo.commit()
    os.renames(f"kb/{PATH}", "kb/rules/money.md")
    if commits != "none":
        repo.commit()
    assert verdict("rules/money").review_outdated == bool(edit)


@pytest.mark.parametrize("home", ["docs/knowledge", "."])
def test_it_follows_the_whole_bundle(kb, repo, home):
    os.makedirs(home, exist_ok=True)
    repo.git("mv", "kb/index.md", "kb/policies", home)
    repo.commit()
    assert verdict(root=home).tier == "human-reviewed"
    Path(home, PATH).write_text(PAGE.replace("30 days", "3 days"))
    repo.commit()
    assert verdict(root=home).review_outdated


def test_an_edit_on_another_branch_outdates_it_once_they_are_merged(kb, repo):
    kb.write({"a.md": concept(BODY)})
    repo.commit()
    repo.git("switch", "-c", "edit")
    kb.edit("a.md", "Rule 8", "Rule 80")
    repo.commit()
    repo.git("switch", "main")
    kb.write({"a.md": concept(BODY, verified=REVIEW)})
    repo.commit()
    assert verdict("a").tier == "human-reviewed"
    assert repo.merge("edit")
    assert verdict("a").review_outdated


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.parametrize("change", [lambda file: file.write_text("blue"), Path.unlink])
def test_a_changed_image_outdates_it(okf, kb, repo, by_hand, change):
    kb.write(
        {"a.md": concept("![Chart](i.png)", verified=REVIEW if by_hand else None), "i.png": "red"}
    )
    if not by_hand:
        okf("verify kb a --by human:lead")
    repo.commit()
    assert verdict("a").tier == "human-reviewed"
    change(Path("kb/i.png"))
    assert verdict("a").review_outdated


def test_altered_sql_is_not_run_as_reviewed(okf, kb, repo):
    page = concept(
        type="Attested Computation", runtime="sqlite", computation="q.sql", verified=REVIEW
    )
    kb.write({"q.md": page, "q.sql": "SELECT 1", "../a.db": ""})
    repo.commit()
    okf("run kb q --db a.db --min-trust human-reviewed")
    kb.write({"q.sql": "SELECT 2"})
    assert "review is outdated" in okf("run kb q --db a.db --min-trust human-reviewed", status=1)


def test_a_shallow_clone_says_once_what_it_cannot_check(okf, kb, repo):
    kb.edit(PATH, "30 days", "3 days")
    kb.write({"b.md": concept(verified=REVIEW)})
    repo.commit()
    repo.enter_shallow_clone()
    assert (verdict().tier, verdict().warnings) == ("unverified", ("unchecked",))
    for command in ("check kb", "build kb"):
        said = okf(command)
        assert said.count("shallow; run `git fetch --unshallow`") == 1
        assert "`history: false`" in said
        assert "review-outdated" not in said
    assert "Review unchecked" in Path("site/b/index.html").read_text()
    Path("mkdocs.yml").write_text("site_name: S\ndocs_dir: kb\nplugins: [okf: {history: false}]")
    okf("build kb")
    assert "Only its date ties the review" in Path("site/b/index.html").read_text()


def test_a_shallow_clone_that_has_the_reviews_commit_checks_it(kb, repo):
    repo.git("clone", "--depth=2", Path.cwd().as_uri(), "../shallow")
    assert Path("../shallow/.git/shallow").exists()
    assert verdict(root="../shallow/kb").tier == "human-reviewed"


@pytest.mark.parametrize("made", [digest_v1, digest_v2])
def test_an_old_digest_counts_and_git_holds_it_to_what_the_page_shows(okf, kb, repo, made):
    kb.write({"a.md": concept("![[terms]]"), "terms.md": "Within 30 days."})
    signed = {**REVIEW, "x-okf-digest": old_digest(load_bundle("kb").concepts["a"], made)}
    kb.write({"a.md": concept("![[terms]]", verified=signed)})
    assert (verdict("a").tier, verdict("a").cover) == ("human-reviewed", Cover.FILE)
    assert "The review covers the text in the page's own file" in okf("show kb a")
    repo.commit()
    assert (verdict("a").tier, verdict("a").cover) == ("human-reviewed", Cover.PAGE)
    kb.edit("terms.md", "30", "3")
    assert verdict("a").review_outdated
    assert "In terms, which it embeds:\n  Within [-30-] {+3+} days." in okf("review kb a")


def test_an_edit_inside_a_submodule_outdates_it(kb, repo):
    repo.git("clone", ".", "../team")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "../team", "kb/team")
    repo.commit()
    assert verdict("team/kb/policies/refunds").cover is Cover.PAGE
    kb.edit(f"team/kb/{PATH}", "30 days", "3 days")
    assert verdict("team/kb/policies/refunds").review_outdated


def test_the_option_turns_it_off(okf, kb):
    kb.edit(PATH, "30 days", "3 days")
    Path("mkdocs.yml").write_text("site_name: S\ndocs_dir: kb\nplugins: [okf: {history: false}]")
    assert "review-outdated" not in okf("check kb --config mkdocs.yml")


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_source_that_a_person_edits_is_named_until_the_next_review(okf, kb, repo, by_hand):
    metric = concept(
        "The sum of `amount`.", sources=["payment.md"], verified=REVIEW if by_hand else None
    )
    kb.write({"metric.md": metric, "payment.md": concept("It has `amt`.")})
    if by_hand:
        repo.git("add", "kb/payment.md")
        repo.git("commit", "-m", "Before the review")
    else:
        repo.commit()
    kb.edit("payment.md", "amt", "amount")
    if not by_hand:
        okf("verify kb metric --by human:lead")
    repo.commit()
    kb.edit("payment.md", "It has", "It\nhas")
    assert not verdict("metric").source_changed
    kb.edit("payment.md", "amount", "amount_usd")
    assert verdict("metric").tier == "human-reviewed"
    assert [each.path for each in verdict("metric").causes_of("source-changed")] == ["payment.md"]
    findings = json.loads(okf("check kb --since HEAD --format json"))["findings"]
    assert [(each["file"], each["name"]) for each in findings] == [("metric.md", "source-changed")]
    repo.commit()
    assert "No findings" in okf("check kb --since HEAD")
    assert "Signed off" in okf("verify kb metric --by human:lead")
    assert not verdict("metric").source_changed
    repo.commit()
    assert not verdict("metric").source_changed


@pytest.mark.skipif(sys.platform == "win32", reason="The program is a shell script.")
@pytest.mark.parametrize("is_partial", [False, True])
def test_nothing_that_the_repositorys_config_names_is_run(okf, kb, repo, is_partial):
    kb.edit(PATH, "30 days", "3 days")
    repo.commit()
    repo.git("mv", f"kb/{PATH}", "kb/policies/money.md")
    old = repo.git("rev-parse", f"HEAD~1:kb/{PATH}").strip()
    program = Path(".git/hooks/post-index-change").resolve()
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\ntouch {Path('ran').resolve()}\n")
    program.chmod(0o755)
    Path(".gitattributes").write_text("* filter=x diff=x\n")
    settings = dict.fromkeys(
        (
            *("core.fsmonitor", "core.pager", "core.sshCommand", "core.alternateRefsCommand"),
            *("filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command"),
            *("diff.external", "gpg.program", "remote.origin.uploadpack"),
        ),
        str(program),
    )
    settings |= {"log.showSignature": "true", "protocol.allow": "always"}
    if is_partial:
        settings |= {"remote.origin.url": str(Path.cwd()), "remote.origin.promisor": "true"}
        Path(".git/objects", old[:2], old[2:]).unlink()
    for name, value in settings.items():
        repo.git("config", name, value)
    said = okf("check kb") + okf("review kb policies/money") + okf("index kb --tracked")
    okf("check kb --since HEAD~1", status=2 if is_partial else 0)
    assert ("unread-history" if is_partial else "review-outdated") in said
    assert not Path("ran").exists()
