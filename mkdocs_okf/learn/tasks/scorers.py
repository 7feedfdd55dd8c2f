"""Scores one output: with the user's command, or with a built-in scorer that needs no approval."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from pydantic import BaseModel, JsonValue

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.events import BuiltInScorer, Command, Failed, Scored
from mkdocs_okf.learn.process import CommandError, run_command
from mkdocs_okf.learn.schemas import Number, parsed
from mkdocs_okf.learn.tasks.approval import program_of
from mkdocs_okf.learn.tasks.workbooks import cells_fault, with_values

_MARKED = re.compile(
    r"<answer>(.*?)</answer>|\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}"
    r"|^[ *]*(?:final )?answer[ *]*:[ *]*([^\n]+)",
    re.I | re.M | re.S,
)
_NUMBER = re.compile(
    r"(?:(?<![\w)])-)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:/\d+|e[-+]?\d{1,3}\b)?",
    re.I | re.A,
)
_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")
_CHOICE = re.compile(r"\W*([A-Za-z])\W*\Z|\W*([A-Z])[.):]\s")
_NAMED_CHOICE = re.compile(r"(?i:answer|option|choice)(?: is)?[\s:*(]+([A-Z])\b(?![' ]\w)")
_LONGEST = 20_000
"""Of an output, only the end is searched."""
_MOST_FEEDBACK = 4000


class _Printed(BaseModel):
    score: Number
    feedback: str | None = None


def score(scorer: Command, request: str, material: Mapping[str, object]) -> Scored | Failed:
    """Whatever goes wrong with the command is a failure, never a score."""
    command = [program_of(scorer) or scorer.command[0], *scorer.command[1:]]
    try:
        text, _ = run_command(command, scorer.folder, json.dumps(material).encode(), scorer.seconds)
    except CommandError as error:
        return Failed(request=request, reason=str(error))
    try:
        printed = parsed(text, _Printed, "")
    except RefusedError:
        wanted = 'one JSON object with a finite "score", and text as "feedback"'
        return Failed(request=request, reason=f"it printed {text.strip()[:80]!r}, not {wanted}")
    feedback = (printed.feedback or "")[:_MOST_FEEDBACK]
    return Scored(request=request, score=printed.score, feedback=feedback)


def usable_reference(
    name: str | None, reference: JsonValue, folder: Path
) -> tuple[JsonValue, Path | None]:
    """As the journal keeps it, and any file that it was read from. Raises ValueError."""
    if name is None:
        return reference, None
    if name == "cells":
        return with_values(reference, folder)
    answers = _answers(reference)
    if not (answers and all(map(str.strip, answers))):
        raise ValueError("has no reference; give one, or name its column with --reference-column")
    if name == "number" and None in map(_reference_number, answers):
        raise ValueError("has a reference that is no number; write it like 1234.5")
    if name == "choice" and None in map(_choice, answers):
        raise ValueError("has a reference that is no letter; write it like B")
    return reference, None


def built_in_score(
    scorer: BuiltInScorer, request: str, reference: JsonValue, output: str, files: Mapping[str, str]
) -> Scored:
    """1, or 0 and why. `files` has the path of each file that the task wrote, by its name."""
    if scorer.name == "cells":
        fault = cells_fault(reference, files, scorer)
    else:
        marked = [each[each.lastindex or 0] for each in _MARKED.finditer(output[-_LONGEST:])]
        final = (marked[-1] if marked else output).strip()
        choices = [output.strip(), final] if scorer.name == "exact" else [final]
        answers = _answers(reference)
        is_right = any(_is_right(scorer, given, each) for given in choices for each in answers)
        fault = "" if is_right else f"The answer is {' or '.join(answers)[:1000]}"
    return Scored(request=request, score=float(not fault), feedback=fault)


def _is_right(scorer: BuiltInScorer, given: str, wanted: str) -> bool:
    if scorer.name == "choice":
        return _choice(given[-_LONGEST:]) == _choice(wanted)
    if scorer.name == "number":
        found, exact = _number(given[-_LONGEST:]), _reference_number(wanted)
        return found is not None and exact is not None and scorer.allows(found, exact)
    return given.split() == wanted.split()


def _answers(reference: JsonValue) -> list[str]:
    """A list gives several that are right."""
    listed = reference if isinstance(reference, list) else [reference]
    return [e if isinstance(e, str) else json.dumps(e) for e in listed if e is not None]


def _reference_number(text: str) -> Fraction | None:
    """A worked solution may end in `#### 42`. Otherwise it must hold just the one number."""
    end = _FRACTION.sub(r"\1/\2", text.rpartition("####")[2])
    is_one_number = len(_NUMBER.findall(end)) == 1 and "#DIV/0!" not in end
    return _number(end) if is_one_number else None


def _number(text: str) -> Fraction | None:
    """The last one."""
    plain = re.sub(r"[$€£]", "", _FRACTION.sub(r"\1/\2", text).replace("−", "-"))
    try:
        return Fraction(_NUMBER.findall(plain)[-1].replace(",", ""))
    except (IndexError, ValueError, ZeroDivisionError):
        return None


def _choice(text: str) -> str | None:
    if named := _NAMED_CHOICE.findall(text):
        return str(named[-1])
    found = _CHOICE.match(text.strip())
    return found and found[found.lastindex or 0].upper()
