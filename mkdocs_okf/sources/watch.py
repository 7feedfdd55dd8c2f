"""Finds what each concept rests on, and where that is now."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.content import hash_of
from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.digest import V3
from mkdocs_okf.bundle.model import Document, Reference, Verification
from mkdocs_okf.bundle.paths import parent
from mkdocs_okf.history.file_log import FileLog
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.sources.marks import Marks, range_marks
from mkdocs_okf.sources.naming import Named, forge_url, linked_by, named_by
from mkdocs_okf.sources.old_sources import OldSources
from mkdocs_okf.sources.reliance import direct_reliance
from mkdocs_okf.sources.work_tree import WorkTree

OldOnDemand = Callable[[], OldSources | None]
"""Starts git when it is first called. It gives None if there is no history."""


class SourceWatch:
    """It reads a file only when it has to, and runs git only when no mark can tell."""

    def __init__(self, bundle: Bundle, git: PastOnDemand, top: Path, repo_url: str) -> None:
        """`top` is that of the repository, whose address on a forge is `repo_url`."""
        self.bundle, self.git, self._repo_url = bundle, git, repo_url
        self.files, self._log = WorkTree(bundle, top, git), cache(self._read_log)
        relied_on, name_of = direct_reliance(bundle), self.files.name_of
        self._named = {
            each.path: list(named_by(bundle, each, relied_on[each.path], name_of, repo_url))
            for each in bundle.concepts.values()
        }
        self.dependencies: dict[str, Sequence[Dependency]] = {}
        self.file_sources: dict[str, Mapping[Reference, Dependency]] = {}
        self.marks = Marks(bundle, self.files, self.dependencies)
        with self.reading() as old:
            for path, named in self._named.items():
                every = [self._dependency(path, each) for each in named]
                distinct = list(dict.fromkeys(every))
                located = dict(zip(distinct, self._located(path, distinct, old), strict=True))
                self.dependencies[path] = list(located.values())
                self.file_sources[path] = {
                    each.reference: located[each] for each in every if each.file is not None
                }
        self._linked_names = set[str]()
        for page in bundle.documents.values() if repo_url and not bundle.is_overlay else ():
            if linked := dict(self._linked_files(page)):
                self.file_sources[page.path] = {**self.file_sources.get(page.path, {}), **linked}

    def _linked_files(self, page: Document) -> Iterator[tuple[Reference, Dependency]]:
        """The files beside the bundle that its body links to. It does not rest on them."""
        for named in linked_by(self.bundle, page, self.files.name_of):
            self._linked_names.update(named.files)
            beside = filter(self.files.is_beside, named.files)
            if name := next(filter(self.files.names_in, beside), None):
                path = self.files.path_of(name)
                file = Dependency(
                    path, page.path, named.reference, name, named.lines, has_files=True
                )
                yield named.reference, self._with_url(file)

    @contextmanager
    def old_sources(self) -> Iterator[OldSources]:
        """Raises HistoryError."""
        past = self.git.require()
        with past.reading() as files:
            yield OldSources(past, files, self.bundle, self.files, self._log)

    @contextmanager
    def reading(self) -> Iterator[OldOnDemand]:
        with ExitStack() as stack:
            start = cache(lambda: stack.enter_context(self.old_sources()))
            yield lambda: start() if self.git.past else None

    @cached_property
    def watched_files(self) -> set[Path]:
        """The sources that are no part of the bundle, with the folders that hold their files."""
        sources = (each for some in self.dependencies.values() for each in some)
        names = {each.file for each in sources if each.file is not None}
        files = {file for name in names for file in self.files.names_in(name).values()}
        beside = (n for n in (*names, *map(parent, files - names)) if self.files.is_beside(n))
        own = {*self.bundle.assets, *self.bundle.documents}
        others = (file for file in files if self.files.path_of(file) not in own)
        return {self.files.top / name for name in (*beside, *others)}

    @property
    def file_names(self) -> set[str]:
        """All under which a source was looked for, or found."""
        named = {name for some in self._named.values() for each in some for name in each.files}
        found = (each.file for some in self.dependencies.values() for each in some)
        return named | self._linked_names | {name for name in found if name is not None}

    def state(self, path: str, digest: str) -> str:
        """What `--if-digest` takes: a page's digest, joined with the marks of all under it."""
        marks = self.marks.sources(path)
        return V3 + hash_of([digest, marks, self.marks.upstream(path)]) if marks else digest

    def _dependency(self, origin: str, named: Named) -> Dependency:
        found = self._find(named)
        if found is None and named.page:
            return Dependency(named.page, origin, named.reference)
        name, now = found or (named.files[0], named.files[0])
        path, files = self.files.path_of(name), self.files.names_in(now)
        if path in self.bundle.documents:
            return Dependency(path, origin, named.reference)
        lines = named.lines if "" in files or not files else None
        return Dependency(path, origin, named.reference, now, lines, lines, has_files=bool(files))

    def _find(self, named: Named) -> tuple[str, str] | None:
        """The name that was meant, and the one that its file has now, or had last."""
        names = [name for name in named.files if self.files.path_of(name) != named.page]
        if (name := next(filter(self.files.names_in, names), None)) is not None:
            return name, name
        with self.git.noting_errors():
            for name in names if names and self.git.past else ():
                later = self._log().later_names(name)
                if later or self._log().commits(name):
                    return name, next(filter(self.files.names_in, later), name)
        return None

    def _located(
        self, path: str, sources: Sequence[Dependency], old: OldOnDemand
    ) -> Iterator[Dependency]:
        """With each range where its lines are now, and each file with its address."""
        concept = self.bundle.documents[path]
        check = next((each for each in reversed(concept.meta.verified) if each.sources), None)
        stored = iter(range_marks(check.sources or "") if check else ())
        for each in sources:
            found = self._with_lines(each, check, next(stored, ""), old) if each.lines else each
            yield self._with_url(found)

    def _with_lines(
        self, source: Dependency, check: Verification | None, mark: str, old: OldOnDemand
    ) -> Dependency:
        text = self.files.lines(source.file or "")
        if lines := self.marks.find_lines(source, mark, text):
            return replace(source, lines=lines)
        with self.git.noting_errors():
            if git := old():
                commit = mark and git.commit_of(self.bundle.documents[source.origin], check)
                if commit and (
                    then := self.marks.find_lines(source, mark, git.text_at(source, commit))
                ):
                    source = replace(source, seen=(commit, then))
                return replace(source, lines=git.lines_in(source, text))
        return source

    def _with_url(self, source: Dependency) -> Dependency:
        if not (source.has_files and self._repo_url):
            return source
        is_folder = "" not in self.files.names_in(source.file or "")
        return replace(source, url=forge_url(self._repo_url, source, is_folder=is_folder))

    def _read_log(self) -> FileLog:
        past = self.git.require()
        names = {name for some in self._named.values() for each in some for name in each.files}
        return FileLog(past.repository, past.head, names)
