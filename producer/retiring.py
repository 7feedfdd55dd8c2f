"""Retires the pages whose subjects are gone, unless so many are that the source may be wrong."""

from collections.abc import Collection, Iterable

from producer.run import ProducerRun

FLAG = "--retire-all-missing"


class MostlyGoneError(Exception):
    """The message gives the cause and the remedy."""


def require_most_present(run: ProducerRun, paths: Iterable[str], gone: Collection[str]) -> None:
    """`paths` are those of a source's pages, and `gone` those whose subjects it no longer has."""
    current = [path for path in paths if not run.documents[path].is_deprecated]
    count = sum(path in gone for path in current)
    if 2 * count > len(current):
        raise MostlyGoneError(
            f"The source lacks what {count:,} of its {len(current):,} pages describe, so no page "
            f"was changed. Check that it is the right one; if it is, add {FLAG}."
        )
