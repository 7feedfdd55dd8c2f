"""The CI workflow that checks and publishes a bundle, and where it installs this project from."""

import json
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit
from urllib.request import url2pathname

from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.cli.nightly_job import nightly_values
from mkdocs_okf.cli.site_requirements import packages_in_use, requirements_file
from mkdocs_okf.edit.sign_off_request import WORKFLOW
from mkdocs_okf.errors import UsageError
from mkdocs_okf.history.git import HistoryError, Repository
from mkdocs_okf.project.project import Project

_FILES = {
    "github": {
        "github.yml": ".github/workflows/okf.yml",
        "github-daily.yml": ".github/workflows/okf-daily.yml",
        "github-sign-off.yml": WORKFLOW,
    },
    "gitlab": {"gitlab.yml": ".gitlab-ci.yml"},
}
"""For each forge, where each template goes."""
_NEXT_STEPS = {
    "github": (
        'In the repository\'s settings, set the source of Pages to "GitHub Actions".',
        'Set `repo_url` in the site\'s config, and each page gets a "Sign off" button.',
        "Create the label okf-dispute. With it, you accept a reader's report as a dispute.",
        "A site on GitHub Pages is public, even if the repository is private: anyone can read it, "
        "unless GitHub Enterprise Cloud restricts it.",
    ),
    "gitlab": ("Under Build > Pipeline schedules, add a daily schedule for the default branch.",),
}
_PROOF_STEPS = {
    "github": """
To make an approved pull request a proven sign-off, give the workflow a key:
  1. ssh-keygen -t ed25519 -N '' -f ~/okf-key
  2. okf reviewers add {bundle} 'human:*' ~/okf-key.pub
  3. In the settings, under Environments, add okf-sign-off. Under "Deployment branches", allow only
     the default branch, or any pull request could read the key. A private repository needs a paid
     plan for that.
  4. gh secret set OKF_SIGNING_KEY --env okf-sign-off < ~/okf-key
  5. gh repo deploy-key add --allow-write ~/okf-key.pub
  6. Protect the default branch with a ruleset that requires a pull request and the job `check`,
     and put "Deploy keys" on its bypass list.
  7. rm ~/okf-key ~/okf-key.pub, and commit these files.
If CODEOWNERS names teams, add a token that may read the repository and the organisation's members
to that environment, as OKF_TEAMS_TOKEN.""",
    "gitlab": """
To prove reviews, list each reviewer's SSH key, and protect the default branch:
  okf reviewers add {bundle} human:NAME KEY.pub
An approval on GitLab signs nothing, since a job can't read approvals.""",
}
_NIGHTLY = {
    "github": (
        ".github/workflows/okf-produce.yml",
        "Allow workflows to create pull requests, and add the secrets that the source needs.",
    ),
    "gitlab": (".gitlab-ci.yml", "Add OKF_PUSH_TOKEN, and the variables that the source needs."),
}
"""Where the job that produces goes, and what is left to do."""
_DBT_STEP = (
    "It runs `dbt build` on your profile's default target. Commit a profiles.yml that reads its "
    "secrets with `env_var`, and check that OKF_DBT_PACKAGES names your adapter."
)
_OPTIONAL = re.compile(r"^@(OVERLAY|DBT)\n(.*?)^@END\n", re.M | re.S)
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):(?!//)/?(.+)")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


@dataclass(frozen=True, slots=True)
class Workflow:
    files: Mapping[Path, str]
    advice: tuple[str, ...]


def plan_workflow(
    host: str, project: Project, config: Path, install_from: str | None, produce: str | None
) -> Workflow:
    try:
        top = Repository.around(config.parent).top
    except HistoryError:
        top = config.parent  # it may become a repository later
    root = project.root
    if not root.is_relative_to(top):
        raise UsageError(f"CI can't see '{root}'; move it into '{top}', or run this above both.")
    source = _source(_installed_from() if install_from is None else install_from, top)
    values = {"SOURCE": source, "BUNDLE": _from(top, root), "CONFIG": _from(top, config)}
    listed = requirements_file(config, project.settings.docs_dir, top)
    wanted = [*(["-r", _from(top, listed)] if listed else []), *packages_in_use(config)]
    for value in (*values.values(), *wanted):
        if "$" in value or not value.isprintable():
            raise UsageError(f"CI would not read '{value}' as it is written; use a plainer name.")
    values["INSTALL"] = f'python -m pip install "$OKF_INSTALL_FROM" {shlex.join(wanted)}'.strip()
    files = {
        top / file: _filled(name, values, config, project) for name, file in _FILES[host].items()
    }
    advice = f"It installs mkdocs-okf from {source}"
    if os.path.isabs(source) or "file://" in source:
        advice += ", which a hosted runner won't have: set OKF_INSTALL_FROM in it to a git URL"
    steps = [f"{advice}.", *_NEXT_STEPS[host]]
    if wanted:
        steps.insert(
            1, f"For the site it also installs: {shlex.join(wanted)}. Add any that it lacks."
        )
    bundle = shlex.quote(way_to(root, Path.cwd().resolve()) or str(root))
    proof = [line.format(bundle=bundle) for line in _PROOF_STEPS[host].split("\n")]
    if produce is None:
        return Workflow(files, (*steps, *proof))
    file, step = _NIGHTLY[host]
    values |= nightly_values(produce, top)
    job = _filled(f"{host}-produce.yml", values, config, project)
    files[top / file] = f"{files.get(top / file, '')}\n{job}".lstrip()
    return Workflow(
        files, (*steps, step, *([_DBT_STEP] if "DBT_PROJECT" in values else []), *proof)
    )


def _filled(name: str, values: Mapping[str, str], config: Path, project: Project) -> str:
    text = (resources.files(__package__) / "workflows" / name).read_text("utf-8")
    is_wanted = {"OVERLAY": project.mount.is_overlay, "DBT": "DBT_PROJECT" in values}
    text = _OPTIONAL.sub(lambda block: block[2] if is_wanted[block[1]] else "", text)
    if config.stem == "properdocs":
        text = text.replace("mkdocs build", "properdocs build")
    return re.sub(r"@([A-Z_]+)@", lambda m: json.dumps(values[m[1]], ensure_ascii=False), text)


def _installed_from() -> str:
    """pip records this for anything that did not come from an index."""
    record = metadata.distribution("mkdocs-okf").read_text("direct_url.json")
    if not record:
        raise UsageError("It is unknown where mkdocs-okf came from; give --install-from a git URL.")
    origin = json.loads(record)
    url, folder = str(origin["url"]), origin.get("subdirectory")
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif url.startswith("file:"):
        return os.path.join(url2pathname(urlsplit(url).path), folder or "")
    return f"{url}#subdirectory={folder}" if folder else url


def _source(given: str, top: Path) -> str:
    """Never a bare name, for which pip would install whatever an index has under it."""
    if scp := _SCP_STYLE.fullmatch(given):
        given = f"ssh://{scp[1]}/{scp[2]}"
    if re.match(r"[a-z+]+://", given):
        return _without_credentials(given)
    path = Path(given).resolve()
    if not (given and path.exists()):
        raise UsageError(f"'{given}' is neither a URL nor a path; give --install-from a git URL.")
    return _from(top, path) if path.is_relative_to(top) else path.as_posix()


def _without_credentials(url: str) -> str:
    try:
        scheme, authority, path, _query, fragment = urlsplit(url)
    except ValueError as error:
        raise UsageError(f"The URL to install from is invalid ({error}); correct it.") from error
    account, _, host = authority.rpartition("@")
    if account and scheme.endswith("ssh"):  # there the user's name is part of the address
        host = f"{account.partition(':')[0]}@{host}"
    if "+" not in scheme and not path.endswith(_ARCHIVES):
        scheme = f"git+{scheme}"
    return f"{scheme}://{host}{urlunsplit(('', '', path, '', fragment))}"


def _from(top: Path, path: Path) -> str:
    """With `./`, so that it reads as neither an option nor a package's name."""
    return "/".join((".", *path.relative_to(top).parts))
