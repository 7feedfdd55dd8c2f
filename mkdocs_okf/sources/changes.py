"""Finds what has changed under each concept since it was checked."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial

from mkdocs_okf.bundle.dependencies import SourceChange
from mkdocs_okf.bundle.model import Verification
from mkdocs_okf.sources.comparison import Comparison
from mkdocs_okf.sources.further_up import FurtherUp
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.workers import Jobs, workers_for


def find_changes(
    watch: SourceWatch,
    checks: Mapping[str, Verification | None],
    latest: datetime,
    *,
    in_parallel: bool,
) -> dict[str, list[SourceChange]]:
    """By path. `checks` has the verification to measure each concept from, if one counts.

    A time after `latest` is a slip, and says nothing.
    """

    def direct(paths: Sequence[str]) -> dict[str, list[SourceChange]]:
        with watch.reading() as old:
            return {p: Comparison(watch, p, checks[p], latest, old).direct() for p in paths}

    paths = [p for p in checks if watch.dependencies[p] or watch.bundle.documents[p].meta.sources]
    unmarked = (path for path in paths if not ((check := checks[path]) and check.sources))
    by_git = [path for path in unmarked if watch.dependencies[path]]
    found = direct(sorted({*paths} - {*by_git}))
    workers = workers_for(len(by_git)) if in_parallel and by_git and watch.git.past else 1
    jobs = [partial(direct, by_git[first::workers]) for first in range(workers)]
    for share in Jobs(jobs, workers).results():
        found |= share
    with watch.reading() as old:
        reviews = {
            path: Comparison(watch, path, check, latest, old)
            for path in paths
            if (check := checks[path]) and check.is_human
        }
        further = FurtherUp(watch.dependencies, reviews, found).changes()
    return {p: changes for p in paths if (changes := [*found[p], *further.get(p, ())])}
