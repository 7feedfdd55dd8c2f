import sys

import pytest

from tests.github.forge import Forge


@pytest.fixture
def forge(repo, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("The workflows run on Linux.")
    with Forge(repo) as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GH_TOKEN", "token")
        yield server
