"""Takes a reader's report for a dispute, once someone with write access stands by it."""

from collections.abc import Callable
from typing import NamedTuple

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.edit.dispute import MOST_CHARACTERS
from mkdocs_okf.edit.markup import one_line
from mkdocs_okf.edit.sign_off_request import ACCEPTING_LABEL
from mkdocs_okf.errors import UsageError
from mkdocs_okf.github.api import GitHub
from mkdocs_okf.github.events import Reported, read_event


class AcceptedReport(NamedTuple):
    concept: str
    by: str
    reason: str


def accepted_report(event_file: str, tell: Callable[[str], None]) -> AcceptedReport | None:
    """`tell` is given the reason for None. Raises UserError."""
    event = read_event(event_file)
    if not isinstance(event, Reported):
        raise UsageError(f"'{event_file}' holds no report; use \"Report a problem\" on the page.")
    if not (event.login and GitHub(event.repository).may_write(event.login)):
        tell(
            "Thank you. The page will show this once someone who may write to the repository adds "
            f"the label {ACCEPTING_LABEL}."
        )
        return None
    reason = one_line(event.reason)[: MOST_CHARACTERS - 30]
    return AcceptedReport(
        f"/{event.concept_id}", HUMAN + event.login, f"{reason} (#{event.number})"
    )
