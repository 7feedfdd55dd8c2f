"""From the button on a published page to a commit, with a stand-in for GitHub's `gh`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from tests.sites import Site, concept

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The workflow runs on Linux.")

GH = """#!/bin/sh
echo "$*" >> "$RUNNER_TEMP/calls"
case "$1 $2" in
  api*) echo "$PERMISSION" ;;
  "issue comment") cat > "$RUNNER_TEMP/comment" ;;
esac
"""
PAGE = "rules/day 1.md"


def published(repo_url):
    config = yaml.safe_load(Path("mkdocs.yml").read_text()) | {"repo_url": repo_url}
    Path("mkdocs.yml").write_text(yaml.safe_dump(config))
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "-d", "../site"], check=True, capture_output=True
    )
    return Site(Path("../site")).page("rules/day 1/")


@pytest.fixture
def body(okf, kb, repo):
    """The text of the issue that the button prepares."""
    kb.write({PAGE: concept("14 days.")})
    okf("init kb --ci github --install-from git+https://git.example.org/okf.git")
    link = published("https://github.com/team/kb").links()["Sign off"]
    assert link.startswith("https://github.com/team/kb/issues/new?")
    repo.commit()
    repo.git("clone", "--bare", ".", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    return parse_qs(urlsplit(link).query)["body"][0].replace("\n", "\r\n")


def run_workflow(body, permission="write", kind="User"):
    """Returns the comment, and the calls to `gh`."""
    temp = Path("../runner").resolve()
    temp.mkdir()
    (temp / "gh").write_text(GH)
    (temp / "gh").chmod(0o755)
    (temp / "event").write_text(
        json.dumps({"issue": {"body": body, "user": {"login": "lead", "type": kind}}})
    )
    flow = yaml.safe_load(Path(".github/workflows/okf-sign-off.yml").read_text())
    env = os.environ | flow["env"] | {"AUTHOR": "lead", "ISSUE": "7", "GH_REPO": "team/kb"}
    env |= {
        "RUNNER_TEMP": str(temp),
        "GITHUB_EVENT_PATH": str(temp / "event"),
        "PERMISSION": permission,
    }
    env |= {
        "GITHUB_REF_NAME": "main",
        "PATH": f"{temp}:{Path(sys.executable).parent}:{env['PATH']}",
    }
    status = "success"
    for step in flow["jobs"]["sign-off"]["steps"]:
        script = step.get("run", "")
        assert "${{" not in script
        if "pip install" not in script and (status == "success" or step.get("if") == "always()"):
            done = subprocess.run(
                ["bash", "-ec", script], env=env | {"STATUS": status}, capture_output=True
            )
            status = "failure" if done.returncode else status
    return (temp / "comment").read_text(), (temp / "calls").read_text()


def remote(repo, branch="main"):
    return repo.git("--git-dir=../remote.git", "show", f"{branch}:kb/{PAGE}")


def test_a_sign_off_is_committed_published_and_reported(repo, body):
    repo.git("commit", "--allow-empty", "-m", "Someone else pushes meanwhile")
    repo.git("push", "origin", "main")
    repo.git("reset", "--hard", "HEAD~1")
    comment, calls = run_workflow(body)
    assert "Signed off rules/day 1 as human:lead." in comment
    assert "{by: human:lead, at: " in remote(repo)
    assert "workflow run okf.yml" in calls
    assert calls.endswith("issue close 7 --reason completed\n")


def test_a_protected_branch_gets_a_pull_request(repo, body):
    hook = Path("../remote.git/hooks/update")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ]\n')
    hook.chmod(0o755)
    comment, calls = run_workflow(body)
    assert "once the branch okf-sign-off-7 is merged" in comment
    assert "pr create --head okf-sign-off-7 --base main" in calls
    assert ("human:lead" in remote(repo), "human:lead" in remote(repo, "okf-sign-off-7")) == (
        False,
        True,
    )


@pytest.mark.parametrize(
    ("edit", "options", "said"),
    [
        (("", ""), {"permission": "read"}, "Only people who may write"),
        (("", ""), {"kind": "Bot"}, "is no person"),
        (("digest: v3:", "digest: v1:"), {}, "has changed since you read it"),
        (("rules/day%201", "rules"), {}, "no concept"),
        (("rules/day%201", "../mkdocs.yml"), {}, "no concept"),
        (("rules/day%201", "$(touch ran)"), {}, "does not name one page"),
    ],
)
def test_anything_else_is_refused_and_the_issue_says_why(repo, body, edit, options, said):
    comment, calls = run_workflow(body.replace(*edit), **options)
    assert said in comment
    assert calls.endswith("--reason not planned\n")
    assert ("human:lead" in remote(repo), Path("ran").exists()) == (False, False)


def test_the_button_needs_the_workflow_and_other_forges_get_the_command(okf, kb, body):
    Path(".github/workflows/okf-sign-off.yml").unlink()
    assert "Sign off" not in published("https://github.com/team/kb").text()
    command = published("https://gitlab.com/team/kb").text("details.okf-run code")
    assert "Signed off rules/day 1" in okf(*shlex.split(command)[1:], "--by=human:lead")
