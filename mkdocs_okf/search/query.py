"""Reads a query as it was typed. `search/query.js` does the same in the browser."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_okf.search.words import UNSPACED_RUN

MAX_TERMS = 16

_WORD = re.compile(r"(?:[\w\u0300-\u036f\u0900-\u0e4e]|['’](?=[^\W\d])|[.,](?<=\d.)(?=\d))+")
_PHRASE = re.compile(r'\s*["“].+["”]\s*', re.S)
_ENDING = re.compile(r"(?<=...)(?:ations?|ings?|ions?|ers?|ies|e[ds]|ly|(?<!s)s|[ey])$")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a query, or a whole phrase."""

    text: str
    spellings: Sequence[str]
    """What to look up: the word, or the words that it starts or is a slip for."""
    is_corrected: bool = False


def is_phrase(query: str) -> bool:
    return _PHRASE.fullmatch(query) is not None


def fold(text: str) -> str:
    """Without case, accents or punctuation."""
    text = unicodedata.normalize("NFKD", text).lower()
    kept = (c for c in text if c not in "'’" and not unicodedata.category(c).startswith("M"))
    words = re.sub(r"[\W_]+", " ", "".join(kept))
    return " ".join(UNSPACED_RUN.sub(r" \g<0> ", words).split())


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """Rough, and enough to tell that two English words are forms of one."""
    return _ENDING.sub("", word, count=1)


def title_words(title: str) -> str:
    """Folded, and with the parts of `CamelCase` too."""
    return " | ".join(dict.fromkeys((fold(title), fold(_CAMEL_JOINT.sub(" ", title)))))


def words_of(query: str, stop_words: Collection[str]) -> list[str]:
    """Chinese has no spaces, so it is searched by each pair of characters."""
    unspaced = [word for word in stop_words if UNSPACED_RUN.match(word)]
    rest = query
    for word in sorted(unspaced, key=len, reverse=True):
        rest = rest.replace(word, " ")
    wanted = [word for word in _cut(rest) if fold(word) not in stop_words]
    return list(dict.fromkeys(word.lower() for word in wanted or _cut(query)))[:MAX_TERMS]


def phrase_of(query: str) -> str:
    """As the index has it, where a run of Chinese also ends in its last character alone."""
    text = query.strip()[1:-1]
    last = len(text.rstrip("\u3002.!?！？ "))
    return " ".join(
        _WORD.findall(UNSPACED_RUN.sub(lambda run: _pairs(run[0], whole=run.end() < last), text))
    )


def _cut(text: str) -> list[str]:
    words = _WORD.findall(UNSPACED_RUN.sub(lambda run: _pairs(run[0], whole=False), text))
    return [re.sub("['’]s$", "", word) for word in words]


def _pairs(run: str, *, whole: bool) -> str:
    starts = range(len(run) if whole else max(len(run) - 1, 1))
    return f" {' '.join(run[start : start + 2] for start in starts)} "
