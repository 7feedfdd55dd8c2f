"""A user's consent to run a workspace's scorer. It is kept outside every workspace."""

import hashlib
import json
import os
import re
import shlex
import shutil
from pathlib import Path

from platformdirs import user_state_path

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.events import Command
from mkdocs_okf.learn.journal import replace_file

_BETWEEN_NAMES = re.compile(r"""[\s=;&|<>()'"]+""")
_IMPORT = re.compile(r"^[ \t]*(?:from|import) (.*)", re.M)


def approve(root: Path, scorer: Command) -> None:
    record = {"format": 1, "workspace": str(root.resolve()), "digest": _digest(root, scorer)}
    replace_file(state_file(root), json.dumps(record).encode(), 0o600)


def reason_to_refuse(root: Path, scorer: Command) -> str | None:
    """Why the scorer may not run, if it may not."""
    file = state_file(root)
    try:
        record = json.loads(file.read_bytes())
        version, digest = record["format"], record["digest"]
    except (OSError, ValueError, KeyError, TypeError):
        cause = "is not approved for this workspace"
    else:
        if version != 1:
            raise RefusedError(str(file), "It was written by a later release; upgrade mkdocs-okf.")
        if digest == _digest(root, scorer):
            return None
        cause = "or one of its files has changed since it was approved"
    remedy = f"read it, then run `{command_for('trust', root)}`"
    return f"The scorer `{shlex.join(scorer.command)}` {cause}; {remedy}."


def command_for(name: str, root: Path) -> str:
    """For a message, from which it can be pasted."""
    return f"okf learn {name} {shlex.quote(str(root))}"


def program_of(scorer: Command) -> str | None:
    name = scorer.command[0]
    found = shutil.which(os.path.join(scorer.folder, name) if os.path.dirname(name) else name)
    return found and os.path.abspath(found)


def files_of(scorer: Command) -> list[Path]:
    """The program, each file or Python module that it is given, and the modules beside these."""
    arguments = scorer.command[1:]
    words = [*arguments, *(word for each in arguments for word in _BETWEEN_NAMES.split(each))]
    found = [Path(program)] if (program := program_of(scorer)) else []
    for word in filter(None, words):
        named, module = Path(scorer.folder, word), Path(scorer.folder, *word.split("."))
        found += [named, Path(f"{module}.py")]
        for package in (named, module):
            if os.path.isfile(package / "__main__.py"):
                found += sorted(package.rglob("*.py"))
    files = list(dict.fromkeys(filter(os.path.isfile, found)))
    for file in files:  # it grows, so that imports are followed to their end
        if file.suffix == ".py":
            files += [each for each in _imported(file) if each not in files]
    return files


def _imported(script: Path) -> list[Path]:
    lines = _IMPORT.findall(script.read_text("utf-8", "replace"))
    found = set()
    for name in re.findall(r"\w+", " ".join(lines)):
        found |= {script.with_name(f"{name}.py"), *script.with_name(name).rglob("*.py")}
    return sorted(filter(os.path.isfile, found))


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _digest(root: Path, scorer: Command) -> str:
    files = [[str(file), hash_of(file)] for file in files_of(scorer)]
    bound = [str(root.resolve()), scorer.command, scorer.folder, files]
    return hashlib.sha256(json.dumps(bound).encode()).hexdigest()


def state_file(root: Path, kind: str = "scorers") -> Path:
    """The user's own note on a workspace, which whoever made the workspace can't have written."""
    folder = user_state_path("mkdocs-okf", appauthor=False).resolve() / kind
    if folder.is_relative_to(root.resolve()):
        message = f"It holds the approvals of scorers ({folder}); use another folder."
        raise RefusedError(str(root), message)
    return folder / f"{hashlib.sha256(os.fsencode(root.resolve())).hexdigest()}.json"
