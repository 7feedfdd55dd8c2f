"""Has a model play whichever role a request is for."""

import json
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.agents.requests import Material, Request
from mkdocs_okf.learn.events import Replied
from mkdocs_okf.learn.schemas import Output, Proposal, text_of
from mkdocs_okf.learn.workspace import Workspace
from producer.models.structured_client import StructuredClient

_MOST_FILE = 100_000
_WORTH_PATCHING = 2000
"""Characters. A model is asked for the whole of a shorter skill."""


def play_roles(workspace: Workspace, request: Request, client: StructuredClient) -> None:
    """A model that gives no usable reply leaves the request open, so it is never scored as zero."""
    material = request.material
    if request.shape is Output:
        files = [_with_text(request, file) for file in material["task"]["files"]]
        material = {**material, "task": {**material["task"], "files": files}}
    text = json.dumps(material, ensure_ascii=False, indent=1)
    answer = client.ask(
        request.instructions, text, request.shape, workspace.faults, _schema(request)
    )
    if answer.value is None or answer.faults:
        remedy = "run this again, try another model, or reply with `okf learn record`"
        cause = " ".join(answer.faults[:2]).removesuffix(".")
        raise RefusedError(request.id, f"The model gave no usable reply ({cause}); {remedy}.")
    author = f"okf-learn/{client.name}"[:200]
    workspace.record(Replied(request=request.id, by=author, reply=answer.value))


def _schema(request: Request) -> Material:
    """Servers ignore a schema's conditions. A small model leaves out what it may, or gives all."""
    schema = {key: value for key, value in request.schema.items() if key not in ("if", "then")}
    keys, optional = schema["properties"], {"skill", "patches"}
    if request.shape is Proposal and len(request.material["skill"]) < _WORTH_PATCHING:
        del keys["patches"], schema["$defs"]
        optional.clear()
    return schema | {"required": [key for key in keys if key not in optional]}


def _with_text(request: Request, file: Material) -> Material:
    try:
        text = text_of(Path(file["path"]))
    except RefusedError:
        text = None
    if text is None or len(text) > _MOST_FILE:
        cause = f"A model is sent only text of up to {_MOST_FILE:,} characters"
        remedy = "have an agent do this task, with `okf learn next`"
        raise RefusedError(request.id, f"{cause}, which {file['name']!r} is not; {remedy}.")
    return {"name": file["name"], "text": text}
