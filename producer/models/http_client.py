"""The HTTP client under every model: it bounds time and size, and explains what goes wrong."""

import json
import re
import textwrap
import time
from typing import Any

import httpx

from producer.models import BusyError, DeclinedError, ModelError, RateLimitError

CONNECT_SECONDS = 5.0
ANSWER_SECONDS = 600.0  # a local model on a CPU takes minutes
MOST_BYTES = 1_000_000

_KEY_HEADERS = ("authorization", "x-goog-api-key")
# Services share status 400 among these causes, so only their words tell them apart.
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long|token count", re.IGNORECASE)
_BLOCKED = re.compile(r"content[ _](filter|policy|management)|blocked|prohibited", re.IGNORECASE)
_SPENT = re.compile(rb'"(?:quota_exceeded|insufficient_quota)"|PerDay')
_DELAY = re.compile(rb'(?:"retryDelay": ?"|retry in |try again in )(\d{1,6}(?:\.\d+)?) ?s')


class ModelHttpClient(httpx.Client):
    """`send` gives a whole, successful response, or raises `ModelError` or `DeclinedError`."""

    def __init__(self, model: str, key_remedy: str, seconds: float | None = None) -> None:
        try:
            # Calls are slow and few. With no connection kept, there is nothing to close.
            super().__init__(limits=httpx.Limits(max_keepalive_connections=0))
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise ModelError(
                "The proxy or certificate settings can't be used; check HTTPS_PROXY, ALL_PROXY "
                "and SSL_CERT_FILE."
            ) from error
        self._model, self._key_remedy = model, key_remedy
        self._seconds = seconds or ANSWER_SECONDS

    def send(self, request: httpx.Request, **_: Any) -> httpx.Response:
        service = f"The model's service at {request.url.scheme}://{request.url.netloc.decode()}"
        request.extensions["timeout"] = httpx.Timeout(
            self._seconds, connect=CONNECT_SECONDS
        ).as_dict()
        try:
            response, body = self._exchange(request)
        except (httpx.ReadTimeout, httpx.WriteTimeout) as error:
            raise ModelError(
                f"{service} gave no reply within {self._seconds:g} s; use a faster model."
            ) from error
        except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError) as error:
            raise BusyError(f"{service} drops the connection; try again later.") from error
        except httpx.HTTPError as error:
            raise ModelError(
                f"{service} can't be reached ({_plain(str(error), request) or 'timed out'}); "
                "check the address, and that it is running."
            ) from error
        if not response.is_success:
            raise self._explained(service, response, body, _plain(_message(body), request))
        headers = {"content-type": "application/json"}
        return httpx.Response(200, headers=headers, content=body, request=request)

    def _exchange(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        deadline, body = time.monotonic() + self._seconds, bytearray()
        # A redirect would carry the key to a host that the user never named.
        response = super().send(request, stream=True, follow_redirects=False)
        try:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise DeclinedError(f"The reply is over {MOST_BYTES:,} bytes.")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The reply trickles in.")
        finally:
            response.close()
        return response, bytes(body)

    def _explained(
        self, service: str, response: httpx.Response, body: bytes, words: str
    ) -> Exception:
        status = response.status_code
        said = f"HTTP {status}: {words}" if words else f"HTTP {status}"
        if status == 401 or (status in (400, 403) and _BAD_KEY.search(words)):
            # Not its words, which may quote part of the key.
            return ModelError(f"{service} refused the credentials; {self._key_remedy}.")
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(words)):
            return DeclinedError(f"The question is too long for the model ({said}).")
        if status == 400 and _BLOCKED.search(words):
            return DeclinedError(f"The model's service blocked the question ({said}).")
        if status == 429 and _SPENT.search(body):
            return ModelError(f"{service} says that the quota is spent ({said}); try again later.")
        wait = _seconds_to_wait(response, body)
        if status == 429:
            return RateLimitError(
                f"{service} is limiting requests ({said}); try again later.", wait
            )
        if status == 408 or status >= 500:
            return BusyError(f"{service} is failing ({said}); try again later.", wait)
        if status == 404:
            return ModelError(
                f"{service} has no model '{self._model}' at {response.url.path} ({said}); "
                "check the model's name and the address."
            )
        if response.is_redirect:
            return ModelError(f"{service} redirects the call ({said}); give its final address.")
        return ModelError(f"{service} refused the call to '{self._model}' ({said}).")


def check_key(variable: str, key: str) -> None:
    if not re.fullmatch(r"[!-~]*", key.strip()):
        raise ModelError(f"{variable} has characters that no key has; set it again.")


def _seconds_to_wait(response: httpx.Response, body: bytes) -> float:
    header, delay = response.headers.get("retry-after", ""), _DELAY.search(body)
    return float(header) if header.isdecimal() else float(delay[1]) if delay else 0


def _message(body: bytes) -> str:
    """From `{"error": {"message": …}}` and its shorter forms, but not from a proxy's page."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        text = body.decode(errors="replace")
        return "" if text.lstrip().startswith("<") else text
    if isinstance(found, list) and found:
        found = found[0]
    for key in ("error", "detail", "message"):
        if isinstance(found, dict):
            found = found.get(key, found)
    return found if isinstance(found, str) else ""


def _plain(text: str, request: httpx.Request) -> str:
    """One short line, without the request's key."""
    sent = [request.headers.get(name, "").removeprefix("Bearer ") for name in _KEY_HEADERS]
    for secret in filter(None, [*sent, *request.url.params.values()]):
        text = text.replace(secret, "***")
    return textwrap.shorten(text[:2000], 300, placeholder="…").rstrip(".")
