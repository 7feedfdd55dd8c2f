"""A model behind `/v1/chat/completions`, as llama.cpp, Ollama, vLLM and OpenAI serve it."""

import json
import os
from collections.abc import Mapping

import httpx
from pydantic import BaseModel, Field, ValidationError

from producer.models import BusyError, DeclinedError, ModelError
from producer.models.http_client import ModelHttpClient, check_key
from producer.models.model import Ending, Reply

_KEY = "OPENAI_API_KEY"
_PATH = "/chat/completions"
_LIMIT = {"max_tokens": 4096}
# Reasoning models refuse the name above, and count their thinking against this one.
_REASONING_LIMIT = {"max_completion_tokens": 16384}
_SHORTEST_CONTEXT = 256
_ENDINGS = {"length": Ending.CUT_OFF, "content_filter": Ending.BLOCKED}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def completions_url(text: str) -> httpx.URL:
    """From a server's address, its API's base or the whole URL. May raise ValueError."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise ValueError("is not a URL") from error
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise ValueError("is not an HTTP URL")
    if url.userinfo:
        raise ValueError(f"holds a password, which belongs in {_KEY}")
    base = url.path.rstrip("/") or "/v1"
    return url.copy_with(path=base.removesuffix(_PATH) + _PATH)


class OpenAIModel:
    def __init__(self, name: str, url: httpx.URL, seconds: float | None = None) -> None:
        key = os.environ.get(_KEY, "").strip()
        check_key(_KEY, key)
        self.name, self._url, self._limit = name, url, _LIMIT
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = ModelHttpClient(name, f"{'check' if key else 'set'} {_KEY}", seconds)

    def reply(self, instructions: str, material: str, schema: Mapping[str, object]) -> Reply:
        # Local servers enforce the schema without showing it, or its descriptions, to the model.
        spelt = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
        system = f"{instructions}\n\nReply with JSON of this schema:\n{spelt}"
        request = {
            "model": self.name,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": material},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema},
            },
            **self._limit,
        }
        try:
            response = self._http.post(self._url, json=request, headers=self._headers)
        except ModelError as error:
            if "max_tokens" not in request or "max_completion_tokens" not in str(error):
                raise
            self._limit = _REASONING_LIMIT
            raise BusyError(str(error)) from error
        try:
            completion = _Completion.model_validate_json(response.content)
        except ValidationError as error:
            raise ModelError(
                f"{self._url.copy_with(query=None)} does not reply with a chat completion; "
                "check the address."
            ) from error
        choice, usage = completion.choices[0], completion.usage or _Usage()
        if _was_cut(f"{system}\n{material}", usage.prompt_tokens or 0):
            raise DeclinedError(
                f"The model's server read only {usage.prompt_tokens:,} tokens of the question; "
                "give the model a longer context, as with OLLAMA_CONTEXT_LENGTH=16384."
            )
        ending = _ENDINGS.get(choice.finish_reason or "", Ending.COMPLETE)
        return Reply(
            choice.message.content or "",
            Ending.BLOCKED if choice.message.refusal else ending,
            usage.prompt_tokens or 0,
            usage.completion_tokens or 0,
        )


def _was_cut(prompt: str, tokens_read: int) -> bool:
    """A word takes a token or more, and a token about four bytes. A context is a power of two."""
    if tokens_read < _SHORTEST_CONTEXT:  # a server may leave out what it has cached
        return False
    fills_a_context = any(abs(tokens_read - 2**power) <= 8 for power in range(9, 21))
    return tokens_read < (len(prompt.encode()) / 4 if fills_a_context else len(prompt.split()))
