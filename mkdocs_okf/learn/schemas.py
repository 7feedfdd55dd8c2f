"""What comes from outside: tasks, skills, and the replies of each role."""

import base64
import json
import math
import re
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    JsonValue,
    ValidationError,
    ValidationInfo,
)

from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.edit.errors import RefusedError

RECORDED = "recorded"
"""The context in which the journal is read. No limit on size holds there, so limits may change."""

MOST_SKILL = 40_000
SKILL_FILE = "SKILL.md"
UNNAMED = "skill"
"""The name of a workspace's only skill, if it was given none."""

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_IN_PLAIN_WORDS = {
    "extra_forbidden": "is not a known key",
    "missing": "is missing",
    "model_type": "should be an object",
    "string_unicode": "is not valid Unicode",
    "too_short": "should not be empty",
}


@dataclass(frozen=True)
class _AtMost:
    """A limit that the JSON schema states, and that does not hold for what was recorded."""

    most: int
    unit: str = "characters"

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return AfterValidator(self._checked).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, core: Any, handler: GetJsonSchemaHandler) -> Any:
        schema = handler(core)
        return schema | {"maxLength" if schema["type"] == "string" else "maxItems": self.most}

    def _checked(self, value: Sized, info: ValidationInfo) -> Sized:
        if len(value) > self.most and info.context != RECORDED:
            raise ValueError(f"is longer than {self.most:,} {self.unit}")
        return value


def _printable(text: str) -> str:
    if found := _CONTROL.search(text):
        raise ValueError(f"holds the unprintable character {found[0]!a}")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be empty")
    return text


def _in_skill(path: str) -> str:
    if not is_plain_path(path):
        raise ValueError("should be a path in the skill's folder, such as scripts/check.py")
    return path


_PRINTABLE: dict[str, Any] = {"not": {"pattern": r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"}}
_Text = Annotated[str, AfterValidator(_printable), Field(json_schema_extra=_PRINTABLE)]
_Filled = Annotated[
    _Text, AfterValidator(_filled), Field(json_schema_extra=_PRINTABLE | {"pattern": r"\S"})
]
Plain = Annotated[_Text, _AtMost(MOST_SKILL)]
Line = Annotated[_Filled, _AtMost(200)]
Prose = Annotated[_Filled, _AtMost(4000)]
SkillName = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=64)]
SkillPath = Annotated[
    str,
    AfterValidator(_in_skill),
    Field(max_length=200, json_schema_extra={"pattern": r"^[^./\\][^/\\]*(/[^./\\][^/\\]*)*$"}),
]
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


class SkillFile(Shape):
    text: str = ""
    base64: str | None = None
    """For one that is not UTF-8 text."""
    is_executable: bool = False

    @property
    def data(self) -> bytes:
        return self.text.encode() if self.base64 is None else base64.b64decode(self.base64)


class Skill(Shape):
    text: Plain = ""
    head: dict[str, JsonValue] = {}
    """The frontmatter of its SKILL.md."""
    files: dict[SkillPath, SkillFile] = {}
    """The others in its folder."""


def name_of(skill: Skill, otherwise: str = "") -> str:
    """As a skill's folder may be named."""
    names = (
        re.findall("[a-z0-9]+", str(e).lower()) for e in (skill.head.get("name") or "", otherwise)
    )
    return next(("-".join(words)[:64].strip("-") for words in names if words), UNNAMED)


class Output(Shape):
    output: str


class Pattern(Shape):
    id: str | None = Field(None, description="Of the pattern to revise. Null for a new one.")
    title: Line
    observation: Prose = Field(description="What happens, and when.")
    advice: Prose = Field(description="What to do about it.")
    sources: Annotated[list[str], Field(min_length=1), _AtMost(20, "ids")] = Field(
        description="Ids of training runs, feedback or patterns.",
    )


class Patterns(Shape):
    patterns: Annotated[list[Pattern], _AtMost(12, "patterns")]


class Patch(Shape):
    file: SkillPath = Field(SKILL_FILE, description="A text file of the skill.")
    old: Plain = Field(description="Text that stands in exactly one place of that file.")
    new: Plain = Field(description="What takes its place.")


class NewFile(Shape):
    path: SkillPath = Field(description="From the skill's folder, such as scripts/check.py.")
    text: Plain


class Proposal(Shape):
    action: Literal["propose", "retire", "no_action"]
    reason: Prose
    name: SkillName | None = Field(None, description="Of the skill. A new name creates one.")
    title: Plain = Field("", description="The change, in a few words.")
    description: Plain = Field("", description="What the skill does, and when to use it.")
    purpose: Plain = Field("", description="Which patterns it answers. The agent never sees this.")
    skill: Plain = Field(
        "", description="The instructions for the agent, written out in full sentences."
    )
    patches: Annotated[list[Patch], _AtMost(50, "patches")] = Field(
        [], description="Changes to its files, made in order."
    )
    files: Annotated[list[NewFile], _AtMost(20, "files")] = Field(
        [], description="Scripts or references to add, or to replace whole."
    )
    sources: Annotated[list[str], _AtMost(50, "ids")] = Field(
        [], description="Ids of patterns or feedback."
    )
    traces: list[str] = Field([], description="Ids of the runs whose traces you read.")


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
