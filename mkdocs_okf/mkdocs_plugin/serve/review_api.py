"""The requests by which the browser signs off, under `okf serve --review`."""

import difflib
import json
import os
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, Protocol

from mkdocs_okf.bundle.actors import HUMAN, is_well_formed, respelled
from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.markup import one_line
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.modes import Reviewer
from mkdocs_okf.mkdocs_plugin.serve.review_session import ConceptFile, ReviewSession
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.warnings import WARNINGS

Answer = dict[str, object]

_PATH = "_okf/api/"
_MOST_BYTES = 2_000_000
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
                return HTTPStatus.OK, {"ok": True, **self._act(action, _request(environ))}
            except BadRequestError as error:
                return HTTPStatus.BAD_REQUEST, _refusal(str(error))
            except ChangedError as error:
                self._site.rebuild()
                return HTTPStatus.OK, _refusal(str(error)) | {"outdated": True}
            except (RefusedError, BundleError, OSError) as error:
                return HTTPStatus.OK, _refusal(str(error))

    def _act(self, action: str, request: Mapping[str, Any]) -> Answer:
        url, session = _text(request, "url"), self._session
        match action:
            case "changed-files":
                return {"files": [os.path.relpath(each) for each in session.changed_files]}
            case "commit":
                session.commit()
                return {}
            case "state":
                return {"by": session.by, "can_undo": session.can_undo(self._file_at(url))}
            case "source":
                draft = session.source(self._file_at(url))
                version = disk.fingerprint(draft.original)
                return {"text": draft.text, "body_start": draft.body_start, "version": version}
            case "restore-preview":
                draft, signed = session.signed_version(self._file_at(url))
                old, new = (each.text.split("\n") for each in (draft, signed.draft))
                lines = list(difflib.unified_diff(old, new, lineterm="", n=1))[3:]
                return {
                    "lines": ["…" if line.startswith("@@") else line for line in lines],
                    "files": list(signed.files),
                    "version": disk.fingerprint(draft.original),
                }
        file = self._file_at(url)
        changed = self._change(action, file, request)
        self._site.rebuild()
        view = self._site.build.views.get(url)
        warnings = view.entry.standing.warnings if view else []
        if (
            action == "sign-off"
            and changed
            and "outdated" in warnings
            and session.by.startswith(HUMAN)
        ):
            session.undo(file)  # only this build could tell that an overlay's page had changed
            raise ChangedError(f"{file.id}.md", "It has changed since you read it; read it again.")
        queuing = [name for name in warnings if WARNINGS[name].queues_as]
        return {"by": session.by, "changed": changed, "warnings": queuing}

    def _change(self, action: str, file: ConceptFile, request: Mapping[str, Any]) -> bool:
        session, text = self._session, partial(_text, request)
        match action:
            case "sign-off":
                served, is_stable = self._site.build.rendered_bodies, request.get("stable") is True
                return session.sign_off(
                    file, text("digest"), _days(request), served, makes_stable=is_stable
                )
            case "dispute":
                return session.dispute(file, text("reason"), text("quote"))
            case "edit":
                return session.edit(file, text("version"), text("text"))
            case "restore":
                return session.restore(file, text("version"))
            case "retire":
                return session.retire(file, text("successor"), text("reason"))
            case "owner":
                return session.set_owner(file, _owners(text("owner")))
            case "undo":
                return session.undo(file)
        raise BadRequestError(f"There is no action {action!r}.")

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
        raise BadRequestError("Send a JSON object of at most 2 MB.")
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


def _owners(typed: str) -> tuple[str, ...]:
    """With commas between them. A bare name is a person's."""
    names = (respelled(re.sub(r": ", ":", one_line(each), count=1)) for each in typed.split(","))
    return tuple(dict.fromkeys(n if is_well_formed(n) else HUMAN + n for n in names if n))
