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
    model_validator,
)

from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.edit.errors import RefusedError

RECORDED = "recorded"
"""The context in which the journal is read. No limit on size holds there, so limits may change."""

MOST_SKILL = 40_000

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
Plain = Annotated[_Text, _at_most(MOST_SKILL)]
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
    test: list[Task] = []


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


class Patch(Shape):
    old: Plain = Field(description="Text that stands in exactly one place of the skill.")
    new: Plain = Field(description="What takes its place.")


class Proposal(Shape):
    model_config = ConfigDict(
        json_schema_extra={
            "if": {"properties": {"action": {"const": "propose"}}},
            "then": {
                "anyOf": [
                    {"required": ["skill"], "properties": {"skill": {"minLength": 1}}},
                    {"required": ["patches"], "properties": {"patches": {"minItems": 1}}},
                ]
            },
        }
    )

    action: Literal["propose", "no_action"]
    reason: Prose
    title: Plain = Field("", description="The change, in a few words.")
    description: Plain = Field("", description="What the skill does, and when to use it.")
    skill: Plain = Field("", description="The whole new skill: Markdown, without frontmatter.")
    patches: Annotated[list[Patch], _at_most(50, "patches")] = Field(
        [], description="Instead of `skill`: changes to the present one, made in order."
    )
    sources: Annotated[list[str], _at_most(50, "ids")] = Field(
        [], json_schema_extra={"maxItems": 50}, description="Ids of patterns or feedback."
    )

    @model_validator(mode="after")
    def _has_one_form(self, info: ValidationInfo) -> "Proposal":
        is_new = self.action == "propose" and info.context != RECORDED
        if is_new and not (self.skill.strip() or self.patches):
            raise ValueError("proposes nothing, as `skill` is empty and there are no `patches`")
        if is_new and self.skill.strip() and self.patches:
            raise ValueError("has both `skill` and `patches`, and may have only one")
        return self

    def applied_to(self, skill: str) -> str:
        """The proposed text. Raises ValueError if a patch matches no place, or several."""
        for number, patch in enumerate(self.patches if self.action == "propose" else ()):
            place = skill.find(patch.old)
            if place < 0 or place != skill.rfind(patch.old):
                where = "nowhere" if place < 0 else "in several places"
                raise ValueError(
                    f"`patches[{number}].old` stands {where} in the skill; copy text that stands "
                    "in exactly one place."
                )
            skill = skill.replace(patch.old, patch.new)
        return skill if self.patches else self.skill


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
    return shaped(json_in(text, name), shape, name)


def json_lines(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, json_in(line, name, number)


def json_in(text: str, name: str, first_line: int = 1) -> Any:
    try:
        value = json.loads(
            text, object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite
        )
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair can't be stored
    except json.JSONDecodeError as error:
        message = f"This is not JSON ({error.msg}, column {error.colno}); correct it."
        raise RefusedError(name, message, first_line + error.lineno - 1) from error
    except (ValueError, RecursionError) as error:
        raise RefusedError(name, f"This JSON can't be used ({error}); correct it.") from error
    return value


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
