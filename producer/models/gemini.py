"""Gemini, on AI Studio or Vertex AI, as the variables that Google's client reads decide."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from producer.models import BusyError, DeclinedError, ModelError, RateLimitError
from producer.models.http_client import ModelHttpClient, check_key
from producer.models.model import Ending, Reply

DEFAULT_NAME = "gemini-4-hydrogen"

_MOST_TOKENS = 32768  # thinking included
_CREDENTIALS = (
    "set GEMINI_API_KEY to a valid key, or for Vertex AI set GOOGLE_GENAI_USE_ENTERPRISE=true and "
    "GOOGLE_CLOUD_PROJECT, and run `gcloud auth application-default login`"
)
_BLOCKING = re.compile(r"safety|recitation|language|prohibited|spii|block|jailbreak", re.I)
_RATE_LIMITS = ("rate_limit_exceeded", "too_many_requests")
_ENDINGS = {
    "completed": Ending.COMPLETE,
    "failed": Ending.BLOCKED,
    "cancelled": Ending.CUT_OFF,
    "incomplete": Ending.CUT_OFF,
    "budget_exceeded": Ending.CUT_OFF,
    "requires_continuation": Ending.CUT_OFF,
}


class GeminiModel:
    def __init__(self, name: str, seconds: float | None = None) -> None:
        try:
            from google.auth.exceptions import GoogleAuthError
            from google.genai import Client, types
        except ImportError as error:
            raise ModelError(
                "Gemini's client is not installed; run `pip install google-genai`."
            ) from error
        for variable in ("GOOGLE_API_KEY", "GEMINI_API_KEY"):
            check_key(variable, os.environ.get(variable, ""))
        options = types.HttpOptions(
            httpx_client=ModelHttpClient(name, _CREDENTIALS, seconds),
            # StructuredClient retries, and counts.
            retry_options=types.HttpRetryOptions(attempts=1),
        )
        self.name = name
        try:
            self._client = Client(http_options=options)
        except (ValueError, GoogleAuthError) as error:
            raise ModelError(f"Gemini has no credentials; {_CREDENTIALS}.") from error

    def reply(self, instructions: str, material: str, schema: Mapping[str, object]) -> Reply:
        try:
            with warnings.catch_warnings(action="ignore"):  # of a cut-off reply, which we report
                interaction: Any = self._client.interactions.create(
                    model=self.name,
                    system_instruction=instructions,
                    input=material,
                    response_format={
                        "type": "text",
                        "mime_type": "application/json",
                        "schema": dict(schema),
                    },
                    generation_config={"max_output_tokens": _MOST_TOKENS},
                    store=False,  # or Google keeps the prompt
                    automatic_continuation=False,  # which would make calls that nobody counts
                )
            if interaction.status == "failed":
                _raise_unless_blocked([each.code or "" for each in interaction.errors or ()])
            usage = interaction.usage
            return Reply(
                interaction.output_text or "",
                _ENDINGS[interaction.status],
                _tokens(usage, "input"),
                _tokens(usage, "output") + _tokens(usage, "thought"),
            )
        except (ModelError, DeclinedError):
            raise
        except Exception as error:  # the client's error classes are private
            raise _explained(error) from error


def _raise_unless_blocked(codes: Sequence[str]) -> None:
    """A failure that gives no reason is taken for a block."""
    if not codes or any(map(_BLOCKING.search, codes)):
        return
    code = re.sub(r"\W", "", codes[0].rpartition("/")[2])[:50]
    message = f"Gemini failed to reply ({code}); try again later."
    if code == "quota_exceeded":
        raise ModelError(message)
    raise (RateLimitError if code in _RATE_LIMITS else BusyError)(message)


def _tokens(usage: object, kind: str) -> int:
    return int(getattr(usage, f"total_{kind}_tokens", None) or 0)


def _explained(error: Exception) -> ModelError:
    from google.auth.exceptions import GoogleAuthError, TransportError

    if isinstance(error, TransportError):
        return ModelError("Google's sign-in service can't be reached; check the network.")
    if isinstance(error, GoogleAuthError):
        return ModelError(f"Gemini has no usable credentials; {_CREDENTIALS}.")
    return ModelError(
        f"Gemini's reply can't be read ({type(error).__name__}); check GOOGLE_GEMINI_BASE_URL if "
        "it is set, or upgrade google-genai."
    )
