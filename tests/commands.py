"""`okf` runs the command in an empty folder, and `repo` makes that folder a git repository."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_okf.cli import main
from tests.sites import write_files


@pytest.fixture
def _isolated(tmp_path, monkeypatch):
    for name in [
        name for name in os.environ if name.startswith("GIT_") or name in ("CI", "SSH_AUTH_SOCK")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def okf(_isolated):
    """okf("check kb", "any other argument", status=1) returns what was printed.

    The line that names the config is left out.
    """

    def run(words, *more, status=0):
        result = CliRunner().invoke(main, [*words.split(), *more], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return re.sub(r"(?m)^Using .*, which hides .*\n", "", result.output)

    return run


class Folder:
    """The bundle `kb`."""

    root = Path("kb")

    def write(self, files):
        write_files(self.root, files)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert self.edited(path, old, new) != self.read(path) or old == new
        self.write({path: self.edited(path, old, new)})

    def edited(self, path, old, new, count=-1):
        """A bare number is looked for in the body, since any time or digest may hold it too."""
        text = self.read(path)
        start = text.find("\n---\n") + 1 if old.strip().isdigit() else 0
        assert old in text[start:]
        return text[:start] + text[start:].replace(old, new, count)


class Repo:
    def __init__(self):
        self.git("init", "--initial-branch=main")
        self.git("config", "user.name", "Steward")
        self.git("config", "user.email", "steward@example.org")

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")

    def merge(self, branch):
        """Whether it went without a conflict."""
        return not subprocess.run(
            ["git", "merge", "--no-edit", branch], capture_output=True
        ).returncode

    def enter_shallow_clone(self):
        self.git("clone", "--depth=1", Path.cwd().as_uri(), "../shallow")
        os.chdir("../shallow")


@pytest.fixture
def kb(_isolated):
    return Folder()


@pytest.fixture
def repo(_isolated):
    return Repo()
