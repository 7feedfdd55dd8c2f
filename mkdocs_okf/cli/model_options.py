"""The options that choose a language model, and the account of what it used."""

import re
from collections.abc import Callable
from typing import ParamSpec

import click

from mkdocs_okf.cli.terminal import counted
from mkdocs_okf.errors import UsageError
from producer.models.gemini import DEFAULT_NAME, GeminiModel
from producer.models.openai import OpenAIModel, completions_url
from producer.models.structured_client import StructuredClient

P = ParamSpec("P")

_CHOICE = re.compile(r"gemini|(?:gemini|openai):[\w./@+-][\w./:@+-]{0,199}", re.ASCII)
_EXAMPLE_URL = "http://localhost:11434/v1"


def model_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds `model`, `model_url` and `max_calls`."""
    model = click.option(
        "--model", metavar="MODEL", help="gemini, gemini:NAME, or openai:NAME with --model-url."
    )
    url = click.option(
        "--model-url", metavar="URL", help=f"An OpenAI-compatible API, such as {_EXAMPLE_URL}."
    )
    max_calls = click.option(
        "--max-calls",
        type=click.IntRange(min=1),
        default=200,
        show_default=True,
        metavar="N",
        help="The most calls to the model in this run, retries included.",
    )
    return model(url(max_calls(command)))


def open_client(
    model: str | None, model_url: str | None, max_calls: int, seconds: float | None = None
) -> StructuredClient | None:
    """None without a model. Makes no call. `seconds` is the time for one."""
    if model is not None and not _CHOICE.fullmatch(model):
        raise UsageError(f"--model is '{model}'; write gemini, gemini:NAME or openai:NAME.")
    provider, _, name = (model or "").partition(":")
    if model_url is not None and provider != "openai":
        raise UsageError("--model-url is for an OpenAI-compatible API; add --model openai:NAME.")
    if not provider:
        return None
    if provider == "openai":
        return StructuredClient(_openai(name, model_url, seconds), max_calls)
    return StructuredClient(GeminiModel(name or DEFAULT_NAME, seconds), max_calls)


def usage(client: StructuredClient) -> str:
    tokens = f"{counted(client.input_tokens, 'token')} in, {client.output_tokens:,} out"
    return f"Model {client.name}: {counted(client.calls, 'call')}, {tokens}."


def _openai(name: str, address: str | None, seconds: float | None) -> OpenAIModel:
    if address is None:
        raise UsageError(f"--model openai:{name} needs --model-url, such as {_EXAMPLE_URL}.")
    try:
        url = completions_url(address)
    except ValueError as error:
        raise UsageError(f"--model-url {error}; write it like {_EXAMPLE_URL}.") from error
    return OpenAIModel(name, url, seconds)
