"""`lab` drives a workspace through the command, in an empty folder, with approvals kept apart."""

import pytest

from tests.learn.lab import Lab


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "mkdocs_okf.learn.tasks.approval.user_state_path", lambda *_, **__: tmp_path / "st"
    )
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return Lab()
