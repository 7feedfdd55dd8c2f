"""Chooses the few neighbours that a concept's own page draws."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.site.summaries import PageSummary

MAX_SIDE = 4


@dataclass(frozen=True, slots=True)
class Side:
    shown: tuple[PageSummary, ...]
    more: int


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    url: str
    incoming: Side
    outgoing: Side


def neighbourhood(
    centre: PageSummary, outgoing: Sequence[PageSummary], incoming: Sequence[PageSummary]
) -> Neighbourhood | None:
    if not outgoing and not incoming:
        return None
    return Neighbourhood(centre.url, _side(incoming), _side(outgoing))


def _side(entries: Sequence[PageSummary]) -> Side:
    shown = heapq.nsmallest(MAX_SIDE, entries, key=lambda entry: entry.order)
    return Side(tuple(shown), len(entries) - len(shown))
