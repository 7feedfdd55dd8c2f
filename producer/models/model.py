"""What StructuredClient needs of a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Protocol


class Ending(Enum):
    COMPLETE = "complete"
    CUT_OFF = "cut off"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    ending: Ending = Ending.COMPLETE
    input_tokens: int = 0
    output_tokens: int = 0


class Model(Protocol):
    name: str

    def reply(self, instructions: str, material: str, schema: Mapping[str, object]) -> Reply:
        """Makes exactly one request. May raise `ModelError` or `DeclinedError`."""
