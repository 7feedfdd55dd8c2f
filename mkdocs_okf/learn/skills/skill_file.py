"""Reads a skill's folder, and spells the SKILL.md in which agents take a skill."""

import base64
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.frontmatter.block import split
from mkdocs_okf.bundle.frontmatter.yaml_tree import parse_yaml
from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.journal import JOURNAL
from mkdocs_okf.learn.schemas import SKILL_FILE, Skill, SkillFile, name_of, shaped, text_of

_USUAL_FOLDERS = ("assets", "references", "scripts")
_MOST_FILES, _MOST_BYTES = 200, 10 << 20


def read_skills(paths: Sequence[Path], private: Collection[Path]) -> dict[str, Skill]:
    """By name. Each path is a skill's folder or its Markdown. No `private` file goes with one."""
    skills: dict[str, Skill] = {}
    for path in paths:
        file = path / SKILL_FILE if path.is_dir() else path
        folder, has_folder = file.parent.resolve(), file.name.lower() == SKILL_FILE.lower()
        files = dict(_files_in(folder, [each.resolve() for each in private])) if has_folder else {}
        skill = shaped({**_instructions(file), "files": files}, Skill, str(file))
        own_name = folder.name if has_folder else file.stem
        name = name_of(skill, own_name if len(paths) > 1 or path.is_dir() else "")
        if skills.setdefault(name, skill) is not skill:
            raise RefusedError(str(file), f"Another skill is named {name!r}; change its `name`.")
    return skills


def _instructions(file: Path) -> dict[str, object]:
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
    return {"text": parts.body.strip("\n") + "\n", "head": head}


def _files_in(folder: Path, private: Collection[Path]) -> Iterator[tuple[str, SkillFile]]:
    """Of a folder that holds tasks, a scorer or a workspace too, only a skill's usual folders."""
    is_shared = any(p.is_relative_to(folder) for p in private) or any(folder.glob(f"*/{JOURNAL}"))
    tops = [folder / name for name in _USUAL_FOLDERS] if is_shared else [folder]
    count = size = 0
    for file in sorted(file for top in tops for file in top.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if not is_plain_path(name) or "__pycache__" in name or name.lower() == SKILL_FILE.lower():
            continue
        if any(map(file.resolve().is_relative_to, private)):
            raise RefusedError(str(file), "It may hold answers; move it out of the skill's folder.")
        if file.is_symlink() and not (file.is_file() and file.resolve().is_relative_to(folder)):
            raise RefusedError(
                str(file), "It is a link to a folder, or out of the skill; copy it in."
            )
        if file.is_file():
            count, size = count + 1, size + file.stat().st_size
            if count > _MOST_FILES or size > _MOST_BYTES:
                limits = f"{_MOST_FILES} files or {_MOST_BYTES >> 20} MB"
                raise RefusedError(str(folder), f"It holds over {limits}; give the skill its own.")
            yield name, _stored(file.read_bytes(), is_executable=os.access(file, os.X_OK))


def _stored(data: bytes, *, is_executable: bool) -> SkillFile:
    try:
        return SkillFile(text=data.decode(), is_executable=is_executable)
    except UnicodeDecodeError:
        return SkillFile(base64=base64.b64encode(data).decode(), is_executable=is_executable)


def spelled(head: Mapping[str, object], text: str) -> str:
    fields = yaml.safe_dump(dict(head), sort_keys=False, allow_unicode=True, width=2**30)
    return f"---\n{fields}---\n\n{text.strip(chr(10))}\n"
