"""Asks GitHub's REST API, at the address and with the token that a workflow has."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from time import sleep, time
from typing import Any
from urllib.parse import quote

import httpx

from mkdocs_okf.errors import UsageError, UserError

_PAGE_SIZE = 100
_ATTEMPTS = 4
_LONGEST_WAIT = 300
"""Seconds. A job that would wait longer fails, and can be run again."""


@dataclass(frozen=True, slots=True)
class PullRequest:
    number: int
    url: str
    author: str | None
    """None for an account that was deleted."""
    head: str

    @classmethod
    def of(cls, data: Any) -> "PullRequest":
        author = data["user"] and str(data["user"]["login"])
        return cls(int(data["number"]), str(data["html_url"]), author, str(data["head"]["sha"]))


class GitHub:
    """Every method raises UserError if GitHub does not answer."""

    def __init__(self, repository: str) -> None:
        """`repository` is OWNER/NAME."""
        url, token = os.environ.get("GITHUB_API_URL"), os.environ.get("GH_TOKEN", "").strip()
        if not (url and token and token.isascii() and token.isprintable()):
            raise UsageError(
                "--github-event has to ask GitHub; set GITHUB_API_URL, and a token as GH_TOKEN."
            )
        self._url, self._repository = url.rstrip("/"), f"repos/{quote(repository)}"
        self._headers = {"Authorization": f"Bearer {token}", "X-GitHub-Api-Version": "2022-11-28"}
        self._answers: dict[tuple[str, str], Any] = {}

    def merged_by(self, commit: str, branch: str) -> PullRequest | None:
        """The pull request that brought a commit into that branch."""
        pulls = self._pages(f"{self._repository}/commits/{commit}/pulls")
        merged = (each for each in pulls if each["merged_at"] and each["base"]["ref"] == branch)
        return next(map(PullRequest.of, merged), None)

    def approvals(self, pull: PullRequest) -> dict[str, str]:
        """The commit that each person approved, if that is still their last word."""
        last = {
            review["user"]["login"]: review
            for review in self._pages(f"{self._repository}/pulls/{pull.number}/reviews")
            if review["user"] and review["user"]["type"] == "User"
            if review["state"] in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
        }
        approved = (
            (login, r["commit_id"]) for login, r in last.items() if r["state"] == "APPROVED"
        )
        return {login: commit for login, commit in approved if commit and login != pull.author}

    def may_write(self, login: str) -> bool:
        found = self._get(f"{self._repository}/collaborators/{_part(login)}/permission", absent=404)
        return bool(found and found["permission"] in ("admin", "write"))

    def is_in_team(self, login: str, team: str) -> bool:
        """`team` is ORGANISATION/NAME. False too if the token may not see teams."""
        owner, _, name = map(_part, team.partition("/"))
        found = self._get(f"orgs/{owner}/teams/{name}/memberships/{_part(login)}", absent=403)
        return bool(found and found["state"] == "active")

    def login_of(self, email: str, commit: str) -> str | None:
        """The account that has this address, if a commit up to that one was written under it."""
        query: dict[str, str | int] = {"author": email, "sha": commit, "per_page": 1}
        commits = self._get(f"{self._repository}/commits", query)
        return str(commits[0]["author"]["login"]) if commits and commits[0]["author"] else None

    def _pages(self, path: str) -> Iterator[Any]:
        for page in count(1):
            items = self._get(path, {"per_page": _PAGE_SIZE, "page": page})
            yield from items
            if len(items) < _PAGE_SIZE:
                return

    def _get(
        self, path: str, query: Mapping[str, str | int] = {}, absent: int | None = None
    ) -> Any:
        """With `absent`, that status and 404 give None."""
        if (key := (path, str(query))) not in self._answers:
            response = self._send(path, query)
            if absent and response.status_code in (absent, 404):
                self._answers[key] = None
            elif response.is_success and "json" in response.headers.get("content-type", ""):
                self._answers[key] = response.json()
            else:
                raise UserError(
                    f"GitHub answers {path} with status {response.status_code}; check the job's "
                    "permissions and GH_TOKEN, and run it again."
                )
        return self._answers[key]

    def _send(self, path: str, query: Mapping[str, str | int]) -> httpx.Response:
        for attempt in range(_ATTEMPTS):
            try:
                url = f"{self._url}/{path}"
                response = httpx.get(url, params=query, headers=self._headers, timeout=30)
            except httpx.HTTPError as error:
                cause, wait = f"can't be reached ({type(error).__name__})", 2.0**attempt
            else:
                limit = _wait_for_limit(response)
                if limit is None and not response.is_server_error:
                    return response
                cause = "is failing" if limit is None else "is limiting requests"
                wait = 2.0**attempt if limit is None else limit
            if wait > _LONGEST_WAIT or attempt + 1 == _ATTEMPTS:
                break
            sleep(wait)
        raise UserError(f"GitHub {cause}; run this job again later.")


def _wait_for_limit(response: httpx.Response) -> float | None:
    """Seconds until a rate limit ends. None if the answer tells of none."""
    if response.status_code not in (403, 429):
        return None
    after, reset = (response.headers.get(n, "") for n in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return float(after)
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time(), 0) + 1
    return 60 if response.status_code == 429 or "rate limit" in response.text else None


def _part(name: str) -> str:
    return quote(name, safe="")
