"""A request to sign off, as a published site writes it into an issue and a workflow reads it."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

WORKFLOW = ".github/workflows/okf-sign-off.yml"
UNCHANGED = "unchanged"

_MARK = "okf-sign-off: 1"
_REQUEST = re.compile(
    rf"^{_MARK}\r?\nconcept: (?P<concept>[\w./%~-]+)\r?\n"
    rf"digest: (?P<digest>v\d:[0-9a-f]{{64}})\r?$(?:\nnext check:(?P<next>.*))?",
    re.M | re.A,
)


@dataclass(frozen=True, slots=True)
class SignOffRequest:
    concept_id: str
    digest: str
    next_check: str = UNCHANGED
    """Or as the reviewer typed it: a date, or days such as `90d`."""

    @property
    def text(self) -> str:
        page = f"concept: {quote(self.concept_id)}\ndigest: {self.digest}"
        return f"```\n{_MARK}\n{page}\nnext check: {self.next_check}\n```"


def requests_in(text: str) -> list[SignOffRequest]:
    return [
        SignOffRequest(unquote(each["concept"]), each["digest"], _typed(each["next"] or ""))
        for each in _REQUEST.finditer(text)
    ]


def _typed(text: str) -> str:
    return UNCHANGED if text.strip().lower() in ("", UNCHANGED) else text.strip()
