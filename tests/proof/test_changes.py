"""`okf check --since` passes honest work, and stops a change that takes or forges trust."""

import json
import re
import time

import pytest

from mkdocs_okf.bundle.digest import digest_alone
from mkdocs_okf.bundle.document import parse_document
from tests.proof.keys import new_key
from tests.sites import concept

PAGE = concept("14 days. [b](b.md)", owner="human:lead", stale_after="2090-01-01", status="draft")


@pytest.fixture(params=["no list", "list"])
def sign(request, okf, kb, repo):
    """Signs a page off. On main, `a` is signed off, and we are on a branch."""
    kb.write({"a.md": PAGE, "b.md": concept(), "old.md": concept("Old.", status="deprecated")})
    kb.write({"team/index.md": "---\nowner: team:ops\n---\n", "team/c.md": concept("Ops.")})
    kb.write({"wrong.md": concept("No.", disputed=[{"by": "human:lead", "reason": "It is 30."}])})
    options = ""
    if request.param == "list":
        okf("reviewers add kb human:lead", (key := new_key("lead")) + ".pub")
        options = f"--key {key}"
    okf(f"verify kb a --by human:lead {options}")
    repo.commit()
    repo.git("switch", "--create", "work")
    return lambda words: okf(f"verify kb {words} --by human:lead {options}")


def failures(okf, *options):
    """Those of a check that the generated workflows would fail, as `file name`."""
    words = "check kb --since main --fail-on warning --format json"
    try:
        found = json.loads(okf(words, *options))["findings"]
    except AssertionError:
        found = json.loads(okf(words, *options, status=1))["findings"]
    return [f"{each['file']} {each['name']}" for each in found if each["level"] != "note"]


def test_honest_work_passes_and_says_who_it_waits_for(okf, kb, repo, sign):
    okf("move kb b rules/")
    okf("move kb a rules/")
    assert failures(okf) == []
    kb.edit("rules/a.md", "14", "30")
    kb.edit("rules/a.md", "stale_after: '2090", "stale_after: '2080")
    repo.git("rm", "kb/old.md")
    repo.commit()
    said = okf("check kb --since main --fail-on warning")
    assert re.search(r"kb/rules/a.md:\d+: .* waits for its owner, 'human:lead'\.", said)


@pytest.mark.parametrize(
    ("path", "old", "new", "blamed"),
    [
        ("a.md", r"verified:\n.*\n", "", "a"),
        ("a.md", "owner: human:lead", "owner: human:friend", "a"),
        ("a.md", "status: draft", "", "a"),
        ("a.md", "stale_after: '2090", "stale_after: '2099", "a"),
        ("a.md", "stale_after: .*", "", "a"),
        ("old.md", "deprecated", "stable", "old"),
        ("team/index.md", "owner: .*", "", "team/c"),
        ("wrong.md", r"disputed:\n.*\n.*\n", "", "wrong"),
    ],
)
def test_removed_trust_fails_until_a_person_signs_off(okf, kb, sign, path, old, new, blamed):
    kb.write({path: re.sub(old, new, kb.read(path))})
    assert f"{blamed}.md trust-removed" in failures(okf)
    okf(f"verify kb {blamed} --by process:bot")
    assert f"{blamed}.md trust-removed" in failures(okf)
    kb.write({f"{blamed}.md": kb.read(f"{blamed}.md") + "\nChecked again.\n"})
    time.sleep("verified" in old)  # within one second, it would be the same review, rewritten
    sign(blamed)
    assert failures(okf) == []


def test_a_reviewed_page_is_retired_and_not_deleted_or_untyped(okf, kb, repo, sign):
    kb.edit("a.md", "type: Note", "")
    assert "a.md trust-removed" in failures(okf)
    repo.git("rm", "--force", "kb/a.md")
    assert "a.md trust-removed" in failures(okf)


def test_a_review_cannot_be_fitted_to_new_text(okf, kb, sign):
    text = kb.read("a.md").replace("14 days", "3 days")
    fitting = digest_alone(parse_document("a.md", text.encode()))
    kb.write({"a.md": re.sub("v3:[0-9a-f]+", fitting, text)})
    assert "a.md trust-removed" in failures(okf)


def test_without_a_list_a_new_review_must_be_the_authors(okf, kb, repo):
    kb.write({"a.md": concept()})
    repo.commit()
    okf("verify kb a --by human:lead")
    assert failures(okf, "--written-by=human:agent") == ["a.md unproven-review"]
    assert failures(okf, "--written-by=human:agent", "--written-by=human:Lead") == []


@pytest.mark.parametrize("sign", ["list"], indirect=True)
class TestWithAList:
    def test_a_branch_may_add_a_reviewer_but_not_use_their_key(self, okf, sign):
        okf("reviewers add kb human:friend", (key := new_key("friend")) + ".pub")
        assert failures(okf) == []
        okf(f"verify kb b --by human:friend --key {key}")
        assert failures(okf) == ["b.md unproven-review"]

    def test_a_claim_fails_by_default(self, okf, kb, sign):
        kb.write({"b.md": concept(verified={"by": "human:lead", "at": "2026-01-01"})})
        assert "error: unproven-review" in okf("check kb --since main", status=1)

    def test_the_list_is_neither_deleted_nor_started_anew(self, okf, kb, sign):
        (kb.root / ".okf-reviewers").unlink()
        assert failures(okf) == [".okf-reviewers trust-removed"]
        okf("verify kb b --by human:lead")
        okf("reviewers add kb human:lead ../lead.pub")
        assert failures(okf) == [".okf-reviewers trust-removed", "b.md unproven-review"]

    def test_a_key_that_main_has_ended_since_cannot_sign_with_an_older_date(self, okf, repo, sign):
        sign("b")
        repo.commit()
        assert failures(okf) == []
        repo.git("switch", "main")
        okf("reviewers remove kb human:lead")
        repo.commit()
        repo.git("switch", "work")
        assert failures(okf) == ["b.md unproven-review"]
