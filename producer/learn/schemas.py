"""What comes from outside: tasks, skills, and the replies of each role."""

import json
import math
import re
from collections.abc import Iterator, Sequence, Sized
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    ValidationInfo,
)

from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.edit.errors import RefusedError

RECORDED = "recorded"
"""The context in which the journal is read. No limit on size holds there, so limits may change."""

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_IN_PLAIN_WORDS = {
    "extra_forbidden": "is not a known key",
    "missing": "is missing",
    "model_type": "should be an object",
    "string_unicode": "is not valid Unicode",
    "too_short": "should not be empty",
}


def _at_most(most: int, unit: str = "characters") -> AfterValidator:
    """A text's limit stays out of the JSON schema, where local servers would unroll it."""

    def checked(value: Sized, info: ValidationInfo) -> Sized:
        if len(value) > most and info.context != RECORDED:
            raise ValueError(f"is longer than {most:,} {unit}")
        return value

    return AfterValidator(checked)


def _printable(text: str) -> str:
    if found := _CONTROL.search(text):
        raise ValueError(f"holds the unprintable character {found[0]!a}")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be empty")
    return text


_Text = Annotated[str, AfterValidator(_printable)]
Plain = Annotated[_Text, _at_most(40_000)]
Line = Annotated[_Text, _at_most(200), AfterValidator(_filled)]
Prose = Annotated[_Text, _at_most(4000), AfterValidator(_filled)]
Number = Annotated[float, Field(allow_inf_nan=False, strict=True)]


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Task(Shape):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Line
    instruction: Annotated[str, AfterValidator(_filled)]
    input: JsonValue = None
    files: list[Line] = []
    reference: JsonValue = None


class Tasks(Shape):
    train: list[Task] = Field(min_length=1)
    validation: list[Task] = Field(min_length=1)


class Skill(Shape):
    text: Plain = ""
    head: dict[str, JsonValue] = {}
    """The frontmatter of a SKILL.md."""


class Output(Shape):
    output: str


class Pattern(Shape):
    id: str | None = Field(None, description="Of the pattern to revise. Null for a new one.")
    title: Line
    observation: Prose = Field(description="What happens, and when.")
    advice: Prose = Field(description="What to do about it.")
    sources: Annotated[list[str], Field(min_length=1), _at_most(20, "ids")] = Field(
        json_schema_extra={"maxItems": 20},
        description="Ids of training runs, feedback or patterns.",
    )


class Patterns(Shape):
    patterns: Annotated[list[Pattern], _at_most(12, "patterns")] = Field(
        json_schema_extra={"maxItems": 12}
    )


class Proposal(Shape):
    action: Literal["propose", "no_action"]
    reason: Prose
    title: Plain = Field("", description="The change, in a few words.")
    description: Plain = Field("", description="What the skill does, and when to use it.")
    skill: Plain = Field("", description="The whole new skill: Markdown, without frontmatter.")
    sources: Annotated[list[str], _at_most(50, "ids")] = Field(
        [], json_schema_extra={"maxItems": 50}, description="Ids of patterns or feedback."
    )


class Check(Shape):
    met: bool = Field(strict=True)
    reason: Prose


Reply = Output | Patterns | Proposal | Check
S = TypeVar("S", bound=BaseModel)


def text_of(file: Path) -> str:
    try:
        return read_text(file, Report(str(file)))
    except UnreadableError as error:
        message = error.message.removesuffix(", or exclude it.").removesuffix(".") + "."
        missing = "There is no such file; check the path."
        raise RefusedError(str(file), message if file.exists() else missing) from error


def parsed(text: str, shape: type[S], name: str) -> S:
    """`name` says where the JSON came from."""
    try:
        value = json.loads(
            text, object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite
        )
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair can't be stored
    except json.JSONDecodeError as error:
        message = f"This is not JSON ({error.msg}, column {error.colno}); correct it."
        raise RefusedError(name, message, error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise RefusedError(name, f"This JSON can't be used ({error}); correct it.") from error
    return shaped(value, shape, name)


def shaped(value: object, shape: type[S], name: str) -> S:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise RefusedError(name, f"{'; '.join(list(_faults(error))[:3])}; correct it.") from error


def _faults(error: ValidationError) -> Iterator[str]:
    for fault in error.errors():
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"][:4])
        words = re.sub(r"^(Value error,|Input|String|List) ", "", fault["msg"])
        subject = quoted(place.lstrip(".")) if place else "The whole"
        yield f"{subject} {_IN_PLAIN_WORDS.get(fault['type'], words)}"


def _unique(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} is given twice")
        found[key] = value
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number
