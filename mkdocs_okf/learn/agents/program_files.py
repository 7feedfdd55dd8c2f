"""Finds what a command needs of the user's files: its program's installation and its settings."""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from platformdirs import user_config_path

_SHEBANG = re.compile(rb"#!\s*(?:\S*/env\s+(?:-\S+\s+)*)?(\S+)")
_BASE_OF_VENV = re.compile(r"^home *= *(.+)", re.M)
_LIBRARIES = ("lib", "lib64", "libexec")


def installation_of(program: Path, private: Collection[Path]) -> set[Path]:
    """The program, each link on the way to it, its interpreter, and the folders they belong to.

    Of a folder that also holds something `private`, only the libraries count.
    """
    found: set[Path] = set()
    waiting = [program]
    while waiting:
        file = Path(os.path.abspath(waiting.pop()))
        if file not in found and file.exists():
            found |= {file, *_folders(file, private)}
            waiting += _started_by(file)
    return found


def settings_of(program: Path) -> list[Path]:
    """Where programs usually keep theirs."""
    name = program.stem
    usual = (Path.home() / f".{name}", Path.home() / f".{name}.json", user_config_path(name))
    return [path for path in usual if path.exists()]


def _started_by(file: Path) -> Iterator[Path]:
    if file.is_symlink():
        yield file.parent.resolve() / file.readlink()
    elif file.is_file() and os.access(file, os.R_OK):
        with file.open("rb") as stream:
            named = _SHEBANG.match(stream.read(256))
        if named and (interpreter := shutil.which(os.fsdecode(named[1]))):
            yield Path(interpreter)
    if (config := file.parent.parent / "pyvenv.cfg").is_file():
        bases = _BASE_OF_VENV.findall(config.read_text("utf-8", "replace"))
        yield from (Path(base.strip(), "python3") for base in bases)


def _folders(file: Path, private: Collection[Path]) -> Iterator[Path]:
    yield from [each for each in file.parents if each.name == "node_modules"][-1:]
    top = file.parent.parent
    libraries = [top / name for name in _LIBRARIES if (top / name).is_dir()]
    if file.parent.name in ("bin", "sbin", "shims") and libraries:
        is_shared = top.name == ".local" or any(p.is_relative_to(top.resolve()) for p in private)
        yield from (*libraries, *top.glob("pyvenv.cfg")) if is_shared else [top]
