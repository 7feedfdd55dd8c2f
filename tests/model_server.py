"""A scripted model on loopback, for both protocols. Import the fixture `model_server`.

model_server.script({"description": "…"}, "not JSON", CUT_OFF, BLOCKED, refusal(429), DROP)
model_server.default = lambda question: {"description": "…"}  # once the script is used up
run("produce", …, *model_server.options)                      # or "--model", "gemini"
model_server.questions[0].material
"""

import json
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from producer.models import structured_client
from tests.loopback import DROP, HANG, JsonServer

KEY = "test-key-4f9a1c"
CUT_OFF = "cut off"
BLOCKED = "blocked"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 20

_UNSET = (
    "GOOGLE_API_KEY",
    "GOOGLE_GENAI_API_VERSION",
    "GOOGLE_GENAI_USE_ENTERPRISE",
    "GOOGLE_GENAI_USE_VERTEXAI",
    "OPENAI_API_KEY",
)


@pytest.fixture
def model_server(monkeypatch):
    with ModelServer() as server:
        for name in _UNSET:
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", server.url)
        monkeypatch.setenv("GEMINI_API_KEY", KEY)
        monkeypatch.setattr(structured_client, "time", SimpleNamespace(sleep=server.pauses.append))
        monkeypatch.setattr("google.auth.default", lambda **_: pytest.fail("A credentials lookup"))
        yield server


def refusal(status, message="It went wrong", headers=None):
    return status, {"error": {"code": status, "message": message}}, headers


@dataclass(frozen=True)
class Question:
    model: str
    instructions: str
    material: str
    schema: dict


class ModelServer(JsonServer):
    """A reply is data, text, a constant above, `(status, body)`, or a function of the Question."""

    def __init__(self):
        super().__init__()
        self.questions, self.pauses, self._replies = [], [], []
        self.default = refusal(400, "The test scripted no more replies")
        self.options = ("--model", "openai:scripted", "--model-url", self.url)

    def script(self, *replies):
        self._replies += replies

    def answer(self, request):
        if request.path == "/v1/chat/completions":
            read, write = _chat_question, _chat_reply
        elif request.path.endswith("/interactions"):
            read, write = _gemini_question, _gemini_reply
        else:
            return refusal(404, "No such path")
        self.questions.append(read(request.body))
        reply = self._replies.pop(0) if self._replies else self.default
        reply = reply(self.questions[-1]) if callable(reply) else reply
        if isinstance(reply, tuple) or reply in (DROP, HANG):
            return reply
        return 200, write(reply if isinstance(reply, str) else json.dumps(reply))


def _chat_question(body):
    system, user = (message["content"] for message in body["messages"])
    return Question(body["model"], system, user, body["response_format"]["json_schema"]["schema"])


def _chat_reply(text):
    endings = {CUT_OFF: ('{"', "length"), BLOCKED: (None, "content_filter")}
    content, reason = endings.get(text, (text, "stop"))
    return {
        "choices": [
            {"message": {"role": "assistant", "content": content}, "finish_reason": reason}
        ],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }


def _gemini_question(body):
    schema = body["response_format"]["schema"]
    return Question(body["model"], body["system_instruction"], body["input"], schema)


def _gemini_reply(text):
    endings = {CUT_OFF: ('{"', "incomplete"), BLOCKED: ("", "failed")}
    content, status = endings.get(text, (text, "completed"))
    return {
        "status": status,
        "steps": [{"type": "model_output", "content": [{"type": "text", "text": content}]}],
        "usage": {
            "total_input_tokens": INPUT_TOKENS,
            "total_output_tokens": OUTPUT_TOKENS - 5,
            "total_thought_tokens": 5,
        },
    }
