"""Carries each warning that travels to the pages that rely on its page, at any depth."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain, islice

from mkdocs_okf.trust.reliance import Edges, Reachability, reversed_edges
from mkdocs_okf.trust.warnings import Cause, PageWarning

MAX_NAMED_CAUSES = 5
_ALWAYS = datetime.min.replace(tzinfo=UTC)


def travelled(
    own: Mapping[str, Sequence[PageWarning]], edges: Edges, superseded_by: Mapping[str, str]
) -> Iterator[tuple[str, PageWarning]]:
    """Each path with a warning that reaches it. A page is not warned of one that it replaces."""
    causes: dict[str, dict[str, Cause]] = {}
    for path, warnings in own.items():
        retired = [each for each in warnings if each.name == "deprecated"]
        for each in retired or warnings:  # nobody will mend what else is wrong with it
            if name := each.kind.travels_as:
                causes.setdefault(name, {})[path] = Cause(path, each.holds, each.since)
    replacing = reversed_edges({old: [new] for old, new in superseded_by.items()})
    for name, by_path in causes.items():
        yield from _spread(name, by_path, edges, replacing)


def _spread(
    name: str, causes: Mapping[str, Cause], edges: Edges, replacing: Edges
) -> Iterator[tuple[str, PageWarning]]:
    origins = sorted(causes, key=lambda path: causes[path].since or _ALWAYS)
    below, replaced = Reachability(edges, origins), Reachability(replacing, origins)
    holding = below.bits(path for path in origins if causes[path].holds)
    for path, direct in edges.items():
        if reached := below.of(path) & ~replaced.of(path) & ~below.bits([path]):
            now, near = reached & holding, below.bits(direct)
            nearest = chain(below.members(now & near), below.members(now & ~near))
            coming = below.members(reached & ~now)
            named = (*islice(nearest, MAX_NAMED_CAUSES), *islice(coming, MAX_NAMED_CAUSES))
            more = max(now.bit_count() - MAX_NAMED_CAUSES, 0)
            yield path, PageWarning.caused_by(name, tuple(causes[each] for each in named), more)
