"""Follows links from the seeds, breadth first, so that the same site gives the same pages."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from producer.web.content import MEDIA_TYPES, Content, read_content
from producer.web.errors import GoneError, NotAPageError, PageError, SkippedError
from producer.web.fetcher import Reply
from producer.web.robots import MOST_REDIRECTS, Visitor
from producer.web.scope import Scope
from producer.web.urls import canonical

_DOWNLOAD = re.compile(
    r"\.(?:7z|avif|bz2|deb|dmg|docx?|epub|exe|gif|gz|ico|iso|jar|jpe?g|mov|mp[34]|msi|pdf|png"
    r"|pptx?|rpm|svg|tar|tgz|web[mp]|whl|woff2?|xlsx?|xz|zip)$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Limits:
    depth: int
    pages: int
    """URLs that are asked for, whatever they answer. Their redirects are not counted."""
    size: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Redirect:
    url: str
    is_permanent: bool


class Crawl:
    """What it has found so far is whole at any moment, so an interrupted crawl can be saved."""

    def __init__(
        self, seeds: Sequence[str], scope: Scope, limits: Limits, visitor: Visitor
    ) -> None:
        self.seeds = tuple(dict.fromkeys(seeds))
        self.scope = scope
        self.limits = limits
        self.pages: dict[str, Content] = {}
        self.redirects: dict[str, Redirect] = {}
        self.errors: dict[str, PageError] = {}
        self.seen = set(seeds)
        """Every URL that a page links to, in scope or not."""
        self.too_deep: set[str] = set()
        self.is_over_budget = False
        self.is_finished = False
        self._visitor = visitor
        self._queue = deque((url, 0) for url in self.seeds)

    def run(self) -> Iterator[str]:
        """Yields each URL that takes from the budget."""
        asked = 0
        while self._queue:
            url, depth = self._queue.popleft()
            if self._is_settled(url) or (depth and not self._is_wanted(url)):
                continue
            try:
                self._admit(url)
            except PageError as error:
                self.errors[url] = error
                continue
            if asked == self.limits.pages:
                self.is_over_budget = True
                return
            asked += 1
            self._visit(url, depth)
            yield url
        self.is_finished = True

    def chain(self, url: str) -> list[str]:
        """The URL, and those that it led to."""
        urls = [url]
        while (redirect := self.redirects.get(urls[-1])) and redirect.url not in urls:
            urls.append(redirect.url)
        return urls

    def _is_settled(self, url: str) -> bool:
        return url in self.pages or url in self.redirects or url in self.errors

    def _is_wanted(self, url: str) -> bool:
        return not (self.scope.refusal(url) or _DOWNLOAD.search(urlsplit(url).path))

    def _admit(self, url: str) -> None:
        if reason := self.scope.refusal(url):
            raise SkippedError(reason)
        self._visitor.admit(url)

    def _visit(self, url: str, depth: int) -> None:
        start = url
        try:
            for _ in range(MOST_REDIRECTS + 1):
                reply = self._visitor.get(url, self.limits.size, MEDIA_TYPES)
                if reply.location is not None:
                    url = self._redirected(url, reply.location, reply.status in (301, 308))
                elif (content := self._content(url, reply)).moved_to not in (None, url):
                    url = self._redirected(url, content.moved_to or "", is_permanent=True)
                else:
                    self._keep(url, content, depth)
                    return
                if self.chain(url)[-1] in self.redirects:
                    raise SkippedError("Its redirects go round in a circle.")
                if self._is_settled(url):
                    return
                self._admit(url)
            # The last URL was not asked for, and may yet be reached by a link of its own.
            self.errors[start] = SkippedError(f"It redirects more than {MOST_REDIRECTS} times.")
        except PageError as error:
            self.errors[url] = error

    def _redirected(self, url: str, location: str, is_permanent: bool) -> str:
        target = canonical(location, url)
        if target is None:
            raise SkippedError("It redirects to something that is not an http or https address.")
        if url in self.scope.seeds and target == f"{url}/":
            self.scope = self.scope.with_folder(url)
        self.redirects[url] = Redirect(target, is_permanent)
        return target

    def _content(self, url: str, reply: Reply) -> Content:
        if reply.status in (404, 410):
            raise GoneError(f"It answers {reply.answer}.")
        if reply.status >= 500 or reply.status == 408:
            raise PageError(f"It answers {reply.answer}; try again later.")
        if reply.status >= 300:
            raise SkippedError(f"It answers {reply.answer}.")
        if reply.media_type not in MEDIA_TYPES:
            raise NotAPageError("It is not HTML, Markdown or plain text.")
        if reply.is_cut:
            raise SkippedError(f"It is larger than {self.limits.size:,} bytes; raise --max-bytes.")
        return read_content(url, reply.body, reply.media_type, reply.charset, self.limits.seconds)

    def _keep(self, url: str, content: Content, depth: int) -> None:
        if content.sections:
            self.pages[url] = content
        else:
            self.errors[url] = NotAPageError("It has no text, or none without its scripts.")
        for link in content.links:
            if link not in self.seen:
                self.seen.add(link)
                if depth < self.limits.depth:
                    self._queue.append((link, depth + 1))
                elif self._is_wanted(link):
                    self.too_deep.add(link)
