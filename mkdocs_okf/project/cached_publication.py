"""Keeps a publication between runs, so that an answer reads only the pages that it gives out."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from mkdocs_okf.bundle.files import Excluded, nothing_excluded, read_bytes, read_limited
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.model import Document, TargetKind
from mkdocs_okf.cache import key_of
from mkdocs_okf.history.git import Repository
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.project.examine import repo_folders, top_of
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.settings import Settings
from mkdocs_okf.project.snapshot import Snapshot
from mkdocs_okf.sources.work_tree import WorkTree
from mkdocs_okf.trust.lapses import Period
from mkdocs_okf.trust.policy import Publication

Value = TypeVar("Value")


class Published(NamedTuple):
    publication: Publication
    summary: str
    """As `JudgedBundle` gives it."""


class _OtherInputs(NamedTuple):
    """What judging a bundle read besides its Markdown."""

    linked_files: list[str]
    source_names: list[str]
    repo_folders: list[str]


@dataclass(frozen=True, slots=True)
class _Entry:
    others: _OtherInputs
    inputs_hash: str
    period: Period
    paths: list[str]
    """Of the published documents. `published` holds only those that differ from their files."""
    published: Published


class PublicationCache:
    """It holds one publication for each bundle and its settings."""

    def __init__(self, listed: Snapshot, settings: Settings) -> None:
        self._listed, self._settings, self._cache = listed, settings, listed.reader.cache
        self._key = key_of("publication", listed.root, settings, Path.cwd())

    def load(self, now: datetime, excluded: Excluded) -> Published | None:
        """None unless every file, git and the clock would give the same again."""
        entry: _Entry | None = self._cache.get(self._key)
        if entry is None or not entry.period.holds(now):
            return None
        texts = self._texts()
        if self._hash_inputs(texts, entry.others) != entry.inputs_hash:
            return None
        stored, reader = entry.published.publication, self._listed.reader

        def parse(path: str) -> Document:
            data = texts[path]
            return (
                reader.parse(path, data)
                if isinstance(data, bytes)
                else reader.unreadable(Report(path), data)
            )

        files = _OnDemand(texts, lambda path: stored.documents.get(path) or parse(path))
        pages = _OnDemand(entry.paths, files.__getitem__)
        resolver = stored.resolver.with_documents(files)
        publication = replace(
            stored,
            now=now,
            documents=pages,
            links=_OnDemand(entry.paths, lambda path: resolver.links(pages[path])),
            resolver=resolver,
            excluded=excluded,
        )
        return Published(publication, entry.published.summary)

    def store(self, judged: JudgedBundle, is_current: Callable[[], bool]) -> Published:
        """`is_current` tells whether the files that were hashed are those that were judged."""
        others, period = _other_inputs(judged), judged.period
        inputs_hash, publication = self._hash_inputs(self._texts(), others), judged.publication
        if is_current() and not judged.watch.git.is_unreadable:
            publication = replace(publication, version=key_of(self._key, inputs_hash, period))
            files = judged.snapshot.documents
            stored = replace(
                publication,
                documents={
                    p: each for p, each in publication.documents.items() if each is not files[p]
                },
                links={},
                resolver=publication.resolver.with_documents({}),
                excluded=nothing_excluded,
            )
            paths, published = list(publication.documents), Published(stored, judged.summary)
            self._cache.put(self._key, _Entry(others, inputs_hash, period, paths, published))
        return Published(publication, judged.summary)

    def _texts(self) -> dict[str, bytes | UnreadableError]:
        texts: dict[str, bytes | UnreadableError] = {}
        for path in self._listed.inventory.markdown:
            try:
                texts[path] = read_limited(self._listed.root / path)
            except UnreadableError as error:
                texts[path] = error
        return texts

    def _hash_inputs(self, texts: Mapping[str, object], others: _OtherInputs) -> str:
        listed, settings = self._listed, self._settings
        bundle = listed.bundle({})
        git = PastOnDemand(bundle, is_on=settings.history)
        tree = WorkTree(bundle, top_of(bundle.root, settings, others.repo_folders), git)
        sources = [tree.names_in(name) for name in others.source_names]
        files = sorted({file for names in sources for file in names.values()})
        return key_of(
            (listed.inventory, sorted(listed.host.paths), bundle.findings, bundle.moves),
            bundle.reviewers,
            *(key_of(read_bytes(file)) for file in listed.other_files),
            (tree.top, sources, _state_of_git(git, listed), git.why_not),
            *texts.values(),
            *(key_of(bundle.tree.data(path)) for path in others.linked_files),
            *(key_of(read_bytes(tree.top / file)) for file in files),
        )


def _other_inputs(judged: JudgedBundle) -> _OtherInputs:
    bundle, versions = judged.bundle, [judged, *filter(None, [judged.with_edits])]
    linked = {
        each.bundle.tree.resolve(path, reference).path
        for each in versions
        for path, links in each.bundle.links.items()
        for reference, target in links
        if target.kind is TargetKind.ASSET or target.kind is TargetKind.HOST
    }
    return _OtherInputs(sorted(linked), sorted(judged.watch.file_names), repo_folders(bundle))


def _state_of_git(git: PastOnDemand, listed: Snapshot) -> list[object]:
    with git.noting_errors():
        if git.repository:
            folders = (listed.root / each for each in listed.inventory.folders if each)
            inner = (Repository(each, "") for each in folders if (each / ".git").exists())
            return [each.state() for each in (git.repository, *inner)]
    return []


class _OnDemand(Mapping[str, Value]):
    """Makes each value when it is first asked for."""

    def __init__(self, keys: Collection[str], make: Callable[[str], Value]) -> None:
        self._keys, self._make = dict.fromkeys(keys), cache(make)

    def __getitem__(self, key: str) -> Value:
        if key not in self._keys:
            raise KeyError(key)
        return self._make(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
