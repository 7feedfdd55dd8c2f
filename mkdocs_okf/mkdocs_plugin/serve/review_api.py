"""The requests by which the browser signs off, under `okf serve --review`."""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from http import HTTPStatus
from pathlib import Path
from typing import Any, Protocol

from mkdocs_okf.bundle.actors import HUMAN, is_well_formed, respelled
from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.markup import one_line
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.modes import Reviewer
from mkdocs_okf.mkdocs_plugin.serve.review_session import ConceptFile, ReviewSession
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.verdicts import Freshness

Answer = dict[str, object]

_PATH = "_okf/api/"
_MOST_BYTES = 16_000
_MOST_DAYS = 36_500
_WRONG_TOKEN = "The token is missing or wrong. Open the address that the terminal printed."


class Site(Protocol):
    """What the requests need of the server."""

    @property
    def lock(self) -> AbstractContextManager[Any]: ...
    @property
    def build(self) -> Build: ...
    def project_at(self, root: Path) -> Project: ...
    def rebuild(self) -> None: ...
    def respond(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]: ...


class BadRequestError(Exception):
    """Our own script never sends such a request."""


class ReviewApi:
    """A WSGI application in front of the site.

    Another site can't send the token, since it is no cookie. Nor can a bundle's text, which can
    hold no script or form.
    """

    def __init__(self, reviewer: Reviewer, site: Site, mount_path: str) -> None:
        self._reviewer, self._site, self._prefix = reviewer, site, mount_path + _PATH
        self._session = ReviewSession(reviewer.by, reviewer.key, site.project_at)

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        def start_unframed(status: str, headers: list[tuple[str, str]]) -> object:
            return start(
                status, [*headers, ("X-Frame-Options", "DENY"), ("Cache-Control", "no-store")]
            )

        host = environ.get("HTTP_HOST", "")
        if host not in self._reviewer.hosts:  # as when another site's name is pointed at us
            status, answer = HTTPStatus.FORBIDDEN, _refusal("This server has another name.")
        elif not environ["PATH_INFO"].startswith(self._prefix):
            return self._site.respond(environ, start_unframed)
        elif environ["REQUEST_METHOD"] != "POST":
            status, answer = HTTPStatus.METHOD_NOT_ALLOWED, _refusal("Send a POST.")
        elif environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            status, answer = HTTPStatus.FORBIDDEN, _refusal("This came from another site.")
        elif not self._has_token(environ):
            status, answer = HTTPStatus.FORBIDDEN, _refusal(_WRONG_TOKEN)
        else:
            status, answer = self._answer(environ)
        start_unframed(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
        return [json.dumps(answer).encode()]

    def _has_token(self, environ: Mapping[str, Any]) -> bool:
        given = environ.get("HTTP_X_OKF_TOKEN", "").encode(errors="replace")
        return secrets.compare_digest(given, self._reviewer.token.encode())

    def _answer(self, environ: Mapping[str, Any]) -> tuple[HTTPStatus, Answer]:
        """A refusal is an answer like any other, which the page shows."""
        action = environ["PATH_INFO"].removeprefix(self._prefix)
        with self._site.lock:
            try:
                return HTTPStatus.OK, self._act(action, _request(environ))
            except BadRequestError as error:
                return HTTPStatus.BAD_REQUEST, _refusal(str(error))
            except ChangedError as error:
                self._site.rebuild()
                return HTTPStatus.OK, _refusal(str(error)) | {"outdated": True}
            except (RefusedError, BundleError, OSError) as error:
                return HTTPStatus.OK, _refusal(str(error))

    def _act(self, action: str, request: Mapping[str, Any]) -> Answer:
        url, session = _text(request, "url"), self._session
        file = self._file_at(url)
        match action:
            case "state":
                return {"ok": True, "by": session.by, "can_undo": session.can_undo(file)}
            case "sign-off":
                digest, served = _text(request, "digest"), self._site.build.rendered_bodies
                changed = session.sign_off(file, digest, _days(request), served)
            case "retire":
                changed = session.retire(
                    file, _text(request, "successor"), _text(request, "reason")
                )
            case "owner":
                changed = session.set_owner(file, _owner(_text(request, "owner")))
            case "undo":
                changed = session.undo(file)
            case _:
                raise BadRequestError(f"There is no action {action!r}.")
        self._site.rebuild()
        view = self._site.build.views.get(url)
        is_outdated = view and "outdated" in view.entry.standing.warnings
        if action == "sign-off" and changed and is_outdated:
            session.undo(file)  # only this build could tell that an overlay's page had changed
            raise ChangedError(f"{file.id}.md", "It has changed since you read it; read it again.")
        is_stale = view and view.entry.standing.freshness in (
            Freshness.STALE,
            Freshness.UNREADABLE,
        )
        return {
            "ok": True,
            "by": session.by,
            "changed": changed,
            "stale": bool(is_stale and action == "sign-off"),
        }

    def _file_at(self, url: str) -> ConceptFile:
        view = self._site.build.views.get(url)
        if not (view and view.bundle and view.document):
            raise ChangedError(url, "It has been moved or deleted.")
        return ConceptFile(view.bundle.mount.root, view.document.id)


def _refusal(message: str) -> Answer:
    return {"ok": False, "message": message}


def _request(environ: Mapping[str, Any]) -> Mapping[str, Any]:
    try:
        size = int(environ.get("CONTENT_LENGTH") or 0)
        request = json.loads(environ["wsgi.input"].read(size)) if 0 < size <= _MOST_BYTES else None
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise BadRequestError("Send a short JSON object.")
    return request


def _text(request: Mapping[str, Any], key: str) -> str:
    value = request.get(key, "")
    if not isinstance(value, str):
        raise BadRequestError(f"`{key}` must be text.")
    return value


def _days(request: Mapping[str, Any]) -> int | None:
    days = request.get("days")
    if days is not None and not (type(days) is int and 0 < days <= _MOST_DAYS):
        raise BadRequestError("`days` must be a number of days.")
    return days


def _owner(typed: str) -> str:
    """A bare name is a person's."""
    name = respelled(one_line(typed))
    return name if not name or is_well_formed(name) else HUMAN + name
