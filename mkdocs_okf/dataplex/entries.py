"""An entry of the catalog, and how it carries a file of the bundle. SPEC.md defines that."""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.bundle.paths import is_markdown, without_suffix
from mkdocs_okf.errors import UserError

OVERVIEW, GENERIC, FIELDS, FILE = "overview", "generic", "okf-fields", "okf-file"
"""The ids of the aspect types that we write."""
GOOGLES_FIELDS = "okf"
"""The type that Google's connector makes. Format 1 put the fields under this name too."""
FORMATS = ("1", "2")
FORMAT = FORMATS[-1]
SYSTEM = "okf"
MOST_BYTES = 100_000
"""Of text in one aspect, which may hold 120 KB in all."""

_HASH_LABEL = "okf-hash"
_PARTS = "_okf/parts/"


class EntryRefusedError(UserError):
    """Other entries may yet be taken."""


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    title: str = ""
    description: str = ""
    resource: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    aspects: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        return _HASH_LABEL in self.labels

    @property
    def is_edited(self) -> bool:
        """Since we wrote it. People may add labels and other aspects, which we leave alone."""
        return self.labels.get(_HASH_LABEL) != self.hash

    @property
    def is_part(self) -> bool:
        return self.id.startswith(_PARTS)

    @property
    def parts(self) -> Sequence[str]:
        return list(map(str, self.aspects.get(FILE, {}).get("parts", ())))

    @property
    def path(self) -> str:
        """Of its file in the bundle."""
        return str(self.aspects.get(FILE, {}).get("path") or f"{self.id}.md")

    @property
    def fields_aspect(self) -> str:
        """The id of the aspect that has its frontmatter."""
        is_current = self.aspects.get(FILE, {}).get("format") == FORMAT
        return FIELDS if is_current or FIELDS in self.aspects else GOOGLES_FIELDS

    @property
    def overview_hash(self) -> str:
        return _hash(str(self.aspects.get(OVERVIEW, {}).get("content", "")).encode())

    @property
    def hash(self) -> str:
        own = [self.aspects.get(name, {}) for name in (self.fields_aspect, FILE)]
        content = [self.title, self.description, self.resource, self.overview_hash, *own]
        return _hash(json.dumps(content, sort_keys=True).encode())

    def as_ours(self) -> "Entry":
        return replace(self, labels={**self.labels, _HASH_LABEL: self.hash})


def entry_id(path: str) -> str:
    """A page's path without `.md`. A hash stands for what an address would have to escape."""
    name = without_suffix(path) if is_markdown(path) else f"_okf/files/{path}"
    plain = re.sub(r"[^\w./-]+", "-", name, flags=re.A)
    return name if plain == name else f"{plain}-{_hash(name.encode())[:8]}"


def carrying(entry: Entry, path: str, data: bytes) -> list[Entry]:
    """The entry with the file in it, after any further entries that a large file needs."""
    text = base64.b64encode(zlib.compress(data)).decode()
    first, *rest = (text[at : at + MOST_BYTES] for at in range(0, len(text), MOST_BYTES))
    parts = [
        Entry(_PARTS + _hash(each.encode()), aspects={FILE: {"format": FORMAT, "data": each}})
        for each in rest
    ]
    file: dict[str, Any] = {"format": FORMAT, "path": path, "data": first}
    file["overview"] = entry.overview_hash
    file |= {"parts": [part.id for part in parts]} if parts else {}
    whole = replace(entry, aspects={**entry.aspects, FILE: file})
    return [each.as_ours() for each in (*parts, whole)]


def file_in(entry: Entry, entries: Mapping[str, Entry]) -> bytes:
    """As it was pushed."""
    if entry.aspects[FILE].get("format") not in FORMATS:
        raise UserError(f"{entry.id}: It was written by a later release; upgrade mkdocs-okf.")
    try:
        pieces = (entry, *(entries[id_] for id_ in entry.parts))
        packed = base64.b64decode("".join(each.aspects[FILE]["data"] for each in pieces))
        data = (unpacker := zlib.decompressobj()).decompress(packed, MAX_FILE_BYTES)
        if unpacker.eof:
            return data
    except (KeyError, TypeError, ValueError, zlib.error):
        pass
    raise UserError(f"{entry.id}: Its copy of the file is damaged; push it again with --force.")


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
