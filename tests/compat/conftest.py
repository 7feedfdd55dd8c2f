import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.compat.release import RELEASE


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    """Each test runs in a copy of the release's folder, with a state folder of its own."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "copy"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def shop():
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript((RELEASE / "shop.sql").read_text("utf-8"))
        yield database
