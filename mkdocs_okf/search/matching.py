"""Finds where a query's terms stand in each page. `search/matching.js` is its twin."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from mkdocs_okf.search.query import Term, TermKind
from mkdocs_okf.search.vocabulary import Vocabulary
from mkdocs_okf.search.words import LETTER, UNSPACED_RUN, fold

Places = Mapping[str, Sequence[int]]
"""For each page that has a word, where among its words, in order."""


_PLENTY = 50
"""So many pages have a word that longer words which start with it are not looked for."""


class Index(Protocol):
    def look_up(self, word: str, *, is_start: bool = False) -> Places: ...


@dataclass(frozen=True, slots=True)
class Match:
    term: Term
    spellings: Sequence[str]
    """Every form of each of its words."""
    places: Places
    longer: Places = field(default_factory=dict)
    """Those of longer words that start with it."""
    start: str | None = None
    """What they start with."""
    typed: str | None = None
    """The word that it was corrected from."""

    def is_in(self, words: Sequence[str]) -> bool:
        """Whether a short text has as many of its spellings in a row as it has words."""
        starts = (self.start,) if self.start else ()
        fits = "".join("x" if w in self.spellings or w.startswith(starts) else " " for w in words)
        return "x" * len(self.term.words) in fits


def match(terms: Sequence[Term], index: Index, vocabulary: Vocabulary) -> list[Match]:
    def in_any_form(word: str) -> Places:
        if len(word) == 1 and UNSPACED_RUN.match(word):  # it starts the pairs that it is in
            return index.look_up(word, is_start=True)
        found = defaultdict[str, list[int]](list)
        for form in vocabulary.forms(word):
            for page, places in index.look_up(form).items():
                found[page] += places
        return {page: sorted(places) for page, places in found.items()}

    def match_one(term: Term) -> Match:
        each, last = [*map(in_any_form, term.words)], term.words[-1]
        spellings = [form for word in term.words for form in vocabulary.forms(word)]
        places, is_name = in_a_row(each), len(each) > 1
        if term.kind is not TermKind.WORD or len(places) >= (1 if is_name else _PLENTY):
            return Match(term, spellings, places)
        is_unknown = not (is_name or places)
        if is_unknown and (meant := vocabulary.correction(last, is_being_typed=term is terms[-1])):
            corrected = replace(term, words=[meant])
            return Match(corrected, vocabulary.forms(meant), in_any_form(meant), typed=last)
        if len(last) < (3 if last.isascii() and not is_name else 2):
            return Match(term, spellings, places)
        longer = in_a_row([*each[:-1], index.look_up(last, is_start=True)])
        return Match(term, spellings, places or longer, longer, last)

    return [*map(match_one, terms)]


def as_corrected(query: str, matches: Sequence[Match]) -> str | None:
    meant = {each.typed: each.term.words[0] for each in matches if each.typed}
    return re.sub(f"{LETTER}+", lambda w: meant.get(fold(w[0]), w[0]), query) if meant else None


def in_a_row(words: Sequence[Places]) -> Places:
    """Where the first word stands with each of the others right after the one before."""
    found = words[0]
    for distance, later in enumerate(words[1:], 1):
        found = followed(found, later, distance)
    return found


def followed(first: Places, later: Places, distance: int) -> Places:
    """The places of `first` that have one of `later` so many words on."""
    found = {}
    for page in first.keys() & later.keys():
        after = set(later[page])
        if places := [place for place in first[page] if place + distance in after]:
            found[page] = places
    return found
