"""Says what a crawl left out, and decides what of that fails the run."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from producer.run import ProducerRun
from producer.web.crawl import Crawl
from producer.web.errors import GoneError, NotAPageError, SkippedError
from producer.web.robots import SiteError
from producer.web.urls import origin_of

_MOST_NAMED = 3


def report_errors(run: ProducerRun, crawl: Crawl, known: Collection[str]) -> None:
    """What may work next time fails the run, as does a seed that gave no page.

    `known` URLs are in the bundle.
    """
    seeds = {url: seed for seed in reversed(crawl.seeds) for url in crawl.chain(seed)}
    failures, skipped = [], defaultdict(list)
    for url, error in crawl.errors.items():
        if isinstance(error, GoneError) and url in known:
            continue  # its page is retired
        if isinstance(error, SiteError):
            failures.append(f"{origin_of(url)}: {error}")
        elif seeds.get(url, url) != url:
            failures.append(f"{seeds[url]} redirects to {url}: {error}")
        elif url in seeds or not isinstance(error, SkippedError):
            failures.append(f"{url}: {error}")
        elif url in known or not isinstance(error, NotAPageError):
            skipped[str(error)].append(url)
    for failure in dict.fromkeys(failures):
        run.fail(failure)
    for reason, urls in skipped.items():
        for url in urls[:_MOST_NAMED]:
            run.notice(f"Skipped {url}: {reason}")
        if len(urls) > _MOST_NAMED:
            run.notice(f"Skipped {len(urls) - _MOST_NAMED:,} more for the same reason.")


def report_unread(run: ProducerRun, crawl: Crawl, current: Collection[str]) -> None:
    """`current` URLs are those of the known pages that are not deprecated."""
    unread = sorted(crawl.too_deep - {*crawl.pages, *crawl.redirects, *crawl.errors})
    if crawl.is_over_budget:
        run.notice(f"Stopped at --max-pages {crawl.limits.pages}; raise it to fetch the rest.")
    elif unread and crawl.limits.depth:
        run.notice(f"Stopped at --depth {crawl.limits.depth}; raise it to fetch {_named(unread)}.")
    elif crawl.is_finished and crawl.limits.depth and crawl.pages:
        reached = {each for url in crawl.seen for each in crawl.chain(url)}
        lost = sorted(url for url in current if url not in reached and not crawl.scope.refusal(url))
        if lost:
            run.notice(
                f"Not linked from any page that was read, and left as before: {_named(lost)}. "
                "To check a page, give it as a seed."
            )


def _named(urls: Sequence[str]) -> str:
    more = f" and {len(urls) - _MOST_NAMED:,} more" if len(urls) > _MOST_NAMED else ""
    return ", ".join(urls[:_MOST_NAMED]) + more
