import json
import os
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from tests.loopback import dead_url
from tests.producer.shop import Shop
from tests.sites import concept

PROJECT = Path(__file__).parents[2]
URL = "git+https://git.example.org/okf.git"
FILES = {"github": ".github/workflows/okf.yml", "gitlab": ".gitlab-ci.yml"}


@pytest.fixture(autouse=True)
def _bundle(_isolated, kb, monkeypatch):
    kb.write({"a.md": concept()})
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def workflow(host):
    return yaml.safe_load(Path(FILES[host]).read_text())


def run_job(host, job, **variables):
    """Run a job's own shell commands, apart from the installation."""
    flow = workflow(host)
    if host == "github":
        script = [step["run"] for step in flow["jobs"][job]["steps"] if "run" in step][1:]
    else:
        script = flow[job]["script"]
    env = {**os.environ, **flow.get("env", flow.get("variables")), **variables}
    return subprocess.run(["sh", "-ec", "\n".join(script)], env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("host", "job", "out"), [("github", "build", "site"), ("gitlab", "pages", "public")]
)
def test_the_workflows_commands_check_a_change_and_build_the_site(okf, kb, repo, host, job, out):
    top = Path.cwd()
    (top / "my team").mkdir()
    os.chdir("my team")
    okf(f"init ../kb --ci {host} --install-from {URL}")
    os.chdir(top)
    repo.commit()
    repo.git("remote", "add", "--fetch", "origin", ".")
    kb.write({"b.md": concept("[x](gone.md)")})
    pull = {"number": 1, "html_url": "", "user": None, "head": {"sha": ""}}
    Path("event").write_text(json.dumps({"pull_request": pull}))
    github = {"BASE": "main", "GITHUB_EVENT_PATH": "event", "GH_TOKEN": "t"}
    gitlab = {"GITLAB_USER_LOGIN": "a", "GITLAB_USER_EMAIL": "a@example.org"}
    gitlab["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
    with dead_url() as url:
        checked = run_job(host, "check", GITHUB_API_URL=url, **github, **gitlab)
    assert (checked.returncode, "kb/b.md" in checked.stdout) == (1, True)
    assert "kb/b.md:4: " in checked.stdout
    address = {"OKF_SITE_URL" if host == "github" else "CI_PAGES_URL": "https://example.org/kb"}
    built = run_job(host, job, RUNNER_TEMP=str(top), CI_PROJECT_DIR=str(top), **address)
    assert (top / out / "a/index.html").is_file(), built.stderr
    assert "https://example.org/kb/a/" in (top / out / "sitemap.xml").read_text()


def test_github_publishes_on_pushes_and_daily_from_a_file_of_its_own(okf):
    okf(f"init kb --ci github --install-from {URL}")
    triggers = workflow("github")[True]  # YAML 1.1 reads `on` so
    assert triggers.keys() == {"push", "pull_request", "pull_request_review", "workflow_dispatch"}
    daily = yaml.safe_load(Path(".github/workflows/okf-daily.yml").read_text())
    assert daily[True]["schedule"][0]["cron"].endswith(" * * *")
    assert daily["jobs"]["start"]["steps"][0]["run"].startswith("gh workflow run okf.yml")


def test_every_job_fetches_the_history(okf):
    okf(f"init kb --ci github --install-from {URL}")
    okf(f"init kb --ci gitlab --install-from {URL}")
    steps = [step for job in workflow("github")["jobs"].values() for step in job["steps"]]
    depths = {step["with"]["fetch-depth"] for step in steps if "checkout" in step.get("uses", "")}
    assert (depths, workflow("gitlab")["variables"]["GIT_DEPTH"]) == ({0}, "0")


@pytest.mark.parametrize("overlay", [False, True])
def test_the_workflows_pass_their_schemas_and_an_audit(okf, overlay):
    Path("mkdocs.yml").write_text(f"docs_dir: kb\nplugins: [okf: {{overlay: {overlay}}}]")
    for host in FILES:
        okf(f"init kb --ci {host} --install-from {URL} --produce", "sql $DATABASE_URL")
    files = sorted(map(str, Path(".github/workflows").iterdir()))
    # Actions by GitHub itself are named by their major versions, so that they get its fixes.
    policy = {"unpinned-uses": {"config": {"policies": {"actions/*": "ref-pin"}}}}
    Path("audit.yml").write_text(yaml.safe_dump({"rules": policy}))
    for command in (
        ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", *files],
        ["check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", FILES["gitlab"]],
        ["zizmor", "--offline", "--config", "audit.yml", *files],
    ):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("database", "push", "passes"),
    [("shop.db", 0, True), ("shop.db", 1, False), ("no.db", 0, False)],
)
def test_gitlabs_nightly_job_fails_when_a_step_does(okf, repo, database, push, passes):
    Shop("shop.db").execute("CREATE TABLE orders (id INT)")
    okf(f"init kb --ci gitlab --install-from {URL} --produce", "sql $DATABASE_URL")
    repo.commit()
    flow = workflow("gitlab")
    git = f'git() {{ [ "$1" != push ] || return {push}; command git "$@"; }}'
    script = "\n".join([git, *flow["produce"]["script"][1:]])
    env = {**os.environ, **flow["variables"], "DATABASE_URL": database}
    assert (subprocess.run(["bash", "-ec", script], env=env).returncode == 0) == passes


