"""The scripts' own tests, which Node runs, and the way to npm's packages for Python's."""

import os
from pathlib import Path

import pytest


def require_npm_package(path):
    file = Path(__file__).parents[2] / "node_modules" / path
    if not file.exists():
        message = f"{path} is not installed; run `npm ci`."
        pytest.fail(message) if os.environ.get("OKF_REQUIRE_NPM") else pytest.skip(message)
    return file
