"""Cuts text into words, for the index and for queries. `search/words.js` is its twin."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, chain
from typing import NamedTuple

# Thai, kana and Han: scripts that put no space between words.
UNSPACED_RUN = re.compile(
    "[\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]+"
)
LETTER = r"[\w\u0900-\u0963\u0966-\u0e4e]"
"""Or a digit, an underscore, or a vowel sign of an Indian script."""

_WORD = re.compile(f"{LETTER}+")
# Soft hyphens and other invisible characters, accents, and the vowels of Hebrew and Arabic.
_IGNORED = re.compile(
    "[\xad\u200b-\u200f\u2060\ufeff\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f]"
)
_SAME_LETTERS = {"ı": "i", "ß": "ss", "ς": "σ"}
_ARABIC_ARTICLE = re.compile(r"\b(?:[وفبك]?ال|لل)(?=\w{3})")
_SIGN = re.compile(r"\+(?:(?<=[a-z]\+)\+|(?<=\b[a-z]\+)(?![\w+]))|#(?<=\b[a-z]#)(?!\w)")
_SIGN_NAMES = {"++": "plusplus ", "+": "plus", "#": "sharp"}
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CAMEL_CASE = re.compile(r"\b\w*?[a-z][A-Z]\w*")
_ROW_NAME = re.compile(r"^\| *`?(\w+)`? *\|", re.M)


def fold(text: str) -> str:
    """One spelling for all that a reader takes for the same, whatever their case or accents."""
    if not text.isascii():
        text = _IGNORED.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).lower())
        for letter, same in _SAME_LETTERS.items():
            text = text.replace(letter, same)
        text = _ARABIC_ARTICLE.sub("", unicodedata.normalize("NFC", text))
        text = UNSPACED_RUN.sub(_pairs, text)
    return _THOUSANDS.sub("", _SIGN.sub(lambda sign: _SIGN_NAMES[sign[0]], text.lower()))


def _pairs(run: re.Match[str]) -> str:
    """A word for each character and the next, which finds any phrase without a dictionary."""
    return f" {' '.join(run[0][i : i + 2] for i in range(len(run[0])))} "


def words_of(text: str) -> list[str]:
    """A name such as `o.order_id` is its parts, side by side."""
    return _WORD.findall(fold(text).replace("_", " "))


class Layout(NamedTuple):
    """Where each part of a page ends among its words. The body comes last."""

    title_end: int
    description_end: int
    labels_end: int
    body_length: int


class PageWords(NamedTuple):
    """What is indexed of a page."""

    words: str
    """With a space between them."""
    layout: Layout

    @classmethod
    def of(cls, title: str, description: str, labels: Iterable[str], body: str) -> "PageWords":
        """A name that starts a table's row is likely a column, which this page defines."""
        labelled = "\n".join((*labels, _camel_parts(title), *_ROW_NAME.findall(body)))
        parts = [*map(words_of, (title, description, labelled, f"{body}\n{_camel_parts(body)}"))]
        title_end, description_end, labels_end = accumulate(map(len, parts[:3]))
        layout = Layout(title_end, description_end, labels_end, len(parts[3]))
        return cls(" ".join(chain(*parts)), layout)


def _camel_parts(text: str) -> str:
    return _CAMEL_JOINT.sub(" ", " ".join(dict.fromkeys(_CAMEL_CASE.findall(text))))
