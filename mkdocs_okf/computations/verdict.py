"""What attestation concludes."""

import json
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    ATTESTED = "attested"
    FAILED = "failed"
    CANNOT_CHECK = "cannot-check"


class Method(StrEnum):
    JOB_LOOKUP = "job-lookup"
    RE_RUN = "re-run"
    NONE = "none"
    """The verdict was reached before any database was asked."""


class NotAttestedError(Exception):
    """The message is the reason, in whole sentences."""

    outcome: Outcome


class FailedError(NotAttestedError):
    outcome = Outcome.FAILED


class CannotCheckError(NotAttestedError):
    outcome = Outcome.CANNOT_CHECK


@dataclass(frozen=True, slots=True)
class Attestation:
    outcome: Outcome
    reason: str
    method: Method

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.ATTESTED

    def as_json(self) -> str:
        fields = {"verdict": self.outcome, "reason": self.reason, "method": self.method}
        return json.dumps({"ok": self.ok, **fields}, indent=2)
