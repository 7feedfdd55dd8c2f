"""Reads the event that started a workflow. All of it is untrusted."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs_okf.edit.sign_off_request import ACCEPTING_LABEL, SignOffRequest, report_in, requests_in
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.github.api import PullRequest

_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,99}", re.A)


@dataclass(frozen=True, slots=True)
class IssueOpened:
    repository: str
    url: str | None
    login: str
    request: SignOffRequest


@dataclass(frozen=True, slots=True)
class Reported:
    repository: str
    number: int
    login: str | None
    """Of the person who opened the issue, or who gave it the label that accepts it."""
    concept_id: str
    reason: str


@dataclass(frozen=True, slots=True)
class Pushed:
    """To the default branch."""

    repository: str
    branch: str
    before: str


@dataclass(frozen=True, slots=True)
class PullRequestChanged:
    repository: str
    pull: PullRequest


def read_event(file: str) -> IssueOpened | Reported | Pushed | PullRequestChanged:
    """Raises UserError."""
    try:
        event = json.loads(Path(file).read_bytes())
        repository = event.get("repository", {})
        name = str(repository.get("full_name", ""))
        if "pull_request" in event:
            return PullRequestChanged(name, PullRequest.of(event["pull_request"]))
        if "issue" in event and (report := report_in(event["issue"]["body"] or "")):
            return _report(name, event, *report)
        if "issue" in event:
            return _issue(name, event["issue"])
        if event["ref"] != f"refs/heads/{repository['default_branch']}":
            raise UserError("This push is not to the default branch, so no approval counts yet.")
        return Pushed(name, repository["default_branch"], str(event["before"]))
    except OSError as error:
        raise UsageError(f"'{file}' can't be read ({error.strerror}); check the path.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"'{file}' is not GitHub's event for an issue, a push or a pull request; give "
            "$GITHUB_EVENT_PATH."
        ) from error


def _issue(repository: str, issue: Any) -> IssueOpened:
    login, requests = issue["user"]["login"], requests_in(issue["body"] or "")
    if issue["user"]["type"] != "User" or not _LOGIN.fullmatch(login):
        raise UserError("The issue's author is no person, and only a person can sign off this way.")
    if len(requests) != 1:
        raise UserError(
            'The issue does not name one page and its digest; use "Sign off" on the page.'
        )
    return IssueOpened(repository, issue.get("html_url"), login, requests[0])


def _report(repository: str, event: Any, concept_id: str, reason: str) -> Reported:
    issue, label = event["issue"], event.get("label")
    user = event["sender"] if label else issue["user"]
    stands_by = user["type"] == "User" and (not label or label["name"] == ACCEPTING_LABEL)
    login = user["login"] if stands_by and _LOGIN.fullmatch(user["login"]) else None
    reason = reason.strip() or str(issue["title"])
    return Reported(repository, int(issue["number"]), login, concept_id, reason)
