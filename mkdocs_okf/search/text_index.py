"""An index in memory, for searching with no browser. It stands where Pagefind does in a site."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from mkdocs_okf.search.query import Term
from mkdocs_okf.search.vocabulary import Vocabulary, words_in
from mkdocs_okf.search.words import UNSPACED_RUN, in_pairs

_SCHEMA = """
CREATE VIRTUAL TABLE pages USING fts5(
    title, description, labels, body, tokenize = "porter unicode61 tokenchars '_'"
)
"""
_SCORES = "SELECT rowid, -bm25(pages, 1, 1, 1, 0.1) FROM pages WHERE pages MATCH ?"
_LEAST_START = 3
"""A shorter word is not taken for the start of a longer one, unless it is Chinese."""


class PageText(NamedTuple):
    title: str
    description: str
    labels: str
    body: str


class TextIndex:
    """It can be pickled."""

    def __init__(self) -> None:
        self._database = _in_memory()
        self._database.execute(_SCHEMA)
        self._rows: dict[int, tuple[str, str]] = {}
        """Each page's id and version."""
        self._vocabulary: Vocabulary | None = None
        self._counts: Counter[str] | None = None
        """The number of pages that hold each word. It is not needed until a word is unknown."""

    def __getstate__(self) -> tuple[Any, ...]:
        return self._database.serialize(), self._rows, self._counts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, self._rows, self._counts = state
        self._database, self._vocabulary = _in_memory(), None
        self._database.deserialize(data)

    @property
    def has_vocabulary(self) -> bool:
        return self._counts is not None

    def update(self, versions: Mapping[str, str], text_of: Callable[[str], PageText]) -> int:
        """To hold these pages, by id, and no others. Says how many it had to index or drop."""
        old = [row for row, (id_, version) in self._rows.items() if versions.get(id_) != version]
        for row in old:
            for text in self._database.execute("SELECT * FROM pages WHERE rowid = ?", [row]):
                self._count(text, -1)
            self._database.execute("DELETE FROM pages WHERE rowid = ?", [row])
            del self._rows[row]
        kept = dict(self._rows.values())
        for id_ in (id_ for id_ in versions if id_ not in kept):
            values = [in_pairs(part) for part in text_of(id_)]
            added = self._database.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", values)
            self._rows[added.lastrowid or 0] = id_, versions[id_]
            self._count(values, 1)
        self._database.commit()
        self._vocabulary = None
        return len(old) + len(versions) - len(kept)

    def knows(self, typed: str) -> bool:
        query = "SELECT 1 FROM pages WHERE pages MATCH ? LIMIT 1"
        return bool(self._database.execute(query, [_quoted(typed)]).fetchone())

    def term_for(self, typed: str) -> Term:
        return Term(typed, [typed]) if self.knows(typed) else self.vocabulary().term_for(typed)

    def vocabulary(self) -> Vocabulary:
        if self._counts is None:
            self._counts = Counter()
            for text in self._database.execute("SELECT * FROM pages"):
                self._count(text, 1)
        self._vocabulary = self._vocabulary or Vocabulary(+self._counts)
        return self._vocabulary

    def _count(self, text: Iterable[str], change: int) -> None:
        if self._counts is not None:
            words = words_in(UNSPACED_RUN.sub(" ", " ".join(text)))
            (self._counts.update if change > 0 else self._counts.subtract)(words)

    def matches(self, term: Term, *, is_phrase: bool) -> dict[str, float]:
        choices = []
        for spelling in term.spellings:
            choices.append(_quoted(spelling))
            if not is_phrase and (len(spelling) >= _LEAST_START or not spelling.isascii()):
                choices.append(f"{choices[-1]}*")
        rows = self._database.execute(_SCORES, [" OR ".join(choices)])
        return {self._rows[row][0]: score for row, score in rows}


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", check_same_thread=False)


def _quoted(spelling: str) -> str:
    """So that nothing in it is the index's own syntax."""
    return '"{}"'.format(spelling.replace('"', " "))
