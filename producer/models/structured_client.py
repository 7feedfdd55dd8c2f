"""Asks a model for data of a given shape, sends its faults back, and keeps the accounts."""

import re
import textwrap
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from producer.models import BudgetSpentError, BusyError, DeclinedError, RateLimitError
from producer.models.model import Ending, Model, Reply

T = TypeVar("T", bound=BaseModel)

ATTEMPTS = 3
PAUSES: Sequence[float] = (1, 2, 4)
RATE_LIMIT_PAUSES: Sequence[float] = (2, 4, 8, 16, 32, 60)
_MOST_WAIT = 180.0
_MOST_FAULTS = 20
_MOST_QUOTED = 12_000

_CUT_OFF = "The reply was cut off before its end; it must be shorter."
_BLOCKED = "The model's service blocked the reply."
# What a server that ignores the schema puts around the JSON.
_THINKING = re.compile(r"\A<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Answer(Generic[T]):
    value: T | None
    """The last well-formed reply."""
    faults: tuple[str, ...] = ()
    """What is still wrong with it, or why there is none."""


class StructuredClient:
    """Every request counts against `max_calls`, also one that repeats another."""

    def __init__(self, model: Model, max_calls: int) -> None:
        self.name, self.max_calls = model.name, max_calls
        self.calls = self.input_tokens = self.output_tokens = 0
        self._model = model

    def ask(
        self,
        instructions: str,
        material: str,
        shape: type[T],
        check: Callable[[T], Sequence[str]] = lambda _: (),
        schema: Mapping[str, object] | None = None,
    ) -> Answer[T]:
        """`check` says what is wrong with a reply, in words for the model and the user alike.

        `schema` may be narrower than the shape's own.

        Raises `ModelError`. If the budget ends after a well-formed reply, that one is the answer.
        """
        schema, question = schema or shape.model_json_schema(), material
        best: Answer[T] = Answer(None)
        for _ in range(ATTEMPTS):
            try:
                reply = self._call(instructions, question, schema)
            except BudgetSpentError:
                if best.value is None:
                    raise
                break
            except DeclinedError as error:
                return Answer(None, (str(error),)) if best.value is None else best
            answer = _judged(reply, shape, check)
            if answer.value is not None or best.value is None:
                best = answer
            if not answer.faults or reply.ending is Ending.BLOCKED:
                break
            question = f"{material}\n\n{_objection(reply, answer.faults)}"
        return best

    def _call(self, instructions: str, material: str, schema: Mapping[str, object]) -> Reply:
        pauses, longer_pauses, waited = iter(PAUSES), iter(RATE_LIMIT_PAUSES), 0.0
        while True:
            if self.calls >= self.max_calls:
                raise BudgetSpentError(
                    f"The budget of model calls ({self.max_calls:,}) is spent; run the command "
                    "again to continue, or raise --max-calls."
                )
            self.calls += 1
            try:
                reply = self._model.reply(_encodable(instructions), _encodable(material), schema)
            except BusyError as error:
                planned = longer_pauses if isinstance(error, RateLimitError) else pauses
                pause = max(next(planned, float("inf")), error.seconds)
                waited += pause
                if waited > _MOST_WAIT or self.calls >= self.max_calls:
                    raise
                time.sleep(pause)
            else:
                self.input_tokens += reply.input_tokens
                self.output_tokens += reply.output_tokens
                return reply


def unfenced(reply: str) -> str:
    """Without the code fence that models like to put around JSON."""
    fenced = _FENCED.fullmatch(reply.strip())
    return fenced[1] if fenced else reply


def _judged(reply: Reply, shape: type[T], check: Callable[[T], Sequence[str]]) -> Answer[T]:
    if reply.ending is not Ending.COMPLETE:
        return Answer(None, (_BLOCKED if reply.ending is Ending.BLOCKED else _CUT_OFF,))
    text = _THINKING.sub("", _encodable(reply.text).strip()).strip()
    if not text:
        return Answer(None, ("The reply is empty.",))
    try:
        value = shape.model_validate_json(unfenced(text))
    except ValidationError as error:
        found = error.errors()[:_MOST_FAULTS]
        return Answer(None, tuple(_misshapen(each["loc"], each["msg"]) for each in found))
    return Answer(value, tuple(check(value)))


def _misshapen(place: Sequence[int | str], reason: str) -> str:
    subject = f"`{'.'.join(map(str, place))[:100]}` in the reply" if place else "The reply"
    return textwrap.shorten(f"{subject} does not fit the schema: {reason}.", 400, placeholder="…")


def _objection(reply: Reply, faults: Sequence[str]) -> str:
    # Shown a reply that ran on, a model writes it again.
    is_quoted = reply.ending is Ending.COMPLETE and len(reply.text) <= _MOST_QUOTED
    quoted = f"Your last reply was:\n{reply.text}\n\n" if is_quoted else ""
    listed = "".join(f"- {fault}\n" for fault in faults[:_MOST_FAULTS])
    return (
        f"{quoted}Your last reply had these faults:\n{listed}\n"
        "Give the whole reply again. Mend each fault, or leave that part out."
    )


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, and UTF-8 can't."""
    return text.encode(errors="replace").decode()
