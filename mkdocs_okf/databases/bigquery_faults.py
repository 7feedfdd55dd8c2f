"""Says what an error of BigQuery's client means, and whether to try again."""

import re
import textwrap

from google.api_core.exceptions import GoogleAPICallError
from google.auth.exceptions import GoogleAuthError, TransportError

from mkdocs_okf.databases.errors import NotFoundError, UnreachableError, WarehouseError

# The client checks no reply, so one of another shape fails wherever it is first used.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
FAULTS = (GoogleAPICallError, GoogleAuthError, OSError, *_MALFORMED)

_REQUEST = re.compile(r"^(?:GET|POST) \S+: ")
_REMEDIES = {
    "accessDenied": "Ask for that permission, or use other credentials.",
    "bytesBilledLimitExceeded": "Nothing was billed.",
    "notFound": "Check the name and the location.",
}


def is_retryable(error: Exception) -> bool:
    if isinstance(error, GoogleAPICallError):
        return _is_rate_limit(error) or (
            error.code in (500, 502, 503, 504) and _reason(error) not in _REMEDIES
        )
    return _is_network(error)


def explained(error: Exception, endpoint: str | None) -> WarehouseError:
    service = f"BigQuery at {endpoint}" if endpoint else "BigQuery"
    check = "check the endpoint" if endpoint else "check the network"
    if _is_network(error):
        return UnreachableError(f"{service} gives no answer; {check}, and try again.")
    if isinstance(error, GoogleAuthError) or getattr(error, "code", None) == 401:
        return UnreachableError(
            f"{service} asks for credentials, which are sent only to Google's own endpoint."
            if endpoint
            else "Google refused the credentials; run `gcloud auth application-default login`."
        )
    if not isinstance(error, GoogleAPICallError):
        return WarehouseError(f"{service} sent a reply that can't be read; {check}.")
    said = _said(error)
    if _is_rate_limit(error) or _reason(error) == "quotaExceeded":
        return UnreachableError(f"{service} is limiting requests: {said} Try again later.")
    if error.code in (502, 503, 504):
        return UnreachableError(f"{service} is unavailable: {said} Try again later.")
    kind = NotFoundError if error.code == 404 else WarehouseError
    return kind(f"{service} says: {said} {_REMEDIES.get(_reason(error), '')}".rstrip())


def _is_network(error: Exception) -> bool:
    # requests' errors are all OSErrors, even the one for a reply that is not JSON.
    return isinstance(error, OSError | TransportError) and not isinstance(error, ValueError)


def _is_rate_limit(error: GoogleAPICallError) -> bool:
    return error.code == 429 or _reason(error) == "rateLimitExceeded"


def _first(error: GoogleAPICallError) -> dict[str, object]:
    return next((each for each in error.errors or () if isinstance(each, dict)), {})


def _reason(error: GoogleAPICallError) -> str:
    return str(_first(error).get("reason", ""))


def _said(error: GoogleAPICallError) -> str:
    """Without the request's URL, and the job's id and SQL, which the client adds."""
    text = _REQUEST.sub("", str(_first(error).get("message") or error.message)).split("\n\n")[0]
    if not text.strip() or text.lstrip().startswith("<"):  # a proxy's error page
        text = f"HTTP {error.code and int(error.code)}"
    return textwrap.shorten(text[:2000], 400, placeholder="…").rstrip(".") + "."
