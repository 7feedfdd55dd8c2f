"""Signs in to Google, for any of its clients. Importing this module needs no Google package."""

from collections.abc import Sequence
from typing import Any

from mkdocs_okf.databases.errors import UnreachableError


def credentials_for(endpoint: str | None, scopes: Sequence[str]) -> tuple[Any, str | None]:
    """With their own project. An endpoint is not Google's, so it gets none."""
    import google.auth
    from google.auth.credentials import AnonymousCredentials

    if endpoint is not None:
        return AnonymousCredentials(), None  # type: ignore[no-untyped-call]
    try:
        return google.auth.default(scopes=scopes)
    except google.auth.exceptions.GoogleAuthError as error:
        raise UnreachableError(
            "No usable Google credentials were found; run `gcloud auth application-default "
            "login`, or set GOOGLE_APPLICATION_CREDENTIALS to a key file."
        ) from error
