"""Reads the files that pages name as sources. Beside the bundle, none that git ignores."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import read_bytes, text_of
from mkdocs_okf.bundle.frontmatter.placement import find_parts
from mkdocs_okf.bundle.paths import from_root, is_markdown, joined, nfc
from mkdocs_okf.bundle.tree import file_hash
from mkdocs_okf.history.on_demand import PastOnDemand

_BOOKKEEPING = re.compile(r"(?:.*/)?(?:index|log)\.md|\.gitattributes|\.okf-.*")


class WorkTree:
    """Names start at `top`, the top of the repository. Paths start at the bundle's root."""

    def __init__(self, bundle: Bundle, top: Path, git: PastOnDemand) -> None:
        self.top, self._bundle, self._git = top, bundle, git
        self._folder = "/".join(bundle.root.relative_to(top).parts)
        self.names_in, self.hashes = cache(self._names_in), cache(self._hashes)
        self.lines = cache(lambda name: lines_of(self.read(name)))
        self._real_folder = cache(os.path.realpath)

    def name_of(self, path: str) -> str:
        return from_root(self._folder, path)

    def path_of(self, name: str) -> str:
        if not self.is_beside(name):
            return name.removeprefix(self._folder).lstrip("/")
        return "../" * (self._folder.count("/") + 1) + name

    def is_beside(self, name: str) -> bool:
        """Rather than in the bundle."""
        return bool(self._folder) and not f"{name}/".startswith(f"{self._folder}/")

    def read(self, name: str) -> bytes | None:
        return read_bytes(self.top / file) if (file := self.names_in(name).get("")) else None

    def hash(self, name: str, data: bytes) -> str:
        """Empty for what the bundle's own bookkeeping changes, so that a sign-off is no change."""
        if not self.is_beside(name):
            if _BOOKKEEPING.fullmatch(self.path_of(name)):
                return ""
            if is_markdown(name):
                data = find_parts(text_of(data) or "").body.encode()
        return file_hash(data, is_text=b"\0" not in data)

    def _hashes(self, name: str) -> dict[str, str]:
        """Those of a folder's files, by their paths from it. A file's own path is the empty one."""
        files = self.names_in(name).items()
        read = ((path, file, read_bytes(self.top / file)) for path, file in files)
        hashes = {path: self.hash(file, data) for path, file, data in read if data is not None}
        return {path: each for path, each in hashes.items() if each}

    def _names_in(self, name: str) -> Mapping[str, str]:
        """By the paths that `hashes` has, the files as the disk spells them."""
        if self.path_of(name) in self._bundle.assets:
            return {"": name}
        files = self._found_in(name) if self._listed is None else self._listed_in(name)
        return {nfc(f)[len(name) :].lstrip("/"): f for f in files if self._is_plain_file(f)}

    def _is_plain_file(self, name: str) -> bool:
        """A link may lead to a file that git ignores, or out of the repository."""
        file = os.path.join(self.top, name)
        folder = os.path.dirname(file)
        is_plain = os.path.isfile(file) and not os.path.islink(file)
        return is_plain and self._real_folder(folder) == os.path.normpath(folder)

    @cached_property
    def _listed(self) -> tuple[Sequence[str], Mapping[str, str]] | None:
        """The names in order, and each as git spells it. None without git."""
        with self._git.noting_errors():
            if self._git.repository and self._git.repository.top == self.top:
                spellings = {nfc(name): name for name in self._git.repository.listed()}
                return sorted(spellings), spellings
        return None

    def _listed_in(self, name: str) -> list[str]:
        assert self._listed
        names, spellings = self._listed
        if name in spellings:
            return [spellings[name]]
        folder = f"{name}/" if name else ""
        after = (names[n] for n in range(bisect_left(names, folder), len(names)))
        return [spellings[each] for each in takewhile(lambda each: each.startswith(folder), after)]

    def _found_in(self, name: str) -> Iterator[str]:
        file = os.path.join(self.top, name)
        if not os.path.isdir(file):
            yield from [] if self._ignored.match_file(name) else [name]
        elif not (os.path.islink(file) or self._ignored.match_file(f"{name}/")):
            with suppress(OSError):
                for entry in os.listdir(file):
                    yield from self._found_in(joined(name, entry))

    @cached_property
    def _ignored(self) -> GitIgnoreSpec:
        """Without git, the top `.gitignore` decides. Without that, no dotfile is read."""
        patterns = text_of(read_bytes(self.top / ".gitignore") or b".*") or ""
        return GitIgnoreSpec.from_lines([*patterns.split("\n"), ".git"])


def lines_of(data: bytes | None) -> list[str]:
    text = text_of(data) if data else None
    return text.removesuffix("\n").split("\n") if text else []
