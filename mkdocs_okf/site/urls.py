"""Hands out the site's URLs, so that no two files ever share one. The first to ask keeps it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from mkdocs_okf.bundle.paths import ancestors, folded, is_reserved_on_windows, joined

_MAX_NAME_BYTES = 240


@dataclass(frozen=True, slots=True)
class OutputPath:
    file: str
    """The path under site_dir."""
    url: str
    """From the site's root, percent-encoded. The home page's is empty with directory URLs."""

    @property
    def root(self) -> str:
        """What leads from here to the site's root."""
        return "../" * self.file.count("/") or "./"


class UrlSpace:
    """Paths are compared folded, so that a site is the same on every system."""

    def __init__(
        self, taken: Iterable[str], folders: Iterable[str], *, directory_urls: bool
    ) -> None:
        """`folders` are those that pages will be put in, which keep their spelling."""
        self._directory_urls = directory_urls
        self._files: set[str] = set()
        self._folders: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._spellings: defaultdict[str, set[str]] = defaultdict(set)
        for folder in folders:
            self._spellings[folded(folder)].add(folder)
        for file in taken:
            self._take(file)

    def is_free(self, file: str) -> bool:
        key = folded(file)
        return key not in self._files and key not in self._folders

    def page(self, stem: str) -> OutputPath:
        if not self._directory_urls:
            return self._place(self._first_free(stem, lambda name: f"{name}.html"))
        if stem not in self._spellings.get(folded(stem), [stem]):
            stem += "-2"  # or `Tables.md` would make the folder that `tables/` goes in
        return self._place(self._first_free(stem, lambda name: f"{name}/index.html"))

    def index(self, folder: str) -> OutputPath:
        file = self._clear_of_files(joined(folder, "index.html"))
        if not self.is_free(file):
            return self.page(joined(folder, "index"))
        self._take(file)
        return self._place(file)

    def if_free(self, stem: str, is_folder: bool) -> OutputPath | None:
        """The place that a page or a folder's listing would have, and no other."""
        file = f"{stem}/index.html" if is_folder or self._directory_urls else f"{stem}.html"
        is_too_long = any(len(name.encode()) > _MAX_NAME_BYTES for name in file.split("/"))
        if is_too_long or not self.is_free(file) or self._clear_of_files(file) != file:
            return None
        self._take(file)
        return self._place(file)

    def file(self, path: str) -> OutputPath:
        stem, suffix = re.fullmatch(r"(.+?)(\.\w{1,9})?", path, re.S).groups("")  # type: ignore[union-attr]
        file = self._first_free(stem, lambda name: name + suffix)
        return OutputPath(file, quote(file))

    def _first_free(self, stem: str, to_file: Callable[[str], str]) -> str:
        folder, _, name = stem.rpartition("/")
        stem = joined(folder, name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore"))
        file = self._clear_of_files(to_file(stem))
        while not self.is_free(file):
            self._repeats[stem] += 1
            file = self._clear_of_files(to_file(f"{stem}-{self._repeats[stem] + 1}"))
        self._take(file)
        return file

    def _clear_of_files(self, file: str) -> str:
        """A folder can't share its name with a file, as that of `okf.json.md` would."""
        while blocked := next((f for f in ancestors(file) if folded(f) in self._files), None):
            file = f"{blocked}-2{file[len(blocked) :]}"
        return file

    def _take(self, file: str) -> None:
        key = folded(file)
        self._files.add(key)
        self._folders.update(ancestors(key))

    def _place(self, file: str) -> OutputPath:
        is_folder = self._directory_urls and f"/{file}".endswith("/index.html")
        return OutputPath(file, quote(file.removesuffix("index.html") if is_folder else file))


def slug(name: str) -> str:
    """A tag or type as part of a URL."""
    words = re.sub(r"\W+", "-", name.casefold()).strip("-")[:60] or "other"
    return f"{words}_" if is_reserved_on_windows(words) else words
