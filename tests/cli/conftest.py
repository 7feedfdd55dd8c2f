import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(_isolated):
    """For every test here, whether or not it runs a command."""