def test_the_nightly_job_proposes_what_changed_and_spares_a_persons_commit(okf, repo, tmp_path):
    def night():
        flow = yaml.safe_load(Path(".github/workflows/okf-produce.yml").read_text())
        script = [step["run"] for step in flow["jobs"]["produce"]["steps"] if "run" in step][1:]
        script.insert(0, f'gh() {{ echo "$@" >> {tmp_path}/gh; }}')
        env = {**os.environ, **flow["env"], "DATABASE_URL": "../my shop.db"}
        repo.git("reset", "--hard", "origin/main")
        return subprocess.run(["bash", "-ec", "\n".join(script)], env=env).returncode

    Shop("../my shop.db").execute("CREATE TABLE orders (id INT)")
    okf(f"init kb --ci github --install-from {URL} --produce", "sql $DATABASE_URL --table 'o*'")
    repo.commit()
    repo.git("clone", "--bare", ".", "../remote.git")
    repo.git("remote", "add", "--fetch", "origin", "../remote.git")
    assert night() == night() == 0
    assert "kb/tables/orders.md" in repo.git("show", "--name-only", "origin/okf-produce")
    assert "pr create --head okf-produce" in (tmp_path / "gh").read_text()
    repo.git("commit", "--allow-empty", "--message=Sign off", "--author=Steward <s@example.org>")
    repo.git("push", "origin", "HEAD:okf-produce")
    assert night() == 1


@pytest.mark.parametrize(
    "arguments", ["sql postgresql://me:secret@db/shop", "sql ${{x}}", "sql", "ls .", "sql 'a"]
)
def test_a_nightly_command_that_is_wrong_or_holds_a_password_is_refused(okf, arguments):
    said = okf(f"init kb --ci github --install-from {URL} --produce", arguments, status=2)
    assert "secret@" not in said
    assert os.listdir() == ["kb"]


def test_a_properdocs_config_is_noticed(okf):
    Path("properdocs.yml").write_text("site_name: S\ndocs_dir: kb\ntheme: material\nplugins: [okf]")
    assert "'properdocs.yml' exists" in okf("init kb", status=1)
    assert "Kept properdocs.yml" in okf(f"init kb --ci gitlab --install-from {URL}")
    built = run_job("gitlab", "pages", CI_PROJECT_DIR=str(Path.cwd()))
    assert Path("public/a/index.html").is_file(), built.stderr
    assert not Path("mkdocs.yml").exists()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (f"{URL}@v1", f"{URL}@v1"),
        ("https://me:s3cret@git.example.org/okf.git?token=s3cret", URL),
        ("git@git.example.org:team/okf.git", "git+ssh://git@git.example.org/team/okf.git"),
        ("https://example.org/okf.whl", "https://example.org/okf.whl"),
        ("kb", "./kb"),
    ],
)
def test_the_install_source_is_a_url_without_credentials_or_a_path(okf, given, written):
    assert "s3cret" not in okf(f"init kb --ci github --install-from {given}")
    assert workflow("github")["env"]["OKF_INSTALL_FROM"] == written


