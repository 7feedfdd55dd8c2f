import pytest

from tests.sites import concept, write_files


@pytest.fixture
def root(tmp_path):
    """A bundle of two concepts and a log."""
    files = {"a.md": concept(), "sub/b.md": concept(), "log.md": "# History\n"}
    write_files(tmp_path / "kb", files)
    return tmp_path / "kb"
