"""An index in memory, for searching with no browser. It stands where Pagefind does in a site."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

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
    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(_SCHEMA)
        self._rows: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._texts: dict[str, PageText] = {}
        self._vocabulary: Vocabulary | None = None
        self._counts: Counter[str] | None = None
        """The number of pages that hold each word. It is not needed until a word is unknown."""

    def update(self, texts: Mapping[str, PageText]) -> None:
        """To hold these pages and no others. Only what differs is indexed again."""
        for id_ in [id_ for id_, text in self._texts.items() if texts.get(id_) != text]:
            self._count(self._texts.pop(id_), -1)
            self._database.execute("DELETE FROM pages WHERE rowid = ?", [self._rows.pop(id_)])
        for id_, text in texts.items():
            if id_ not in self._texts:
                values = [in_pairs(part) for part in text]
                row = self._database.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", values)
                self._rows[id_], self._texts[id_] = row.lastrowid or 0, text
                self._count(text, 1)
        self._database.commit()
        self._ids = {row: id_ for id_, row in self._rows.items()}
        self._vocabulary = None

    def term_for(self, typed: str) -> Term:
        query = "SELECT 1 FROM pages WHERE pages MATCH ? LIMIT 1"
        is_known = self._database.execute(query, [_quoted(typed)]).fetchone()
        return Term(typed, [typed]) if is_known else self.vocabulary().term_for(typed)

    def vocabulary(self) -> Vocabulary:
        if self._counts is None:
            self._counts = Counter()
            for text in self._texts.values():
                self._count(text, 1)
        self._vocabulary = self._vocabulary or Vocabulary(+self._counts)
        return self._vocabulary

    def _count(self, text: PageText, change: int) -> None:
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
        return {self._ids[row]: score for row, score in rows}


def _quoted(spelling: str) -> str:
    """So that nothing in it is the index's own syntax."""
    return '"{}"'.format(spelling.replace('"', " "))
