"""The table of words and terms, which the browser's scripts pass too."""

import json
from pathlib import Path

import pytest

from mkdocs_okf.search.query import TermKind, terms_of
from mkdocs_okf.search.words import words_of

CASES = json.loads(Path(__file__).with_name("words.json").read_bytes())


@pytest.mark.parametrize(("text", "words"), CASES["words"].items())
def test_words(text, words):
    assert " ".join(words_of(text)) == words


@pytest.mark.parametrize(("query", "wanted"), CASES["terms"].items())
def test_terms(query, wanted):
    shown = (
        f"{'+'.join(term.words)}@{term.place}{'?' if term.kind is TermKind.STOP_WORD else ''}"
        for term in terms_of(query, CASES["stopWords"])
    )
    assert " ".join(shown) == wanted
