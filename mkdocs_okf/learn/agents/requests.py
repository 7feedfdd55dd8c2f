"""What each role is shown. Only the agent that does a validation task learns anything of it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from mkdocs_okf.learn.gate import mean
from mkdocs_okf.learn.history import PERSONS, Round, Run
from mkdocs_okf.learn.schemas import Check, Output, Patterns, Proposal, Reply
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.tasks.batches import copies_of
from mkdocs_okf.learn.wiki.contents import Wiki
from mkdocs_okf.learn.wiki.pages import clipped
from mkdocs_okf.learn.workspace import Workspace
from mkdocs_okf.trust.verdicts import judge

ROLES = {Output: "agent", Patterns: "maintainer", Proposal: "proposer", Check: "checker"}

_WORST, _BEST = 8, 4
_MOST_FIELD = 2000
_MOST_PAGE = 9000
_MOST_WIKI, _MOST_FEEDBACK, _MOST_HISTORY, _MOST_RETIRED = 40_000, 20_000, 20_000, 4000

Material = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    shape: type[Reply]
    material: Material

    @property
    def instructions(self) -> str:
        return prompt(ROLES[self.shape])

    @property
    def task(self) -> str | None:
        return self.material["task"]["id"] if self.shape is Output else None

    @property
    def schema(self) -> Material:
        """It lists the ids that may be cited, so that a server can hold a model to them."""
        schema, material = self.shape.model_json_schema(), self.material
        if self.shape in (Patterns, Proposal):
            patterns = [
                page["id"] for page in material["wiki"] if page["id"].startswith("pattern-")
            ]
            theirs = [page["id"] for page in material["wiki"] if page["id"].startswith(PERSONS)]
            others = [each["id"] for each in (*material["feedback"], *material.get("runs", ()))]
            keys = schema["$defs"].get("Pattern", schema)["properties"]
            ids = [*patterns, *theirs, *others]
            keys["sources"] |= {"items": {"enum": ids}} if ids else {"maxItems": 0}
            if self.shape is Patterns:
                keys["id"] = {"enum": [None, *patterns], "description": keys["id"]["description"]}
        return schema

    def written(self) -> Material:
        return {
            "id": self.id,
            "task": self.task,
            "role": ROLES[self.shape],
            "instructions": self.instructions,
            "material": self.material,
            "reply_schema": None if self.shape is Output else self.schema,
        }


def prompt(name: str) -> str:
    return files("mkdocs_okf.learn").joinpath("prompts", f"{name}.md").read_text("utf-8")


def open_requests(workspace: Workspace) -> Iterator[Request]:
    state, wiki = workspace.state, workspace.wiki
    for id_, shape in state.open_requests().items():
        material: Material
        if shape is Output:
            run = state.runs[id_]
            task = run.task.model_dump(include={"id", "instruction", "input"})
            task["files"] = list(copies_of(workspace.root, run.batch, run.task))
            material = {"skill": run.version.skill.text, "task": task}
        elif shape is Check:
            candidate = next(iter(state.runs.values())).version.skill
            material = {"skill": candidate.text, "requirement": state.checks()[id_].given.text}
        elif shape is Patterns:
            retired = (wiki.pages[each].title for each in state.patterns if wiki.is_retired(each))
            material = _knowledge(state, wiki)
            material["retired_patterns"] = _first(retired, _MOST_RETIRED)
            material["runs"] = [_run(run) for run in _sample(state)]
        else:
            history = (_past(ended, state) for ended in reversed(state.rounds))
            material = _knowledge(state, wiki)
            material["description"] = state.retained.skill.head.get("description", "")
            material["history"] = _first(history, _MOST_HISTORY)
        yield Request(id_, shape, material)


def _knowledge(state: State, wiki: Wiki) -> Material:
    """If there is too much, what people reviewed comes first, and then what is newest."""
    verdicts = judge(wiki.bundle())
    pages = []
    for id_, page in wiki.advice():
        verdict, lesson = verdicts.get(page.id), state.patterns.get(id_)
        shown = {
            "id": id_,
            "type": page.type,
            "title": clipped(page.title, 200),
            "description": clipped(page.description or "", 1024),
            "trust": verdict.tier.value if verdict else "unverified",
            "text": clipped(page.body.strip(), _MOST_PAGE),
        }
        age = state.round - lesson.round if lesson and id_ not in wiki.edited else -1
        pages.append(((-verdict.tier.rank if verdict else 0, age), shown))
    kept = _first((shown for _, shown in sorted(pages, key=lambda pair: pair[0])), _MOST_WIKI)
    feedback = (
        {"id": each.id, "text": each.given.text, "required": each.given.required}
        for each in sorted(state.standing_feedback(), key=lambda f: f.given.required)[::-1]
    )
    return {
        "skill": state.retained.skill.text,
        "direction": state.batch.direction,
        "training_mean": mean([run.score for run in state.runs.values()]),
        "feedback": _first(feedback, _MOST_FEEDBACK),
        "wiki": kept,
        "pages_left_out": len(pages) - len(kept),
    }


def _sample(state: State) -> list[Run]:
    """Worst first. Ties fall differently in each round, so that all get their turn."""
    sign = state.batch.sign
    runs = sorted(
        state.runs.values(), key=lambda r: (sign * r.score, hashlib.sha256(r.id.encode()).digest())
    )
    return runs[:_WORST] + runs[_WORST:][-_BEST:]


def _run(run: Run) -> Material:
    values: Mapping[str, object] = {
        "task": run.task.id,
        "instruction": run.task.instruction,
        "input": run.task.input,
        "files": run.task.files,
        "reference": run.task.reference,
        "output": run.output,
        "feedback": run.scored and run.scored.feedback,
    }
    return {"id": run.id, "score": run.score, **{k: _short(v) for k, v in values.items()}}


def _past(ended: Round, state: State) -> Material:
    past = {"round": ended.number, "result": ended.result, "reason": _short(ended.proposal.reason)}
    if verdict := ended.verdict:
        past |= {
            "title": ended.proposal.title,
            "diff": clipped(ended.diff, 2 * _MOST_FIELD),
            "verdict": verdict.reason,
            "incumbent_mean": verdict.before,
            "candidate_mean": verdict.after,
            "won": len(verdict.won),
            "lost": len(verdict.lost),
            "unmet": [{"id": i, "reason": _short(c.reason)} for i, c in ended.checks if not c.met],
            "same_tasks_as_now": ended.batch is state.batch,
        }
    return past


def _short(value: object) -> object:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return value if len(text) <= _MOST_FIELD else clipped(text, _MOST_FIELD)


def _first(items: Iterable[object], characters: int) -> list[object]:
    """Those that fit, in order."""
    kept = []
    for item in items:
        size = len(json.dumps(item, ensure_ascii=False))
        if size <= characters:
            characters -= size
            kept.append(item)
    return kept
