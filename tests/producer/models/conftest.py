import pytest
from pydantic import BaseModel, Field

from mkdocs_okf.cli.model_options import open_client
from tests.model_server import KEY, model_server  # noqa: F401


class Note(BaseModel):
    column: str = Field(description="A column of the table.")


@pytest.fixture
def server(model_server, monkeypatch):  # noqa: F811
    # Each client loads the root certificates, which plain HTTP never uses: half of the time here.
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *_, **__: None)
    return model_server


@pytest.fixture(params=["gemini", "openai"])
def client(request, server, monkeypatch):
    """One for each protocol, through the real client."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    if request.param == "gemini":
        return open_client("gemini:small", None, 10)
    return open_client("openai:small", server.url, 10)
