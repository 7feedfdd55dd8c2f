"""Has a model play whichever role a request is for."""

import json
from pathlib import Path
from typing import Any

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.agents.requests import Material, Request, prompt
from mkdocs_okf.learn.events import Replied
from mkdocs_okf.learn.schemas import MOST_SKILL, SKILL_FILE, Output, Proposal, Shape, text_of
from mkdocs_okf.learn.traces import clipped
from mkdocs_okf.learn.workspace import Workspace
from producer.models.structured_client import StructuredClient

_MOST_READ = 3
_MOST_FILE = 100_000
_WORTH_PATCHING = 2000
"""Characters. A model is asked for the whole of a shorter skill."""


class _Wanted(Shape):
    read: list[str]


def play_roles(workspace: Workspace, request: Request, client: StructuredClient) -> None:
    """A model that gives no usable reply leaves the request open, so it is never scored as zero."""
    material = {**request.material, "skills": [*map(_skill, request.material["skills"])]}
    if request.shape is Output:
        files = [_with_text(request, file) for file in material["task"]["files"]]
        material["task"] = {**material["task"], "files": files}
    if material.get("traces"):
        material["traces"] = _traces(material["traces"], client)
    text = json.dumps(material, ensure_ascii=False, indent=1)
    answer = client.ask(
        request.instructions, text, request.shape, workspace.faults, _schema(request)
    )
    if answer.value is None or answer.faults:
        remedy = "run this again, try another model, or reply with `okf learn record`"
        cause = " ".join(answer.faults[:2]).removesuffix(".")
        raise RefusedError(request.id, f"The model gave no usable reply ({cause}); {remedy}.")
    author = f"okf-learn/{client.name}"[:200]
    workspace.record(Replied(request=request.id, by=author, reply=answer.value, is_isolated=True))


def _skill(skill: Material) -> Material:
    """With the text of its other files, since a model opens none. `skill` has its instructions."""
    others = (file for file in skill["files"] if file["name"] != SKILL_FILE)
    texts = {f["name"]: Path(f["path"]).read_text("utf-8", "replace") for f in others}
    files = {name: clipped(text, MOST_SKILL) for name, text in texts.items() if "\0" not in text}
    kept = {key: value for key, value in skill.items() if key not in ("text", "folder", "files")}
    return kept | ({"files": files} if files else {})


def _traces(traces: list[Material], client: StructuredClient) -> list[Material]:
    """Each summary, and the whole of those that the model asks for."""
    shown = [{key: each[key] for key in ("run", "score", "summary")} for each in traces]
    if cut := [each["run"] for each in traces if not each["is_whole"]]:
        schema = _Wanted.model_json_schema()
        schema["properties"]["read"] |= {"items": {"enum": cut}, "maxItems": _MOST_READ}
        text = json.dumps(shown, ensure_ascii=False, indent=1)
        asked = client.ask(prompt("traces"), text, _Wanted, schema=schema).value
        for each, trace in zip(shown, traces, strict=True):
            if asked and each["run"] in asked.read[:_MOST_READ]:
                each["text"] = Path(trace["path"]).read_text("utf-8")
    return shown


def _schema(request: Request) -> Material:
    """A small model leaves out what it may, or gives all, so it is offered little."""
    schema: Material = _for_servers(request.schema)
    material = request.material
    keys, optional = schema["properties"], {"skill", "patches", "files"}
    if request.shape is Proposal:
        keys["traces"] |= {"minItems": 1} if material["must_read_traces"] else {}
        has_files = any(each["files"] for each in material["skills"])
        if len(material["skill"]) < _WORTH_PATCHING and not has_files:
            del keys["patches"], keys["files"], schema["$defs"]
            optional.clear()
    return schema | {"required": [key for key in keys if key not in optional]}


def _for_servers(schema: Any) -> Any:
    """Without the conditions that servers ignore or refuse, and the limits that they unroll."""
    if isinstance(schema, list):
        return [*map(_for_servers, schema)]
    if not isinstance(schema, dict):
        return schema
    kept = {k: _for_servers(v) for k, v in schema.items() if k not in ("allOf", "not", "maxLength")}
    return {k: v for k, v in kept.items() if k != "pattern" or v.startswith("^[a-z")}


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
