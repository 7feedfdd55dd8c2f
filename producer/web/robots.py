"""Asks a site only for what its robots.txt allows (RFC 9309), and no faster than it wishes."""

from collections import Counter
from collections.abc import Callable, Collection
from http import HTTPStatus

from protego import Protego

from producer.web.errors import PageError, SkippedError, UnreachableError
from producer.web.fetcher import AGENT, Fetcher, Reply
from producer.web.scope import Scope
from producer.web.urls import canonical, origin_of

MOST_REDIRECTS = 5

_MOST_BYTES = 500 * 1024
_LONGEST_DELAY = 30
_LONGEST_RETRY = 5
_MOST_SILENCES = 3


class SiteError(PageError):
    """Nothing more is asked of the site in this run."""


class Visitor:
    def __init__(self, fetcher: Fetcher, scope: Scope, sleep: Callable[[float], None]) -> None:
        self._fetcher = fetcher
        self._scope = scope
        self._sleep = sleep
        self._rules: dict[str, Protego] = {}
        self._closed: dict[str, PageError] = {}
        self._silences: Counter[str] = Counter()

    def admit(self, url: str) -> None:
        """Raises PageError unless the URL may be asked for."""
        origin = origin_of(url)
        if origin not in self._rules and origin not in self._closed:
            try:
                self._rules[origin] = Protego.parse(self._robots_txt(origin))
            except SkippedError as error:
                self._closed[origin] = error
            except PageError as error:
                self._closed[origin] = SiteError(error)
        if origin in self._closed:
            raise self._closed[origin].with_traceback(None)
        if not self._rules[origin].can_fetch(url, AGENT):
            raise SkippedError("The site's robots.txt forbids it.")

    def get(self, url: str, most_bytes: int, types: Collection[str]) -> Reply:
        self.admit(url)
        origin = origin_of(url)
        if delay := self._rules[origin].crawl_delay(AGENT):
            self._sleep(min(delay, _LONGEST_DELAY))
        try:
            reply = self._patiently(url, most_bytes, types)
        except UnreachableError:
            self._silences[origin] += 1
            if self._silences[origin] == _MOST_SILENCES:
                self._closed[origin] = SiteError("It has stopped answering; try again later.")
            raise
        del self._silences[origin]
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            self._closed[origin] = SiteError(f"It answers {reply.answer}; try again later.")
            raise self._closed[origin]
        return reply

    def _patiently(self, url: str, most_bytes: int, types: Collection[str] | None = None) -> Reply:
        """A busy server is asked once more, unless it wants a long wait."""
        reply = self._fetcher.get(url, most_bytes, types)
        wait = reply.retry_after or "1"
        is_soon = wait in map(str, range(_LONGEST_RETRY + 1))
        if is_soon and reply.status in (429, 502, 503, 504):
            self._sleep(int(wait))
            return self._fetcher.get(url, most_bytes, types)
        return reply

    def _robots_txt(self, origin: str) -> str:
        url = f"{origin}/robots.txt"
        for _ in range(MOST_REDIRECTS + 1):
            reply = self._patiently(url, _MOST_BYTES)
            if reply.location is None:
                return _rules_in(reply)
            target = canonical(reply.location, url)
            if target is None:
                raise SkippedError("The site's robots.txt redirects to no web address.")
            if reason := self._scope.site_refusal(target):
                raise SkippedError(f"The site's robots.txt redirects to {target}. {reason}")
            url = target
        return ""  # the RFC lets this count as having none


def _rules_in(reply: Reply) -> str:
    if reply.status >= 500 or reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        raise PageError(
            f"Its robots.txt answers {reply.answer}, which forbids every page; try again later."
        )
    text = reply.body.decode("utf-8-sig", "replace")
    # Half of an `Allow` line would allow more than the whole.
    return text.rpartition("\n")[0] if reply.is_cut else text
