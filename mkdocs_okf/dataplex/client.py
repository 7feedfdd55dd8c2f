"""Reads and writes the entries of one entry group, through Google's client."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from google.api_core import exceptions, retry
from google.auth.exceptions import GoogleAuthError
from google.cloud import dataplex_v1 as sdk
from google.protobuf.json_format import ParseError

from mkdocs_okf.databases.google import credentials_for
from mkdocs_okf.dataplex.aspect_types import TEMPLATES, Template
from mkdocs_okf.dataplex.entries import (
    FIELDS,
    FILE,
    GENERIC,
    OVERVIEW,
    SYSTEM,
    Entry,
    EntryRefusedError,
)
from mkdocs_okf.dataplex.push import Action, Step
from mkdocs_okf.errors import UserError

FIRST_PAUSE, MOST_WAIT = 1.0, 180.0
"""Quotas are by the minute."""

_REQUEST_SECONDS = 30
_READERS = 8
_GOOGLES = "dataplex-types.global"
_SCOPES = ("https://www.googleapis.com/auth/cloud-platform",)
_PASSING = (exceptions.TooManyRequests, exceptions.ServerError)


@dataclass(frozen=True, slots=True)
class EntryGroup:
    project: str
    location: str
    id: str

    @property
    def parent(self) -> str:
        return f"projects/{self.project}/locations/{self.location}"

    @property
    def name(self) -> str:
        return f"{self.parent}/entryGroups/{self.id}"


class Catalog:
    """Every method may raise UserError."""

    def __init__(self, group: EntryGroup, endpoint: str | None) -> None:
        self.group = group
        self._service = f"The catalog at {endpoint}" if endpoint else "The catalog"
        self._client = sdk.CatalogServiceClient(
            credentials=credentials_for(endpoint, _SCOPES)[0],
            transport="rest",
            client_options={"api_endpoint": endpoint} if endpoint else None,
        )
        again = retry.Retry(retry.if_exception_type(*_PASSING), FIRST_PAUSE, 30, timeout=MOST_WAIT)
        self._bounds: dict[str, Any] = {"retry": again, "timeout": _REQUEST_SECONDS}

    def entries(self) -> dict[str, Entry] | None:
        """By id. None if there is no such group."""
        request = sdk.ListEntriesRequest(parent=self.group.name, page_size=100)
        with self._explained():
            try:
                names = [each.name for each in self._client.list_entries(request, **self._bounds)]
            except exceptions.NotFound:
                return None
            readers = ThreadPoolExecutor(_READERS)  # a listing has no aspects
            try:
                return {each.id: each for each in readers.map(self._entry, names) if each}
            finally:
                readers.shutdown(cancel_futures=True)

    def template(self, aspect: str) -> Template | None:
        with self._explained(), suppress(exceptions.NotFound):
            name = f"{self.group.parent}/aspectTypes/{aspect}"
            found = self._client.get_aspect_type(name=name, **self._bounds).metadata_template
            return dict(type(found).to_dict(found))
        return None

    def add_aspect_type(self, aspect: str) -> None:
        kind = sdk.AspectType(metadata_template=TEMPLATES[aspect], description="From an OKF bundle")
        with self._explained(), suppress(exceptions.Conflict):
            operation: Any = self._client.create_aspect_type(
                parent=self.group.parent, aspect_type_id=aspect, aspect_type=kind, **self._bounds
            )
            operation.result(MOST_WAIT)

    def add_group(self) -> None:
        group = sdk.EntryGroup(description="An OKF bundle")
        with self._explained(), suppress(exceptions.Conflict):
            operation: Any = self._client.create_entry_group(
                parent=self.group.parent,
                entry_group_id=self.group.id,
                entry_group=group,
                **self._bounds,
            )
            operation.result(MOST_WAIT)

    def apply(self, step: Step) -> None:
        if step.action is Action.CREATE:
            self._create(step.entry)
        elif step.action is Action.UPDATE:
            self._update(step.entry, step.dropped)
        elif step.action is Action.DELETE:
            self._delete(step.entry.id)

    def _create(self, entry: Entry) -> None:
        """A conflict means that an attempt went through, though its answer was lost."""
        with self._explained(entry.id), suppress(exceptions.Conflict):
            self._client.create_entry(
                parent=self.group.name, entry_id=entry.id, entry=self._sent(entry), **self._bounds
            )

    def _update(self, entry: Entry, dropped: tuple[str, ...]) -> None:
        """Aspects that are not ours stay."""
        request = sdk.UpdateEntryRequest(
            entry=self._sent(entry),
            update_mask={"paths": ["entry_source", "aspects"]},
            aspect_keys=list(map(self._key, (GENERIC, OVERVIEW, FIELDS, FILE, *dropped))),
            delete_missing_aspects=True,
        )
        with self._explained(entry.id):
            self._client.update_entry(request, **self._bounds)

    def _delete(self, id_: str) -> None:
        with self._explained(id_), suppress(exceptions.NotFound):
            self._client.delete_entry(name=f"{self.group.name}/entries/{id_}", **self._bounds)

    def _entry(self, name: str) -> Entry | None:
        request = sdk.GetEntryRequest(name=name, view=sdk.EntryView.ALL)
        try:
            found = self._client.get_entry(request, **self._bounds)
        except exceptions.NotFound:
            return None
        # An aspect's key comes back with its project's number in place of its name.
        given: Mapping[str, Any] = sdk.Entry.to_dict(found)["aspects"]
        aspects = {key.rpartition(".")[2]: each.get("data", {}) for key, each in given.items()}
        source = found.entry_source
        id_ = name.partition("/entries/")[2]
        return Entry(
            id_,
            source.display_name,
            source.description,
            source.resource,
            {**source.labels},
            aspects,
        )

    def _sent(self, entry: Entry) -> sdk.Entry:
        kind = entry.aspects.get(FIELDS, {}).get("okf_type", "File")
        aspects = {GENERIC: {"type": kind, "system": SYSTEM}, **entry.aspects}
        return sdk.Entry(
            name=f"{self.group.name}/entries/{entry.id}",
            entry_type="projects/dataplex-types/locations/global/entryTypes/generic",
            entry_source=sdk.EntrySource(
                display_name=entry.title,
                description=entry.description,
                resource=entry.resource,
                system=SYSTEM,
                labels=entry.labels,
            ),
            aspects={self._key(name): sdk.Aspect(data=data) for name, data in aspects.items()},
        )

    def _key(self, aspect: str) -> str:
        own = f"{self.group.project}.{self.group.location}"
        return f"{_GOOGLES if aspect in (GENERIC, OVERVIEW) else own}.{aspect}"

    @contextmanager
    def _explained(self, entry: str | None = None) -> Iterator[None]:
        service, again = self._service, "run this again, and it goes on where it was"
        try:
            yield
        except exceptions.RetryError as error:
            raise UserError(f"{service} stays busy ({_said(error.cause)}); {again}.") from error
        except (exceptions.Unauthorized, exceptions.Forbidden, GoogleAuthError) as error:
            remedy = "sign in with an account that has roles/dataplex.catalogEditor"
            raise UserError(f"{service} refused access ({_said(error)}); {remedy}.") from error
        except exceptions.GoogleAPICallError as error:
            if entry:
                raise EntryRefusedError(
                    f"{entry}: {service} refused it ({_said(error)})."
                ) from error
            remedy = "check the project and the location"
            raise UserError(f"{service} refused the call ({_said(error)}); {remedy}.") from error
        except (OSError, ValueError, ParseError) as error:
            message = (
                f"{service} gives no answer that can be read; check the network, then {again}."
            )
            raise UserError(message) from error


def _said(error: BaseException | None) -> str:
    """Without the request, which the client puts first."""
    text = str(getattr(error, "message", error))
    is_request = text.startswith(("GET ", "POST ", "PATCH ", "DELETE "))
    return " ".join((text.partition(": ")[2] if is_request else text).split())[:300].rstrip(".")
