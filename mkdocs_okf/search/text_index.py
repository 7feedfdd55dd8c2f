"""An index in memory, for searching with no browser. It stands where Pagefind does in a site."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mkdocs_okf.search.matching import Places
from mkdocs_okf.search.vocabulary import plain_words
from mkdocs_okf.search.words import Layout, PageWords

_SCHEMA = """
CREATE VIRTUAL TABLE pages USING fts5(words, columnsize = 0, tokenize = ascii);
CREATE VIRTUAL TABLE places USING fts5vocab(pages, instance);
"""
_PLACES = "SELECT doc, json_group_array(offset) FROM places WHERE term BETWEEN ? AND ? GROUP BY doc"


class IndexedPage(NamedTuple):
    id: str
    version: str
    layout: Layout


class TextIndex:
    """It can be pickled."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self.pages: dict[int, IndexedPage] = {}
        """By row."""
        self.counts = Counter[str]()
        """The number of pages that hold each word."""

    def __getstate__(self) -> tuple[Any, ...]:
        return self._database.serialize(), self.pages, self.counts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, self.pages, self.counts = state
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.deserialize(data)

    def update(self, versions: Mapping[str, str], words_of: Callable[[str], PageWords]) -> int:
        """To hold these pages, by id, and no others. Says how many it had to index or drop."""
        old = [row for row, page in self.pages.items() if versions.get(page.id) != page.version]
        for row in old:
            self._drop(row)
        kept = {page.id for page in self.pages.values()}
        for id_ in (id_ for id_ in versions if id_ not in kept):
            self._add(id_, versions[id_], words_of(id_))
        self._database.commit()
        return len(old) + len(versions) - len(kept)

    def look_up(self, word: str, *, is_start: bool = False) -> Places:
        rows = self._database.execute(_PLACES, [word, f"{word}\U0010ffff" if is_start else word])
        return {self.pages[row].id: sorted(json.loads(places)) for row, places in rows}

    def _add(self, id_: str, version: str, page: PageWords) -> None:
        added = self._database.execute("INSERT INTO pages VALUES (?)", [page.words])
        self.pages[added.lastrowid or 0] = IndexedPage(id_, version, page.layout)
        self.counts.update(plain_words(page.words))

    def _drop(self, row: int) -> None:
        for (words,) in self._database.execute("SELECT words FROM pages WHERE rowid = ?", [row]):
            self.counts.subtract(plain_words(words))
        self._database.execute("DELETE FROM pages WHERE rowid = ?", [row])
        del self.pages[row]
