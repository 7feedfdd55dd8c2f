"""What each role is shown. Only the agent that does a validation task learns anything of it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from mkdocs_okf.learn.agents.reply_schemas import reply_schema
from mkdocs_okf.learn.gate import mean
from mkdocs_okf.learn.history import Round, Run
from mkdocs_okf.learn.schemas import SKILL_FILE, Check, Output, Patterns, Proposal, Reply
from mkdocs_okf.learn.skills.skill_file import spelled
from mkdocs_okf.learn.skills.versions import Version
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.tasks.batches import copies_of, lay_out
from mkdocs_okf.learn.traces import clipped, must_read_traces, sampled_runs, traced_runs
from mkdocs_okf.learn.wiki.contents import Wiki
from mkdocs_okf.learn.workspace import Workspace
from mkdocs_okf.trust.verdicts import judge

ROLES = {Output: "agent", Patterns: "maintainer", Proposal: "proposer", Check: "checker"}

_MOST_SUMMARY = 600
_MOST_FIELD = 2000
_MOST_PAGE = 9000
_MOST_WIKI, _MOST_FEEDBACK, _MOST_HISTORY, _MOST_RETIRED = 40_000, 20_000, 20_000, 4000

Material = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    shape: type[Reply]
    material: Material
    refusal: str | None = None
    """Why the last try gave no usable reply."""

    @property
    def instructions(self) -> str:
        again = f"\nYour last try at this request was refused, because {self.refusal}.\n"
        return prompt(ROLES[self.shape]) + (again if self.refusal else "")

    @property
    def task(self) -> str | None:
        return self.material["task"]["id"] if self.shape is Output else None

    @property
    def schema(self) -> Material:
        return reply_schema(self.shape, self.material)

    def written(self) -> Material:
        return {
            "id": self.id,
            "task": self.task,
            "role": ROLES[self.shape],
            "instructions": self.instructions,
            "refusal": self.refusal,
            "material": self.material,
            "reply_schema": None if self.shape is Output else self.schema,
        }


def prompt(name: str) -> str:
    return files("mkdocs_okf.learn").joinpath("prompts", f"{name}.md").read_text("utf-8")


def open_requests(workspace: Workspace) -> Iterator[Request]:
    state, wiki, root = workspace.state, workspace.wiki, workspace.root
    given: dict[int, Material] = {}  # by the round of each version

    def skills_of(version: Version) -> Material:
        if version.round not in given:
            given[version.round] = _skills(version, root)
        return given[version.round]

    for id_, shape in state.open_requests().items():
        if shape is Output:
            run = state.runs[id_]
            task = run.task.model_dump(include={"id", "instruction", "input"})
            task["files"] = list(copies_of(root, run.batch, run.task))
            material = skills_of(run.version) | {"task": task}
        elif shape is Check:
            candidate = next(iter(state.runs.values())).version
            material = skills_of(candidate) | {"requirement": state.checks()[id_].given.text}
        else:
            material = _with_purposes(skills_of(state.retained), state.retained)
            material |= _knowledge(state, wiki) | {"traces": [*_traces(state, root)]}
        if shape is Patterns:
            retired = (wiki.pages[each].title for each in state.patterns if wiki.is_retired(each))
            material["retired_patterns"] = _first(retired, _MOST_RETIRED)
            material["runs"] = [_run(run) for run in sampled_runs(state)]
        elif shape is Proposal:
            history = (_past(ended, state) for ended in reversed(state.rounds))
            skills = [*state.retained.skills.values()]
            material["description"] = skills[0].description if len(skills) == 1 else ""
            material["history"] = _first(history, _MOST_HISTORY)
            material["must_read_traces"] = must_read_traces(state)
        yield Request(id_, shape, material, state.refusals.get(id_))


def _skills(version: Version, root: Path) -> Material:
    """A file's `name` is its path from the skill's folder."""
    skills = []
    for name, each in version.skills.items():
        files = {path: file.data for path, file in each.skill.files.items()}
        if version.folder_of(name):
            head = {"name": name, "description": each.description}
            files[SKILL_FILE] = spelled(head, each.skill.text).encode()
        folder = lay_out(root, files) if files else root
        skills.append(
            {
                "name": name,
                "description": each.description,
                "text": each.skill.text,
                "folder": version.folder_of(name),
                "files": [{"name": path, "path": str(folder / path)} for path in files],
            }
        )
    return {"skill": version.text, "skills": skills}


def _with_purposes(material: Material, version: Version) -> Material:
    skills = zip(material["skills"], version.skills.values(), strict=True)
    shown = [each | {"purpose": own.purpose, "answers": [*own.answers]} for each, own in skills]
    return material | {"skills": shown}


def _traces(state: State, root: Path) -> Iterator[Material]:
    for run in traced_runs(state):
        name = f"{run.id}.txt"
        yield {
            "run": run.id,
            "score": run.score,
            "summary": clipped(run.trace, _MOST_SUMMARY),
            "is_whole": len(run.trace) <= _MOST_SUMMARY,
            "path": str(lay_out(root, {name: run.trace.encode()}) / name),
        }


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
        "direction": state.batch.direction,
        "training_mean": mean([run.score for run in state.runs.values()]),
        "feedback": _first(feedback, _MOST_FEEDBACK),
        "wiki": kept,
        "pages_left_out": len(pages) - len(kept),
    }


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
            "action": ended.proposal.action,
            "name": ended.incumbent.name_in(ended.proposal),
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
