"""Stands in for GitHub: its API on loopback, a bare repository, and a runner for our workflows."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tests.loopback import JsonServer
from tests.proof.keys import new_key
from tests.sites import write_files

PROGRAMS = {
    "gh": """#!/bin/sh
echo "$*" >> "$RUNNER_TEMP/calls"
case "$1 $2" in
  "api meta") ;;
  api*) case "$2" in */reader/*) echo read ;; *) echo write ;; esac ;;
  "issue comment") cat > "$RUNNER_TEMP/comment" ;;
esac
""",
    "ssh": """#!/bin/sh
grep -q "PRIVATE KEY" "$2" && BY_DEPLOY_KEY=1 exec git receive-pack "$REMOTE"
""",
}
PROTECTION = '#!/bin/sh\n[ "$1" != refs/heads/main ] || [ -n "$BY_DEPLOY_KEY" ]\n'
REPOSITORY = {"full_name": "team/kb", "default_branch": "main"}


class Forge(JsonServer):
    """Everyone but `reader` may write. `troubles` are answered first, one a request."""

    def __init__(self, repo):
        super().__init__()
        self.repo, self.temp, self.secret = repo, Path("../runner").resolve(), ""
        self.pulls, self.reviews, self.merged, self.troubles = [], {}, {}, []
        self.teams, self.emails = {}, {}

    def answer(self, request):
        assert request.headers["authorization"] == "Bearer token"
        if self.troubles:
            return self.troubles.pop(0)
        size = min(int(request.query.get("per_page", 30)), 100)
        start = size * (int(request.query.get("page", 1)) - 1)
        match request.path.removeprefix("/repos/team/kb").split("/")[1:]:
            case ["commits", commit, "pulls"]:
                return 200, [self.merged[commit]] if commit in self.merged else []
            case ["pulls", number, "reviews"]:
                return 200, self.reviews[int(number)][start : start + size]
            case ["collaborators", login, "permission"]:
                return 200, {"permission": "read" if login == "reader" else "write"}
            case ["commits"]:
                login = self.emails.get(request.query["author"])
                return 200, [{"author": {"login": login}}] if login else []
            case ["orgs", _, "teams", team, "memberships", login] if login in self.teams.get(
                team, ()
            ):
                return 200, {"state": "active"}
        return 404, {"message": "Not Found"}

    def start(self, okf, bundle="kb"):
        self.bundle = bundle
        okf(f"init {bundle} --ci github --install-from git+https://git.example.org/okf.git")
        self.repo.git("init", "--bare", "--initial-branch=main", "../remote.git")
        self.repo.git("remote", "add", "origin", "../remote.git")

    def give_key(self, okf, actors="human:*", *options):
        self.key = new_key("workflow")
        okf(f"reviewers add {self.bundle}", actors, f"{self.key}.pub", *options)
        self.secret = Path(self.key).read_text().strip()
        self.push()

    def protect(self):
        write_files(Path("../remote.git"), {"hooks/update": PROTECTION})
        Path("../remote.git/hooks/update").chmod(0o755)

    def push(self):
        """As an administrator, whom no rule stops."""
        self.repo.commit()
        self._push_main()

    def open_pull(self, files, author="agent"):
        """Stays on its branch."""
        number = len(self.pulls) + 1
        self.repo.git("switch", "--create", f"pull-{number}", "main")
        url = f"https://github.com/team/kb/pull/{number}"
        pull = {"number": number, "html_url": url, "user": author and {"login": author}}
        self.pulls.append(pull | {"base": {"ref": "main"}, "merged_at": None})
        self.reviews[number] = []
        self.add_commit(files)

    def add_commit(self, files):
        write_files(Path(), files)
        self.repo.commit()
        self.pulls[-1]["head"] = {"sha": self._head()}
        self.repo.git("push", "origin", f"HEAD:refs/pull/{len(self.pulls)}/head")

    def review(self, login, state="APPROVED", kind="User", **more):
        user, commit = login and {"login": login, "type": kind}, self.pulls[-1]["head"]["sha"]
        self.reviews[len(self.pulls)].append(
            {"user": user, "state": state, "commit_id": commit, **more}
        )

    def merge(self, how="squash"):
        """Returns the file of the push's event."""
        git, branch = self.repo.git, f"pull-{len(self.pulls)}"
        git("switch", "main")
        before = self._head()
        if how == "rebase":
            git("cherry-pick", "-x", f"main..{branch}")
        elif how == "merge":
            git("merge", "--no-ff", "--no-edit", branch)
        else:
            git("merge", "--squash", branch)
            git("commit", "--message=Squash")
        self.pulls[-1]["merged_at"] = "2026-01-01T00:00:00Z"
        self.merged |= dict.fromkeys(git("rev-list", f"{before}..").split(), self.pulls[-1])
        self._push_main()
        return self._event({"ref": "refs/heads/main", "before": before})

    def pull_event(self):
        return self._event({"pull_request": self.pulls[-1]})

    @staticmethod
    def user(login, kind="User"):
        return {"login": login, "type": kind}

    def open_issue(self, body, login="lead", kind="User", **more):
        """Returns the comment that it is given. `more` makes it another event on that issue."""
        issue = {"number": 7, "title": "Title", "body": body, "user": self.user(login, kind)}
        issue["html_url"] = "https://github.com/team/kb/issues/7"
        event, is_report = (
            self._event({"issue": issue, **more}),
            json.dumps("okf-report: 1" in body),
        )
        self.run(
            "okf-sign-off.yml", "sign-off", event, AUTHOR=login, ISSUE="7", IS_REPORT=is_report
        )
        return (self.temp / "comment").read_text()

    def run(self, file, job, event, folder=".", **variables):
        """Runs a job's commands but for `pip`. Returns whether it passed, and what it printed."""
        write_files(self.temp, PROGRAMS)
        for name in PROGRAMS:
            (self.temp / name).chmod(0o755)
        flow = yaml.safe_load(Path(".github/workflows", file).read_text())
        known = {
            "secrets.OKF_SIGNING_KEY": self.secret,
            "github.event.pull_request.base.ref": "main",
        }
        env = {**os.environ, **flow["env"], "ISSUE": "", "GH_REPO": "team/kb", **variables}
        env |= {"RUNNER_TEMP": str(self.temp), "GITHUB_EVENT_PATH": event}
        env |= {
            "GITHUB_REF_NAME": "main",
            "GITHUB_SHA": self._head(),
            "GITHUB_SERVER_URL": self.url,
        }
        env |= {"REMOTE": os.path.abspath("../remote.git")}
        env["PATH"] = f"{self.temp}:{Path(sys.executable).parent}:{env['PATH']}"
        passes, said = True, ""
        for step in flow["jobs"][job]["steps"]:
            script, condition = step.get("run", ""), step.get("if", "")
            assert "${{" not in script
            if "upload-artifact" in step.get("uses", ""):
                (self.temp / "pages").mkdir()
                shutil.move(self.temp / "pages.json", self.temp / "pages")
            is_skipped = "'issues'" in condition and not env["ISSUE"]
            is_skipped |= "IS_REPORT != 'true'" in condition and env.get("IS_REPORT") == "true"
            if "pip install" in script or is_skipped or not (passes or "always()" in condition):
                continue
            asked = {
                k: re.fullmatch(r"\$\{\{ (.*) }}", v)[1] for k, v in step.get("env", {}).items()
            }
            own = {name: known[each] for name, each in asked.items() if each in known}
            own["STATUS"] = "success" if passes else "failure"
            done = subprocess.run(
                ["bash", "-ec", script], env=env | own, cwd=folder, capture_output=True, text=True
            )
            passes, said = passes and not done.returncode, said + done.stdout + done.stderr
        return passes, said

    @property
    def calls(self):
        """Those to `gh`."""
        return (self.temp / "calls").read_text()

    def _head(self):
        return self.repo.git("rev-parse", "HEAD").strip()

    def _push_main(self):
        environment = {**os.environ, "BY_DEPLOY_KEY": "1"}
        subprocess.run(["git", "push", "-q", "origin", "main"], env=environment, check=True)

    def _event(self, event):
        write_files(self.temp, {"event": json.dumps(event | {"repository": REPOSITORY})})
        return str(self.temp / "event")
