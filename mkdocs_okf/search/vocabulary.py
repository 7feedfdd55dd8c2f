"""The words of a site, by which a query's are inflected and corrected.

`search/vocabulary.js` is its twin.
"""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from Stemmer import Stemmer

from mkdocs_okf.search.words import UNSPACED_RUN

MAX_WORDS = 100_000
_FAR_COMMONER = 30
"""How many times commoner a correction must be than a completion of the word being typed."""

_PLAIN_WORD = re.compile(rf"(?!{UNSPACED_RUN.pattern})\D{{2,30}}")
"""So a word with a digit is never corrected, nor is a pair of Chinese."""


def plain_words(words: str) -> list[str]:
    """Those of a page that the vocabulary counts, each once."""
    return [*filter(_PLAIN_WORD.fullmatch, set(words.split()))]


class Vocabulary:
    def __init__(self, counts: Counter[str], language: str = "en") -> None:
        """`counts` has the number of pages that hold each word."""
        try:
            self._stemmer = Stemmer(re.split("[-_]", language.lower())[0], 0)
        except KeyError:  # such as Chinese, whose pages have English words too
            self._stemmer = Stemmer("en", 0)
        words = sorted(sorted(+counts), key=counts.__getitem__, reverse=True)[:MAX_WORDS]
        self._forms = defaultdict[str, list[str]](list)
        for word, stem in zip(words, self._stemmer.stemWords(words), strict=True):
            self._forms[stem].append(word)

    def as_file(self) -> bytes:
        """Gzipped, with the forms of one word on a line, and the commonest first."""
        return gzip.compress("\n".join(map(" ".join, self._forms.values())).encode(), 6, mtime=0)

    def forms(self, word: str) -> Sequence[str]:
        """The word itself is among them."""
        return [*dict.fromkeys((word, *self._forms.get(self._stemmer.stemWord(word), ())))]

    def correction(self, word: str, *, is_being_typed: bool) -> str | None:
        """For a word that no page has, the one that it is a slip for, unless it is only cut short.

        That is the commonest of those that the fewest slips of a letter, or swaps of two, lead to.
        """
        from rapidfuzz import process  # most queries have no slip
        from rapidfuzz.distance import OSA

        words = [form for forms in self._forms.values() for form in forms]
        slips = 0 if len(word) < 4 or not _PLAIN_WORD.fullmatch(word) else 1 if len(word) < 8 else 2
        found = process.extractOne(word, words, scorer=OSA.distance, score_cutoff=slips)
        if not found:
            return None
        longer = next((n for n, other in enumerate(words) if other.startswith(word)), None)
        margin = _FAR_COMMONER if is_being_typed else 1
        return found[0] if longer is None or (found[2] + 1) * margin < longer + 1 else None