@pytest.mark.parametrize(
    ("record", "status", "said"),
    [
        (
            {
                "url": "https://token@git.example.org/okf.git",
                "vcs_info": {"vcs": "git", "commit_id": "abc"},
                "subdirectory": "py",
            },
            0,
            f"from {URL}@abc#subdirectory=py.",
        ),
        ({"url": PROJECT.as_uri(), "dir_info": {}}, 0, "which a hosted runner won't have"),
        (None, 2, "give --install-from"),
    ],
)
def test_the_default_source_is_where_pip_got_it(okf, monkeypatch, record, status, said):
    real = metadata.PathDistribution.read_text

    def read_text(self, name):
        return record and json.dumps(record) if name == "direct_url.json" else real(self, name)

    monkeypatch.setattr(metadata.PathDistribution, "read_text", read_text)
    assert said in okf("init kb --ci gitlab", status=status)


def test_a_bare_package_name_is_refused_before_anything_is_written(okf):
    assert "neither a URL nor a path" in okf("init kb --ci github --install-from okf", status=2)
    assert os.listdir() == ["kb"]


def test_nothing_is_overwritten(okf):
    Path("mkdocs.yml").write_text("site_name: Ours")
    assert "left as it is" in okf("init kb", status=1)
    assert "Kept mkdocs.yml" in okf(f"init kb --ci gitlab --install-from {URL}")
    Path(".gitlab-ci.yml").write_text("site_name: Ours")
    assert "left as it is" in okf(f"init kb --ci gitlab --install-from {URL}", status=1)
    assert Path("mkdocs.yml").read_text() == Path(".gitlab-ci.yml").read_text() == "site_name: Ours"


def test_the_pre_commit_hooks_run_as_declared_and_ignore_untracked_files(okf, kb, repo):
    repo.git("add", "kb")
    kb.write({"notes.md": concept("[x](gone.md)", title="Okapi")})
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    said = {hook["id"]: okf(*shlex.split(hook["entry"])[1:], *hook["args"]) for hook in hooks}
    assert said["okf-check"] == "No findings in 1 file.\n"
    assert "Wrote kb/index.md" in said["okf-index"]
    assert "a.md" in kb.read("index.md")
    assert "Okapi" not in kb.read("index.md")


def test_gh_deploy_pushes_the_site(okf, repo):
    repo.git("init", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    okf("init kb")
    okf("verify kb a --by human:steward")
    repo.commit()
    subprocess.run(["mkdocs", "gh-deploy", "--strict"], check=True, capture_output=True)
    remote = ("--git-dir=../remote.git",)
    files = repo.git(*remote, "ls-tree", "-r", "--name-only", "gh-pages").splitlines()
    assert {".nojekyll", "_okf/review/index.html", "okf.json"} <= set(files)
    assert 'data-tier="human-reviewed"' in repo.git(*remote, "show", "gh-pages:a/index.html")


def test_the_workflows_install_what_the_site_needs(okf):
    plugins = "plugins: [macros, mkdocstrings, search, okf: {overlay: true}]"
    Path("mkdocs.yml").write_text(f"docs_dir: kb\n{plugins}")
    Path("kb/requirements.txt").write_text("mkdocs-glightbox")
    assert "is public" in okf(f"init kb --ci github --install-from {URL}")
    files = (file.read_text() for file in Path(".github/workflows").iterdir())
    (line,) = {line for text in files for line in text.splitlines() if "n -m pip install" in line}
    wanted = (
        "-r ./kb/requirements.txt mkdocs-macros-plugin mkdocstrings mkdocstrings-python merman=="
    )
    assert wanted in line
