"""The words of a site, to complete and correct a query's. `search/vocabulary.js` is its twin."""

import gzip
import re
from collections import Counter

from mkdocs_okf.search.query import Term, fold, stem

MAX_WORDS = 100_000
_MOST_SPELLINGS = 3
_COMMON = 50
"""Pages."""

_PLAIN_WORD = re.compile(r"\b[^\W\d_]{3,30}\b")
"""So a name with a digit or an underscore is never corrected, nor is a pair of Chinese."""


def words_in(text: str) -> set[str]:
    words = set(_PLAIN_WORD.findall(text.lower()))
    return words if text.isascii() else {word if word.isascii() else fold(word) for word in words}


def vocabulary_file(counts: Counter[str]) -> bytes:
    """Gzipped, a word a line. An empty line ends those that every shard is sure to have."""
    words = Vocabulary(counts).words
    words.insert(sum(counts[word] >= _COMMON for word in words), "")
    return gzip.compress("\n".join(words).encode(), 6, mtime=0)


class Vocabulary:
    def __init__(self, counts: Counter[str]) -> None:
        """`counts` has the number of pages that hold each word."""
        self.words = sorted(counts, key=lambda word: (-counts[word], word))[:MAX_WORDS]
        self._known = set(self.words)

    def term_for(self, typed: str) -> Term:
        word = fold(typed)
        if word in self._known or not _PLAIN_WORD.fullmatch(typed):
            return Term(typed, [typed])
        root = stem(word)
        near = [other for other in self.words if other.startswith(root)]
        forms = [other for other in near if other.startswith(word)]
        forms = forms or [other for other in near if stem(other) == root]
        if forms:
            return Term(typed, forms[:_MOST_SPELLINGS])
        meant = self._nearest(word)
        return Term(meant, [meant], is_corrected=True) if meant else Term(typed, [typed])

    def _nearest(self, word: str) -> str | None:
        """The commonest of those that the fewest slips of one letter, or swaps of two, lead to."""
        from rapidfuzz import process  # most queries have no slip
        from rapidfuzz.distance import OSA

        slips = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
        found = process.extractOne(word, self.words, scorer=OSA.distance, score_cutoff=slips)
        return found[0] if found else None
