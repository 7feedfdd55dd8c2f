"""From the button on a published page to a commit."""

import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from tests.proof.keys import new_key, verdict
from tests.sites import Site, concept

PAGE = "rules/day 1.md"


def published(repo_url):
    config = yaml.safe_load(Path("mkdocs.yml").read_text()) | {"repo_url": repo_url}
    Path("mkdocs.yml").write_text(yaml.safe_dump(config))
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "-d", "../site"], check=True, capture_output=True
    )
    return Site(Path("../site")).page("rules/day 1/")


@pytest.fixture
def body(okf, kb, forge):
    """The text of the issue that the button prepares."""
    kb.write({PAGE: concept("14 days.", stale_after="2020-01-01")})
    forge.start(okf)
    link = published("https://github.com/team/kb").links()["Sign off"]
    assert link.startswith("https://github.com/team/kb/issues/new?")
    forge.push()
    return parse_qs(urlsplit(link).query)["body"][0].replace("\n", "\r\n")


def remote(repo, branch="main"):
    return repo.git("--git-dir=../remote.git", "show", f"{branch}:kb/{PAGE}")


def test_a_sign_off_is_committed_published_and_reported(okf, repo, forge, body):
    repo.git("commit", "--allow-empty", "-m", "Someone else pushes meanwhile")
    repo.git("push", "origin", "main")
    repo.git("reset", "--hard", "HEAD~1")
    comment = forge.open_issue(body)
    assert "Signed off rules/day 1 as human:lead." in comment
    assert "{by: human:lead, at: " in remote(repo)
    assert "workflow run okf.yml" in forge.calls
    assert forge.calls.endswith("issue close 7 --reason completed\n")
    assert verdict(okf, PAGE)["freshness"] == "fresh"


def test_with_a_list_it_is_proven_and_sets_the_next_check(okf, repo, forge, body):
    forge.give_key(okf)
    forge.protect()
    assert "It is committed" in forge.open_issue(body.replace(": 90d", ": 2090-05-01"))
    assert "x-okf-via: " in remote(repo)
    found = verdict(okf, PAGE)
    assert (found["proven"], found["stale_after"]) == (True, "2090-05-01T00:00:00Z")
    assert ", in [issue #7](https://github.com/team/kb/issues/7)." in found["notices"][0]


def test_with_a_list_it_needs_the_key_and_an_owner(okf, kb, forge, body):
    okf("reviewers add kb human:other", f"{new_key('other')}.pub")
    Path("CODEOWNERS").write_text("/kb/rules/ @controller")
    forge.push()
    assert "add the secret OKF_SIGNING_KEY" in forge.open_issue(body)
    forge.give_key(okf)
    assert "CODEOWNERS gives it to @controller, and not to lead" in forge.open_issue(body)
    assert "verified" not in kb.read(PAGE)


def test_a_protected_branch_gets_a_pull_request(repo, forge, body):
    forge.protect()
    assert "once the branch okf-sign-off-7 is merged" in forge.open_issue(body)
    assert "pr create --head okf-sign-off-7 --base main" in forge.calls
    assert "human:lead" not in remote(repo)
    assert "human:lead" in remote(repo, "okf-sign-off-7")


@pytest.mark.parametrize(
    ("edit", "options", "said"),
    [
        (("", ""), {"login": "reader"}, "Only people who may write"),
        (("", ""), {"kind": "Bot"}, "is no person"),
        (("digest: v3:", "digest: v1:"), {}, "has changed since you read it"),
        (("rules/day%201", "rules"), {}, "no concept"),
        (("rules/day%201", "../mkdocs.yml"), {}, "no concept"),
        (("rules/day%201", "$(touch ran)"), {}, "does not name one page"),
        ((": 90d", ": soon"), {}, "The next check is 'soon'"),
    ],
)
def test_anything_else_is_refused_and_the_issue_says_why(repo, forge, body, edit, options, said):
    assert said in forge.open_issue(body.replace(*edit), **options)
    assert forge.calls.endswith("--reason not planned\n")
    assert ("human:lead" in remote(repo), Path("ran").exists()) == (False, False)


def test_the_button_needs_the_workflow_and_other_forges_get_the_command(okf, kb, body):
    Path(".github/workflows/okf-sign-off.yml").unlink()
    assert "Sign off" not in published("https://github.com/team/kb").text()
    command = published("https://gitlab.com/team/kb").text("details.okf-run code")
    assert "Signed off rules/day 1" in okf(*shlex.split(command)[1:], "--by=human:lead")
