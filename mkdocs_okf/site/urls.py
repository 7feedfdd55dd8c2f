"""Hands out the site's URLs, so that no two files ever share one. The first to ask keeps it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from mkdocs_okf.bundle.paths import ancestors, joined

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
    def __init__(self, taken: Iterable[str], *, directory_urls: bool) -> None:
        self._directory_urls = directory_urls
        self._files: set[str] = set()
        self._folders: set[str] = set()
        self._repeats: Counter[str] = Counter()
        for file in taken:
            self._take(file)

    def is_free(self, file: str) -> bool:
        return file not in self._files and file not in self._folders

    def page(self, stem: str) -> OutputPath:
        suffix = "/index.html" if self._directory_urls else ".html"
        return self._place(self._first_free(stem, lambda name: name + suffix))

    def index(self, folder: str) -> OutputPath:
        file = self._clear_of_files(joined(folder, "index.html"))
        if not self.is_free(file):
            return self.page(joined(folder, "index"))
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
        while blocked := next((f for f in ancestors(file) if f in self._files), None):
            file = f"{blocked}-2{file[len(blocked) :]}"
        return file

    def _take(self, file: str) -> None:
        self._files.add(file)
        self._folders.update(ancestors(file))

    def _place(self, file: str) -> OutputPath:
        is_folder = self._directory_urls and f"/{file}".endswith("/index.html")
        return OutputPath(file, quote(file.removesuffix("index.html") if is_folder else file))


def slug(name: str) -> str:
    """A tag or type as part of a URL."""
    return re.sub(r"\W+", "-", name.casefold()).strip("-")[:60] or "other"
