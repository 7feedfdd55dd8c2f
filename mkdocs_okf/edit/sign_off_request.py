"""A request to sign off, as a published site writes it into an issue and a workflow reads it."""

import json
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.actors import HUMAN

WORKFLOW = ".github/workflows/okf-sign-off.yml"

_MARK = "okf-sign-off: 1"
_REQUEST = re.compile(
    rf"^{_MARK}\r?\nconcept: (?P<concept>[\w./%~-]+)\r?\n"
    rf"digest: (?P<digest>v\d:[0-9a-f]{{64}})\r?$",
    re.M | re.A,
)
_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,99}", re.A)


@dataclass(frozen=True, slots=True)
class SignOffRequest:
    concept_id: str
    digest: str

    @property
    def text(self) -> str:
        return f"```\n{_MARK}\nconcept: {quote(self.concept_id)}\ndigest: {self.digest}\n```"


def read_event(data: bytes) -> tuple[SignOffRequest, str]:
    """The request in GitHub's event for a new issue, and its author. All of it is untrusted.

    Raises ValueError, whose text says what is wrong.
    """
    try:
        issue = json.loads(data)["issue"]
        requests = list(_REQUEST.finditer(issue["body"] or ""))
        login, is_person = issue["user"]["login"], issue["user"]["type"] == "User"
        is_login = _LOGIN.fullmatch(login)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(
            "It is not GitHub's event for an issue; give $GITHUB_EVENT_PATH."
        ) from error
    if not (is_person and is_login):
        raise ValueError(
            "The issue's author is no person, and only a person can sign off this way."
        )
    if len(requests) != 1:
        raise ValueError(
            'The issue does not name one page and its digest; use "Sign off" on the page.'
        )
    return SignOffRequest(unquote(requests[0]["concept"]), requests[0]["digest"]), HUMAN + login
