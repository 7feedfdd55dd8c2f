"""Choosing a model, and each way in which its service can fail."""

import sys
from functools import partial

import click
import pytest
from click.testing import CliRunner
from google import genai
from google.auth.exceptions import DefaultCredentialsError
from google.oauth2.credentials import Credentials

from mkdocs_okf.cli.model_options import model_options, open_client, usage
from mkdocs_okf.cli.terminal import fail_with_all
from mkdocs_okf.errors import UserError
from producer.models import ModelError
from producer.models.gemini import DEFAULT_NAME
from tests.loopback import DROP, HANG, dead_url
from tests.model_server import KEY, refusal
from tests.producer.models.conftest import Note

GOOD = {"column": "id"}


@click.command()
@model_options
def command(model, model_url, max_calls):
    try:
        if client := open_client(model, model_url, max_calls):
            client.ask("Describe it.", "A table", Note)
            click.echo(usage(client))
    except UserError as error:
        fail_with_all([error])


def no_credentials(**_):
    raise DefaultCredentialsError("not found")


@pytest.fixture
def short_wait_for_a_hang(monkeypatch, reply):
    """Shortens the wait for a reply that never comes. A client takes its limit when it is made."""
    if reply == HANG:
        monkeypatch.setattr("producer.models.http_client.ANSWER_SECONDS", 0.05)


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("reply", "words", "calls"),
    [
        (refusal(429, "Slow\ndown."), "is limiting requests (HTTP 429: Slow down); try again", 7),
        ((429, {"error": {"code": "quota_exceeded"}}), "the quota is spent", 1),
        (refusal(429, headers={"Retry-After": "3600"}), "is limiting requests", 1),
        ((502, b"<html>Bad gateway"), "is failing (HTTP 502); try again", 4),
        (DROP, "drops the connection", 4),
        (HANG, "gave no reply within 0.05 s", 1),
        (refusal(401, f"Wrong key {KEY[:9]}..."), "refused the credentials", 1),
        (refusal(400, "API key not valid."), "refused the credentials", 1),
        (refusal(403, f"{KEY} may not"), "refused the call to 'small' (HTTP 403: *** may not)", 1),
        ((404, {"error": "not found, try pulling it"}), "has no model 'small'", 1),
        ((307, b"", {"Location": "/elsewhere"}), "redirects the call", 1),
        ((200, b"<html>"), "check", 1),
        ((200, {"hello": KEY}), "check", 1),
    ],
)
@pytest.mark.usefixtures("short_wait_for_a_hang")
def test_a_failing_service_ends_the_asking(server, client, reply, words, calls):
    server.default = reply
    with pytest.raises(ModelError) as raised:
        client.ask("Describe it.", "A table", Note)
    message = str(raised.value)
    assert words in message
    assert "\n" not in message
    assert KEY[:9] not in message
    assert client.calls == calls
    assert reply == HANG or len(server.requests) == calls


@pytest.mark.parametrize("model", ["gemini", "openai:small"])
def test_a_dead_endpoint(server, monkeypatch, model):
    with dead_url() as url:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", url)
        client = open_client(model, None if model == "gemini" else f"{url}/v1?key={KEY}", 10)
        with pytest.raises(ModelError, match=f"at {url} can't be reached") as raised:
            client.ask("Describe it.", "A table", Note)
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(("is_vertex", "version"), [("false", "/v1/"), ("true", "/v1beta1/")])
def test_gemini_is_told_to_keep_nothing(server, monkeypatch, is_vertex, version):
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", is_vertex)
    server.script(GOOD)
    assert run("--model", "gemini").output.startswith(f"Model {DEFAULT_NAME}: 1 call,")
    (request,) = server.requests
    assert request.path.startswith(version)
    assert request.body["store"] is False
    assert request.headers["x-goog-api-key"] == KEY


def test_vertex_signs_in_at_the_first_call(server, monkeypatch):
    # With a base URL, the client heeds a project only if it is passed in.
    vertex = partial(genai.Client, vertexai=True, project="acme", location="europe-west1")
    monkeypatch.setattr(genai, "Client", vertex)
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.setattr("google.auth.default", no_credentials)
    with pytest.raises(ModelError, match="has no usable credentials"):
        open_client("gemini", None, 10).ask("Describe it.", "A table", Note)
    monkeypatch.setattr("google.auth.default", lambda **_: (Credentials(KEY), "acme"))
    server.script(GOOD)
    assert run("--model", "gemini").exit_code == 0
    (request,) = server.requests
    assert request.path == "/v1beta1/projects/acme/locations/europe-west1/interactions"
    assert request.headers["authorization"] == f"Bearer {KEY}"


