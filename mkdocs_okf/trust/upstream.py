"""Carries each warning that travels to the pages that rely on its page, at any depth."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice

from mkdocs_okf.bundle.dependencies import FURTHER_STEPS, MOST_STEPS, SourceChange
from mkdocs_okf.sources.reliance import Edges, Reachability, reversed_edges
from mkdocs_okf.trust.lapses import ALWAYS
from mkdocs_okf.trust.warnings import Cause, PageWarning

MAX_NAMED_CAUSES = 5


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
    steps_to = cache(partial(_next_steps, reversed_edges(edges)))

    def with_way(path: str, cause: Cause) -> Cause:
        via = [path]
        while cause.path not in edges[via[-1]]:
            if len(via) == MOST_STEPS:
                return cause._replace(via=(*via[1:], FURTHER_STEPS))
            via.append(steps_to(cause.path)[via[-1]])
        return cause._replace(via=tuple(via[1:]))

    for name, by_path in causes.items():
        for path, named, more in _spread(by_path, edges, replacing):
            yield path, PageWarning.caused_by(name, tuple(with_way(path, c) for c in named), more)


def changed_further_up(changes: Sequence[SourceChange]) -> PageWarning:
    causes = map(Cause.of_change, changes[:MAX_NAMED_CAUSES])
    more = max(len(changes) - MAX_NAMED_CAUSES, 0)
    return PageWarning.caused_by("relies-on-changed", tuple(causes), more)


def _next_steps(dependants: Edges, end: str) -> Mapping[str, str]:
    """For each page that relies on `end`, the next one on its shortest way there."""
    steps, waiting = {end: end}, [end]
    for path in waiting:
        new = [other for other in dependants.get(path, ()) if other not in steps]
        steps |= dict.fromkeys(new, path)
        waiting += new
    return steps


def _spread(
    causes: Mapping[str, Cause], edges: Edges, replacing: Edges
) -> Iterator[tuple[str, list[Cause], int]]:
    """Each path, the first few causes that reach it, and how many more do."""
    origins = sorted(causes, key=lambda path: causes[path].since or ALWAYS)
    below, replaced = Reachability(edges, origins), Reachability(replacing, origins)
    holding = below.bits(path for path in origins if causes[path].holds)
    for path, direct in edges.items():
        if reached := below.of(path) & ~replaced.of(path) & ~below.bits([path]):
            now, near = reached & holding, below.bits(direct)
            nearest = chain(below.members(now & near), below.members(now & ~near))
            coming = below.members(reached & ~now)
            named = (*islice(nearest, MAX_NAMED_CAUSES), *islice(coming, MAX_NAMED_CAUSES))
            more = max(now.bit_count() - MAX_NAMED_CAUSES, 0)
            yield path, [causes[each] for each in named], more
