import shutil
from pathlib import Path

import pytest


@pytest.fixture(params=["git", "a shallow clone", "no git"])
def as_published(request, repo):
    """as_published() commits, and goes on in the kind of copy that a site may be built from."""

    def copy():
        repo.commit()
        if request.param == "a shallow clone":
            repo.enter_shallow_clone()
        elif request.param == "no git":
            shutil.rmtree(Path(".git"))

    return copy
