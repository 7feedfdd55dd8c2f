"""Says what a crawl left out, and decides what of that fails the run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from producer.web.crawl import Crawl
from producer.web.errors import GoneError, NotAPageError, PageError, SkippedError
from producer.web.robots import SiteError
from producer.web.urls import origin_of

_MOST_NAMED = 3


def failures(crawl: Crawl, known: Collection[str]) -> Iterator[str]:
    """What may work next time, and seeds that gave no page. `known` URLs are in the bundle."""
    lines = (
        f"{origin_of(url) if isinstance(error, SiteError) else _route(url, seed)}: {error}"
        for url, error, seed in _errors(crawl)
        if _is_failure(url, error, seed, known)
    )
    return iter(dict.fromkeys(lines))


def notices(crawl: Crawl, known: Collection[str], current: Collection[str]) -> Iterator[str]:
    """`current` URLs are those of the known pages that are not deprecated."""
    skipped = defaultdict(list)
    for url, error, seed in _errors(crawl):
        is_retired = isinstance(error, GoneError) and url in known
        is_download = isinstance(error, NotAPageError) and url not in known
        if not (is_retired or is_download or _is_failure(url, error, seed, known)):
            skipped[str(error)].append(url)
    for reason, urls in skipped.items():
        yield from (f"Skipped {url}: {reason}" for url in urls[:_MOST_NAMED])
        if len(urls) > _MOST_NAMED:
            yield f"Skipped {len(urls) - _MOST_NAMED:,} more for the same reason."
    unread = sorted(crawl.too_deep - {*crawl.pages, *crawl.redirects, *crawl.errors})
    if crawl.is_over_budget:
        yield f"Stopped at --max-pages {crawl.limits.pages}; raise it to fetch the rest."
    elif unread and crawl.limits.depth:
        yield f"Stopped at --depth {crawl.limits.depth}; raise it to fetch {_named(unread)}."
    elif crawl.is_finished and crawl.limits.depth and crawl.pages:
        reached = {each for url in crawl.seen for each in crawl.chain(url)}
        lost = sorted(url for url in current if url not in reached and not crawl.scope.refusal(url))
        if lost:
            yield (
                f"Not linked from any page that was read, and left as before: {_named(lost)}. "
                "To check a page, give it as a seed."
            )


def _errors(crawl: Crawl) -> Iterator[tuple[str, PageError, str | None]]:
    """Each with the seed that led straight to it, if one did."""
    seeds = {url: seed for seed in reversed(crawl.seeds) for url in crawl.chain(seed)}
    return ((url, error, seeds.get(url)) for url, error in crawl.errors.items())


def _is_failure(url: str, error: PageError, seed: str | None, known: Collection[str]) -> bool:
    if isinstance(error, GoneError) and url in known:
        return False
    return seed is not None or not isinstance(error, SkippedError)


def _route(url: str, seed: str | None) -> str:
    return url if seed in (None, url) else f"{seed} redirects to {url}"


def _named(urls: Iterable[str]) -> str:
    names = list(urls)
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
