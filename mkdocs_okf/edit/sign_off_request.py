"""A sign-off or a report, as a published site writes it into an issue and a workflow reads it."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

WORKFLOW = ".github/workflows/okf-sign-off.yml"
UNCHANGED = "unchanged"
ACCEPTING_LABEL = "okf-dispute"

_MARK = "okf-sign-off: 1"
_REQUEST = re.compile(
    rf"^{_MARK}\r?\nconcept: (?P<concept>[\w./%~-]+)\r?\n"
    rf"digest: (?P<digest>v\d:[0-9a-f]{{64}})\r?$(?:\nnext check:(?P<next>.*))?",
    re.M | re.A,
)
_REPORT = re.compile(r"<!-- okf-report: 1 (?P<concept>[\w./%~-]+) -->", re.A)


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


def report_mark(concept_id: str) -> str:
    return f"<!-- okf-report: 1 {quote(concept_id).replace('--', '-%2D')} -->"


def report_in(text: str) -> tuple[str, str] | None:
    """The page's id, and what its reader wrote below the lines that the site had prepared."""
    if not (found := _REPORT.search(text)):
        return None
    below = re.split(r"\n\s*\n", text[found.end() :], maxsplit=1)[-1].strip()
    question, _, answer = below.partition("\n")
    return unquote(found["concept"]), answer if question.strip().endswith(":") else below


def _typed(text: str) -> str:
    return UNCHANGED if text.strip().lower() in ("", UNCHANGED) else text.strip()
