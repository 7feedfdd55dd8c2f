"""Who may review a file: someone who may write to the repository, and owns it if anyone does."""

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.bundle.code_owners import PLACES, CodeOwners
from mkdocs_okf.bundle.files import text_of
from mkdocs_okf.github.api import GitHub, PullRequest
from mkdocs_okf.history.git import Repository
from mkdocs_okf.history.old_files import OldFiles


class Permissions:
    """By CODEOWNERS as one commit has it."""

    def __init__(self, github: GitHub, repository: Repository, commit: str) -> None:
        self._github, self._repository, self._commit = github, repository, commit
        with OldFiles(repository, {}) as old:
            files = (old.file(commit, name) for name in PLACES)
            data = next((each for each in files if each is not None), b"")
        self._owners = CodeOwners(text_of(data) or "")

    def obstacle(self, login: str, path: str) -> str | None:
        """Why they may not review the file at that path from the bundle's root, if they may not."""
        if not self._github.may_write(login):
            return f"{login} may not write to the repository"
        owners = self._owners.of(self._repository.name_of(path))
        if not owners or any(self._is(login, owner) for owner in owners):
            return None
        has_team = any("/" in owner for owner in owners)
        hint = " (only OKF_TEAMS_TOKEN can see who is in a team)" if has_team else ""
        return f"CODEOWNERS gives it to {', '.join(owners)}, and not to {login}{hint}"

    def _is(self, login: str, owner: str) -> bool:
        if not owner.startswith("@"):
            return self._github.login_of(owner, self._commit) == login
        if "/" in owner:
            return self._github.is_in_team(login, owner[1:])
        return owner[1:].casefold() == login.casefold()


def stands_behind(github: GitHub, pull: PullRequest, actor: str) -> bool:
    """Whether a person, named by login or address, opened a pull request or approved all of it."""
    name = actor.removeprefix(HUMAN)
    login = github.login_of(name, pull.head) if "@" in name else name
    approvers = (each for each, commit in github.approvals(pull).items() if commit == pull.head)
    people = (each.casefold() for each in (pull.author, *approvers) if each)
    return login is not None and login.casefold() in people