def test_gemini_does_not_continue_a_reply_uncounted(server):
    server.default = (200, {"status": "requires_continuation", "continuation_token": "t"})
    client = open_client("gemini", None, 10)
    assert "cut off" in client.ask("Describe it.", "A table", Note).faults[0]
    assert client.calls == len(server.requests)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_local_model_needs_no_key(server, path):
    server.script(GOOD)
    result = run("--model", "openai:llama3.2:3b", "--model-url", server.url + path)
    assert result.output.startswith("Model llama3.2:3b: 1 call,")
    assert server.questions[0].model == "llama3.2:3b"
    assert "A column of the table." in server.questions[0].instructions
    assert "authorization" not in server.requests[0].headers


def test_a_reasoning_model_gets_the_limit_by_its_other_name(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    server.script(refusal(400, "Use 'max_completion_tokens' instead."), GOOD)
    assert "2 calls" in run(*server.options).output
    limits = [[key for key in each.body if "tokens" in key] for each in server.requests]
    assert limits == [["max_tokens"], ["max_completion_tokens"]]
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_a_limit_by_the_minute_is_waited_out(server, client):
    server.default = lambda _: GOOD if sum(server.pauses) >= 60 else refusal(429)
    assert client.ask("Describe it.", "A table", Note).value.column == "id"


def test_the_wait_that_a_service_asks_for_is_kept(server, client):
    asked = refusal(429, headers={"Retry-After": "50"}), refusal(429, "Please retry in 34.5s.")
    server.script(*asked, GOOD)
    client.ask("Describe it.", "A table", Note)
    assert server.pauses == [50, 34.5]


def test_a_fault_of_gemini_is_no_block(server):
    def failed(code):
        return 200, {"status": "failed", "errors": [{"code": code, "message": "It failed."}]}

    client = open_client("gemini", None, 10)
    server.script(failed("api_error"), GOOD, failed("safety"))
    assert client.ask("Describe it.", "A table", Note).value.column == "id"
    assert "blocked" in client.ask("Describe it.", "A table", Note).faults[0]
    server.default = failed("api_error")
    with pytest.raises(ModelError, match=r"failed to reply \(api_error\)"):
        client.ask("Describe it.", "A table", Note)


@pytest.mark.parametrize(
    ("tokens", "is_cut"), [(4096, True), (3000, True), (7000, False), (0, False)]
)
def test_a_prompt_that_the_server_cut_gives_no_answer(server, tokens, is_cut):
    choice = {"message": {"content": '{"column": "id"}'}}
    server.script((200, {"choices": [choice], "usage": {"prompt_tokens": tokens}}))
    answer = open_client("openai:a", server.url, 9).ask("Describe it.", "a_column " * 3500, Note)
    assert (answer.value is None, "OLLAMA_CONTEXT_LENGTH" in str(answer.faults)) == (is_cut, is_cut)


def test_a_refusal_is_a_blocked_reply(server):
    server.script((200, {"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}))
    answer = open_client("openai:small", server.url, 10).ask("Describe it.", "A table", Note)
    assert answer.faults == ("The model's service blocked the reply.",)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--model gpt", "write gemini, gemini:NAME or openai:NAME"),
        ("--model gemini:", "write gemini,"),
        ("--model openai", "write gemini,"),
        ("--model openai:a", "needs --model-url"),
        ("--model-url http://127.0.0.1", "add --model openai:NAME"),
        ("--model gemini --model-url http://127.0.0.1", "add --model openai:NAME"),
        ("--model openai:a --model-url 127.0.0.1:8080", "is not an HTTP URL"),
        ("--model openai:a --model-url http://127.0.0.1:x", "is not a URL"),
        (f"--model openai:a --model-url http://me:{KEY}@127.0.0.1", "holds a password"),
        ("--model gemini --max-calls 0", "--max-calls"),
    ],
)
def test_wrong_usage(server, arguments, words):
    result = run(*arguments.split())
    assert result.exit_code == 2
    assert words in result.output
    assert KEY not in result.output


def test_no_model_is_no_client():
    assert open_client(None, None, 10) is None


def test_missing_credentials_and_extra(server, monkeypatch):
    def message():
        result = run("--model", "gemini")
        assert (result.exit_code, result.output.count("\n")) == (1, 1)
        return result.output

    monkeypatch.setenv("GEMINI_API_KEY", f"{KEY}\n{KEY}")
    assert "GEMINI_API_KEY has characters that no key has" in message()
    monkeypatch.delenv("GEMINI_API_KEY")
    assert "has no credentials; set GEMINI_API_KEY" in message()
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT", raising=False)
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL")  # with a base URL, Vertex looks up nothing
    monkeypatch.delenv("GOOGLE_VERTEX_BASE_URL")
    monkeypatch.setattr("google.auth.default", no_credentials)
    assert "gcloud auth application-default login" in message()
    monkeypatch.setitem(sys.modules, "google.genai", None)
    assert "pip install google-genai" in message()
    assert not server.requests
