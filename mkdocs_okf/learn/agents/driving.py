"""What an outside agent is told and may say, on the command line and over MCP alike."""

import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from pydantic import JsonValue

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.agents.requests import open_requests
from mkdocs_okf.learn.events import Replied
from mkdocs_okf.learn.schemas import Output, Reply, Shape, parsed, shaped, text_of
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.wiki.pages import summary
from mkdocs_okf.learn.workspace import Workspace
from producer.models.structured_client import unfenced


class Answered(Shape):
    id: str
    reply: JsonValue
    """Text, or data that stands for its JSON."""
    trace: str = ""


def progress(workspace: Workspace) -> dict[str, object]:
    state = workspace.state
    return {
        "round": state.round,
        "phase": state.phase.value,
        "blocked": workspace.obstacle(),
        "open": len(state.open_requests()),
    }


def next_step(workspace: Workspace, limit: int | None) -> dict[str, object]:
    workspace.score_outputs()
    requests = [request.written() for request in islice(open_requests(workspace), limit)]
    return progress(workspace) | {"requests": requests}


def text_of_given(workspace: Workspace, request: str, path: str) -> str:
    """That of a trace or a skill's file which an open request names."""
    for material in (each.material for each in open_requests(workspace) if each.id == request):
        files = (file for skill in material["skills"] for file in skill["files"])
        if any(each["path"] == path for each in (*files, *material.get("traces", ()))):
            return text_of(Path(path))
    raise RefusedError(path, f"{quoted(request)} names no such file; copy a `path` from it.")


def past_rounds(state: State) -> list[str]:
    """They name no task."""
    return [f"Round {ended.number} {summary(ended)}" for ended in state.rounds]


def record_all(workspace: Workspace, replies: Iterable[Answered], by: str) -> list[str]:
    """Why any were refused."""
    refusals = []
    for each in replies:
        text = each.reply if isinstance(each.reply, str) else json.dumps(each.reply)
        try:
            reply = reply_from(workspace.state, each.id, text, each.id)
            workspace.record(
                shaped(
                    {"request": each.id, "by": by, "reply": reply, "trace": each.trace},
                    Replied,
                    each.id,
                )
            )
        except RefusedError as error:
            refusals.append(str(error))
        workspace.score_outputs()
    return refusals


def reply_from(state: State, request: str, text: str, name: str) -> Reply:
    """`name` says where the text came from."""
    earlier = state.replies.get(request)
    shape = type(earlier.reply) if earlier else state.open_requests().get(request)
    if shape is None:
        raise RefusedError(name, f"{quoted(request)} is not open; `okf learn next` lists what is.")
    return Output(output=text) if shape is Output else parsed(unfenced(text), shape, name)
