"""Scores pages by their words and their wording. `search/scoring.js` is its twin.

This is BM25+ with four fields. Terms that stand as they do in the query count for more.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_okf.search.matching import Match, Places, followed
from mkdocs_okf.search.query import TermKind
from mkdocs_okf.search.words import Layout

IN_TITLE, IN_DESCRIPTION, IN_LABELS = 40, 12, 6
"""How many uses in the body one use there is worth."""
SATURATION = 16
"""The number of uses that gives half of what a term can give."""
AT_ALL = 0.15
"""What any use gives, so that one more term beats one more use."""
BY_LENGTH = 0.6
"""How far the uses in a long body are discounted."""
LONGER_WORD = 0.3
SIDE_BY_SIDE, NEAR = 0.1, 0.25
"""What two terms that follow each other in the query weigh as one more, if they stand so."""
NEAR_WORDS = 5
WHOLE_WORDING = 0.3
"""The share of a full score for each word past the third, if all stand as in the query.

The pages that have that wording divide it, since only a rare one is being quoted.
"""
TITLE_FIT = 0.15
"""What a page gains if the query has every word of its title."""


@dataclass(slots=True)
class Evidence:
    score: float = 0
    terms: int = 0
    """How many of those that find a page it has."""
    in_title: int = 0
    """How many of any kind its title has."""


def weight_of(places: Places, pages: int) -> float:
    """More for a rare term, but not so much that it outweighs all the others."""
    return math.sqrt(math.log(1 + (pages - len(places) + 0.5) / (len(places) + 0.5)))


def score(pages: Mapping[str, Layout], matches: Sequence[Match]) -> dict[str, Evidence]:
    """For each page that has a term."""
    usual = sum(page.body_length for page in pages.values()) / (len(pages) or 1) or 1
    found = defaultdict[str, Evidence](Evidence)
    titled = defaultdict[str, set[int]](set)

    def add(places: Places, weight: float) -> None:
        for id_, own in places.items():
            found[id_].score += weight * _use(pages[id_], own, usual)

    distinct = {(*each.term.words,): each for each in matches}.values()
    for each in distinct:
        weight = weight_of(each.places, len(pages))
        longer = {id_: own for id_, own in each.longer.items() if id_ not in each.places}
        add(each.places, weight)
        add(longer, weight * LONGER_WORD)
        for id_, own in (*each.places.items(), *longer.items()):
            in_title = [place for place in own if place < pages[id_].title_end]
            found[id_].terms += each.term.kind in (TermKind.WORD, TermKind.PHRASE)
            found[id_].in_title += bool(in_title)
            titled[id_].update(p + n for p in in_title for n in range(len(each.term.words)))

    parts = [each for each in matches if each.term.kind is not TermKind.DOTTED_NAME]
    weights = [weight_of(each.places, len(pages)) for each in parts]
    for (one, other), both in zip(pairwise(parts), pairwise(weights), strict=True):
        add(_as_in_query([one, other]), SIDE_BY_SIDE * sum(both) / 2)
        add(_near(one.places, other.places), NEAR * sum(both) / 2)
    span = parts[-1].term.place + len(parts[-1].term.words) - parts[0].term.place if parts else 0
    quoted = _as_in_query(parts) if len(parts) > 1 and span > 3 else {}
    for id_ in quoted:
        found[id_].score += WHOLE_WORDING * (span - 3) * sum(weights) / len(quoted)
    for id_, places in titled.items():
        found[id_].score *= 1 + TITLE_FIT * min(len(places) / (pages[id_].title_end or 1), 1)
    return found


def _use(page: Layout, places: Sequence[int], usual_length: float) -> float:
    """How much a page uses a term, up to about 1."""
    title = bisect_left(places, page.title_end)
    description = bisect_left(places, page.description_end)
    labels = bisect_left(places, page.labels_end)
    length = 1 - BY_LENGTH + BY_LENGTH * page.body_length / usual_length
    total = (
        (IN_TITLE if title else 0)
        + (IN_DESCRIPTION if description > title else 0)
        + (IN_LABELS if labels > description else 0)
        + (len(places) - labels) / length
    )
    return AT_ALL + total / (total + SATURATION)


def _as_in_query(matches: Sequence[Match]) -> Places:
    """Where the first stands, with the others as far from it as in the query."""
    first, *others = matches
    found = first.places
    for each in others:
        found = followed(found, each.places, each.term.place - first.term.place)
    return found


def _near(one: Places, other: Places) -> Places:
    """The places of `one` that have the other within a few words, before or after."""
    found = {}
    for page in one.keys() & other.keys():
        others = other[page]
        if places := [
            place
            for place in one[page]
            if bisect_left(others, place - NEAR_WORDS) < bisect_right(others, place + NEAR_WORDS)
        ]:
            found[page] = places
    return found
