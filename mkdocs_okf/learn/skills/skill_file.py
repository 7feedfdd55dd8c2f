"""Reads and spells a SKILL.md, the file in which agents take a skill."""

import json
import re
from pathlib import Path

import yaml

from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.frontmatter.block import split
from mkdocs_okf.bundle.frontmatter.yaml_tree import parse_yaml
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.schemas import Skill, shaped, text_of
from mkdocs_okf.learn.workspace import Workspace


def read_skill(file: Path) -> Skill:
    try:
        parts = split(text_of(file))
        parse_yaml(parts.head, parts.head_line)  # for its limits, and its messages
        head = json.loads(json.dumps(yaml.safe_load(parts.head) or {}, default=str))
    except UnreadableError as error:
        raise RefusedError(str(file), error.message, error.line) from error
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise RefusedError(str(file), "Its frontmatter is not plain YAML; correct it.") from error
    if not parts.body.strip():
        raise RefusedError(str(file), "It holds no instructions; write some, or omit --skill.")
    return shaped({"text": parts.body.strip("\n") + "\n", "head": head}, Skill, str(file))


def skill_file(workspace: Workspace, file: Path) -> str:
    """The retained skill as it passed the gate, whatever has become of its page since."""
    state = workspace.state
    version, head = state.retained, state.retained.skill.head
    if not version.skill.text:
        message = "No skill has been admitted, and none was given; run more rounds first."
        raise RefusedError(str(workspace.root), message)
    provenance = {"okf-format": "1", "okf-skill": version.id}
    ended = next((each for each in state.rounds if each.number == version.round), None)
    if ended and (verdict := ended.verdict):
        before, after = verdict.means
        tasks = f"won {len(verdict.won)} and lost {len(verdict.lost)} of {verdict.tasks}"
        by_hand = f"; {ended.scores_by_hand} scores given by hand" if ended.scores_by_hand else ""
        provenance |= {
            "okf-proposed-by": ended.by,
            "okf-admitted": f"round {ended.number}, as {verdict.reason}",
            "okf-validation": f"mean {before} to {after}; {tasks}{by_hand}",
            "okf-sources": ", ".join(ended.proposal.sources),
        }
    else:
        provenance["okf-admitted"] = "never; this is the starting skill"
    theirs = metadata if isinstance(metadata := head.get("metadata"), dict) else {}
    fields = {
        "name": _name(head.get("name")) or _name(file.parent.name) or "learned-skill",
        "description": str(head.get("description") or "Instructions for a kind of task.")[:1024],
        **{k: v for k, v in head.items() if k not in ("name", "description", "metadata")},
        "metadata": {**{k: v for k, v in theirs.items() if k[:4] != "okf-"}, **provenance},
    }
    text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=2**30)
    return f"---\n{text}---\n\n{version.skill.text.strip(chr(10))}\n"


def _name(text: object) -> str:
    return "-".join(re.findall("[a-z0-9]+", str(text or "").lower()))[:64].strip("-")
