"""Turns what the user typed into a concept, an actor or a time."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path

from mkdocs_okf.bundle.actors import HUMAN, is_well_formed, respelled
from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.bundle.paths import ancestors, without_suffix
from mkdocs_okf.bundle.timestamps import parse_instant
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.history.git import HistoryError, configured_user
from mkdocs_okf.project.judged import JudgedBundle

_DAYS = re.compile(r"([0-9]{1,5}) ?d(?:ays?)?")


def paths_for(root: Path, name: str) -> tuple[str, str | None]:
    """A name as a path from the root, and as one from the current folder if that is inside."""
    inside = os.path.normpath(name).replace(os.sep, "/").lstrip("/")
    folder, base = os.path.split(os.path.normpath(name))
    file = Path(os.path.normpath(Path(os.path.realpath(folder), base)))
    from_here = "/".join(file.relative_to(root).parts) if file.is_relative_to(root) else None
    return "" if inside == "." else inside, from_here


def with_pages_as_concepts(bundle: Bundle, names: Iterable[str]) -> Bundle:
    """Under `overlay`, a page's first sign-off is its first trust key."""
    paths = {path for name in names for path in paths_for(bundle.root, name) if path is not None}
    named = {bundle.path_of(path) for path in paths}
    promoted = {
        path: replace(page, kind=Kind.CONCEPT)
        for path, page in bundle.documents.items()
        if page.kind is Kind.ORDINARY and (path in named or not paths.isdisjoint(ancestors(path)))
    }
    return replace(bundle, documents={**bundle.documents, **promoted})


def find_concepts(bundle: Bundle, names: Iterable[str]) -> tuple[list[Document], list[UserError]]:
    """Also what is wrong with any of the names. Indexes and logs are passed over."""
    found: dict[str, Document] = {}
    failures = []
    for name in names:
        for each in _pages_named(bundle, name):
            try:
                concept = find_concept(bundle, each)
                found[concept.id] = concept
            except UserError as failure:
                failures.append(failure)
    if not (found or failures):
        raise UsageError("There is no concept to sign off there; name one, or its folder.")
    return list(found.values()), failures


def _pages_named(bundle: Bundle, name: str) -> list[str]:
    inside, from_here = paths_for(bundle.root, name)
    for path in (from_here, inside) if name.startswith(".") else (inside, from_here):
        if path is None:
            continue
        page = bundle.documents.get(path) or (
            None if name.endswith("/") else bundle.documents.get(f"{path}.md")
        )
        if page:
            return [name] if page.is_content else []
        if (bundle.root / path).is_dir() and not path.startswith(".."):
            below = (each for each in bundle.documents.values() if path in ancestors(each.path))
            wanted = (d for d in below if d.kind is Kind.CONCEPT or (d.fault and d.is_content))
            return [f"/{each.path}" for each in wanted if not each.is_deprecated]
    return [name]


def find_concept(bundle: Bundle, name: str) -> Document:
    """By its id, its path from the root, or its path from the current folder."""
    documents, (inside, from_here) = bundle.documents, paths_for(bundle.root, name)
    paths = [path for base in (inside, from_here) if base and (path := bundle.path_of(base))]
    if not paths:
        raise UsageError(
            f"The bundle has no concept '{name}'; {_nearest(bundle, from_here or inside)}"
        )
    document = documents[paths[0]]
    if len(set(paths)) > 1 and from_here in paths and inside in paths:
        raise UsageError(f"'{name}' could be '{inside}' or '{from_here}'; give an id instead.")
    if document.fault:
        fault = document.findings[-1]
        raise UserError(f"{document.path}:{fault.line}: {fault.message}")
    if document.id not in bundle.concepts:
        remedy = "give it a `type`" if document.is_content else "name one of the pages it lists"
        raise UsageError(f"'{document.path}' is not a concept; {remedy}.")
    return document


def _nearest(bundle: Bundle, name: str) -> str:
    typed = without_suffix(name).casefold()
    names: dict[str, list[str]] = {}
    for id_ in bundle.concepts:
        for spelling in {id_.casefold(), id_.rpartition("/")[2].casefold()}:
            names.setdefault(spelling, []).append(id_)
    near = dict.fromkeys(id_ for each in get_close_matches(typed, names) for id_ in names[each])
    if not near:
        return "give a file's path from the bundle's root."
    return f"did you mean {' or '.join(repr(id_) for id_ in list(near)[:3])}?"


def read_actor(text: str, option: str = "--by") -> str:
    actor = respelled(" ".join(text.split()))
    if not (is_well_formed(actor) and actor.isprintable()):
        raise UsageError(
            f"{option} is '{text}', which is no actor; write human:ID, process:ID or "
            "program/version."
        )
    return actor


def git_user(folder: Path) -> str:
    with suppress(HistoryError):
        if user := configured_user(folder):
            return HUMAN + user
    raise UsageError("git has no `user.email` or `user.name`; say who signs with --by human:ID.")


def read_instant(option: str, text: str, forms: str = "YYYY-MM-DD") -> datetime:
    try:
        return parse_instant(text.strip())
    except ValueError as error:
        raise UsageError(f"{option} is '{text}', which {error}; write it as {forms}.") from error


def read_due(name: str, text: str) -> datetime:
    """A date, or a number of days from today."""
    now = datetime.now(UTC)
    if days := _DAYS.fullmatch(text.strip()):
        due = now.replace(hour=0, minute=0, second=0) + timedelta(days=int(days[1]))
    else:
        due = read_instant(name, text, "YYYY-MM-DD, or as days such as 90d")
    if due <= now:
        raise UsageError(f"{name} is '{text}', which has passed; give a later day.")
    return due.replace(microsecond=0)


def find_published(judged: JudgedBundle, name: str) -> Document:
    """As `find_concept` does, but a hidden page is neither found nor suggested."""
    shown = judged.publication.documents
    if judged.bundle.path_of(paths_for(judged.bundle.root, name)[0]) in judged.hidden:
        raise UserError(
            f"'{name}' is not published; see what its frontmatter and the site's config hide."
        )
    return find_concept(replace(judged.bundle, documents=shown), name)
