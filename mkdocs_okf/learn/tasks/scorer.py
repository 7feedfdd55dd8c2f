"""Runs the scorer on one output. Whatever goes wrong is a failure, never a score."""

import json
from collections.abc import Mapping

from pydantic import BaseModel

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.events import Command, Failed, Scored
from mkdocs_okf.learn.process import CommandError, output_of
from mkdocs_okf.learn.schemas import Number, parsed
from mkdocs_okf.learn.tasks.approval import program_of

_MOST_FEEDBACK = 4000


class _Printed(BaseModel):
    score: Number
    feedback: str | None = None


def score(scorer: Command, request: str, material: Mapping[str, object]) -> Scored | Failed:
    command = [program_of(scorer) or scorer.command[0], *scorer.command[1:]]
    try:
        text = output_of(command, scorer.folder, json.dumps(material).encode(), scorer.seconds)
    except CommandError as error:
        return Failed(request=request, reason=str(error))
    try:
        printed = parsed(text, _Printed, "")
    except RefusedError:
        wanted = 'one JSON object with a finite "score", and text as "feedback"'
        return Failed(request=request, reason=f"it printed {text.strip()[:80]!r}, not {wanted}")
    feedback = (printed.feedback or "")[:_MOST_FEEDBACK]
    return Scored(request=request, score=printed.score, feedback=feedback)
