"""Long builds show progress on a terminal, and nowhere else."""

import sys

import pytest

from mkdocs_okf.mkdocs_plugin import progress
from tests.sites import concept


@pytest.mark.parametrize(("terminal", "ci", "shown"), [(1, "", 1), (1, "true", 0), (0, "", 0)])
def test_progress(build, capsys, monkeypatch, terminal, ci, shown):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("CI", ci)
    build({"a.md": concept()})
    printed = capsys.readouterr().err
    assert printed.startswith("Reading files: 1 of 1\r") if shown else printed == ""
