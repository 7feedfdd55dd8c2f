"""Writes the catalog's entries into a bundle. A file that has other content is left alone."""

import json
import re
from collections.abc import Mapping
from typing import Any

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.paths import is_markdown
from mkdocs_okf.dataplex.aspect_types import as_frontmatter
from mkdocs_okf.dataplex.entries import FILE, OVERVIEW, Entry, file_in
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import set_value
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.edit.yaml_text import pair_lines

AUTHOR = "process:knowledge-catalog"

_VERDICT = re.compile(r"\A> \*\*Verdict: .*\n(?:>.*\n)*\n?")


def pull_entry(
    writer: Writer, entry: Entry, entries: Mapping[str, Entry], *, dry_run: bool
) -> bool:
    """Whether that changes anything. Raises UserError."""
    path = entry.path
    if FILE not in entry.aspects:
        return _stage_version(writer, _from_fields(entry), None)
    data = file_in(entry, entries)
    if not is_markdown(path):
        return disk.add_asset(writer.root, path, data, dry_run=dry_run)
    pushed = Draft.of(path, data)
    if entry.is_edited and (edited := _with_edits(pushed, entry)).text != pushed.text:
        return _stage_version(writer, edited, pushed.text)
    if Draft.of(path, disk.read(writer.root, path)).text == pushed.text:
        return False
    writer.stage_copy(path, pushed.text)
    return True


def _stage_version(writer: Writer, version: Draft, replaces: str | None) -> bool:
    """Text that was written in the catalog is a change like any other, so it outdates reviews."""
    draft, new = writer.read(version.path), version.document
    if (draft.document.body, draft.document.title) == (new.body, new.title):
        return False
    if draft.original is not None and draft.text != replaces:
        raise RefusedError(draft.path, disk.OTHER_CONTENT)
    whole = draft.spliced(Splice(0, len(draft.text), version.text))
    return writer.stage(whole, Note("Update", "was taken from the catalog."), author=AUTHOR)


def _with_edits(pushed: Draft, entry: Entry) -> Draft:
    draft, page = pushed, pushed.document
    if entry.aspects[FILE].get("overview") != entry.overview_hash:
        draft = draft.spliced(Splice(draft.body_start, len(draft.text), _body(entry)))
    if page.head and entry.description != (page.description or "")[:2000]:
        draft = set_value(draft, ["description"], entry.description)
    if page.meta.type and entry.title != page.title[:500]:
        draft = set_value(draft, ["title"], entry.title)
    return draft


def _from_fields(entry: Entry) -> Draft:
    """Of an entry that another program wrote."""
    fields = as_frontmatter(entry.aspects.get(entry.fields_aspect, {}))
    own = {"title": entry.title, "description": entry.description, "resource": entry.resource}
    tags = [key for key, value in entry.labels.items() if value == "true"]
    fields = {"type": "", **own, "tags": tags, **fields} if fields else {}
    head = "".join(pair_lines(str(key), _value(each), 0) for key, each in fields.items() if each)
    frontmatter = f"---\n{head}---\n" if head else ""
    return Draft.of(entry.path, (frontmatter + _body(entry)).encode())


def _body(entry: Entry) -> str:
    text = _VERDICT.sub("", str(entry.aspects.get(OVERVIEW, {}).get("content", "")))
    return text.rstrip("\n") + "\n"


def _value(data: Any) -> Value:
    if isinstance(data, dict):
        return {str(key): _value(each) for key, each in data.items()}
    if isinstance(data, list):
        return tuple(map(_value, data))
    return data if isinstance(data, str) else json.dumps(data).removesuffix(".0")
