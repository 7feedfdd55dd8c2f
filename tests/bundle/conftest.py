from pathlib import Path

import pytest

from mkdocs_okf import Bundle, load_bundle
from tests.bundle.samples import Files, Load, write


@pytest.fixture
def load(tmp_path: Path) -> Load:
    """Writes files into a folder named `kb`, and loads it."""

    def load_files(files: Files) -> Bundle:
        return load_bundle(write(tmp_path / "kb", files))

    return load_files
