"""The files that the retained skills are exported as, whatever has become of their pages."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.export.writing import ExportedFile, target_of
from mkdocs_okf.learn.schemas import UNNAMED, name_of
from mkdocs_okf.learn.skills.skill_file import spelled
from mkdocs_okf.learn.skills.versions import Revision
from mkdocs_okf.learn.state import State


def exported_files(state: State, root: Path, out: Path) -> Iterator[ExportedFile]:
    """Each skill has a folder of its name in `out`, unless there has only ever been one."""
    if not state.retained.skills:
        message = "No skill has been admitted, and none was given; run more rounds first."
        raise RefusedError(str(root), message)
    versions = (state.retained, *(each.incumbent for each in state.rounds))
    has_several = len({name for version in versions for name in version.skills}) > 1
    if has_several and out.suffix.lower() == ".md":
        raise RefusedError(str(out), "There are several skills; give a folder for theirs.")
    for name, revision in state.retained.skills.items():
        main = target_of(root, out / name if has_several else out)
        name = name if has_several or name != UNNAMED else main.parent.name
        yield ExportedFile(main, _instructions(state, revision, name).encode())
        *_, first = revision.history()
        given = first.skill.files if first.round == 0 else {}
        for path, file in revision.skill.files.items():
            is_prose = PurePosixPath(path).suffix.lower() in (".md", ".txt")
            is_script = not is_prose or file.is_executable or path.startswith("scripts/")
            is_changed = file != given.get(path)
            target = main.parent / path
            yield ExportedFile(target, file.data, file.is_executable, is_script and is_changed)


def _instructions(state: State, revision: Revision, name: str) -> str:
    head = revision.skill.head
    provenance = {"okf-format": "1", "okf-skill": revision.id}
    ended = next((each for each in state.rounds if each.number == revision.round), None)
    if ended and (verdict := ended.verdict):
        before, after = verdict.means
        tasks = f"won {len(verdict.won)} and lost {len(verdict.lost)} of {verdict.tasks}"
        tasks += f"; {ended.scores_by_hand} scores given by hand" if ended.scores_by_hand else ""
        tasks += "" if ended.is_isolated else "; not isolated"
        provenance |= {
            "okf-proposed-by": ended.by,
            "okf-admitted": f"round {ended.number}, as {verdict.reason}",
            "okf-validation": f"mean {before} to {after}; {tasks}",
            "okf-sources": ", ".join(ended.proposal.sources),
        }
    else:
        provenance["okf-admitted"] = "never; this is the starting skill"
    theirs = metadata if isinstance(metadata := head.get("metadata"), dict) else {}
    fields = {
        "name": name_of(revision.skill, name),
        "description": (revision.description or "Instructions for a kind of task.")[:1024],
        **{k: v for k, v in head.items() if k not in ("name", "description", "metadata")},
        "metadata": {**{k: v for k, v in theirs.items() if k[:4] != "okf-"}, **provenance},
    }
    return spelled(fields, revision.skill.text)
