"""Keeps the pages of a crawl in a bundle, as concepts of the type Reference."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from urllib.parse import unquote, urlsplit

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.paths import joined
from mkdocs_okf.edit.log import UNLOGGED
from producer.merge.page import WEB, Page, author
from producer.run import ProducerRun
from producer.web.crawl import Crawl
from producer.web.errors import GoneError
from producer.web.relink import Linker
from producer.web.report import report_errors, report_unread

_MOST_PARTS = 200
_MOST_ALIASES = 10
_INDEX = re.compile(r"(?<=/)index\.\w+$")
_SUFFIX = re.compile(r"\.(?:aspx?|[sx]?html?|jsp|markdown|md|php|txt)$", re.I)


def keep_references(run: ProducerRun, crawl: Crawl, into: str, visits: Iterable[str]) -> None:
    """Takes the crawl through `visits`. New pages are saved on the way, so a kill loses few."""
    folder, earlier = joined(into, "references"), set(run.documents)
    titles = {run.documents[path].title for path in run.pages_of(WEB).values()}
    try:
        saved = 0
        for _ in visits:
            # Each save looks at the whole crawl, so they grow rarer.
            if len(crawl.pages) - saved > saved // 20:
                saved = len(crawl.pages)
                _put(run, _References(run, crawl, folder).new_pages(titles), earlier)
    finally:
        references = _References(run, crawl, folder)
        pages = list(references.pages())
        references.report()
        references.retire()
        _put(run, pages, earlier)


def _put(run: ProducerRun, pages: Sequence[Page], earlier: Set[str]) -> None:
    def put_all() -> None:
        for page in pages:
            is_first_draft = page.path in run.outcomes and page.path not in earlier
            run.put(page, UNLOGGED if is_first_draft else None)
        run.flush()

    try:
        put_all()
    except KeyboardInterrupt:
        put_all()  # the pages link to one another, so a part of them would have broken links
        raise


class _References:
    """A page is named by its first URL. Its memo holds a later `url`, and `aliases` for it."""

    def __init__(self, run: ProducerRun, crawl: Crawl, folder: str) -> None:
        self._run = run
        self._crawl = crawl
        self._stored = run.pages_of(WEB)
        self._memos = {name: run.bases[path].memo for name, path in self._stored.items()}
        self._homes = {memo.get("url", name): name for name, memo in self._memos.items()}
        self._originals = self._find_originals()
        self._names = self._find_names()
        self._folder, self._paths = folder, dict(self._stored)
        earlier = {url: name for name in self._memos for url in (name, *self._aliases(name))}
        self._earlier = earlier | self._homes

    def new_pages(self, earlier_titles: Set[str]) -> list[Page]:
        """Of an unfinished crawl. One with a known title may yet prove to be a page that moved."""
        self._names = {
            url: name
            for url, name in self._names.items()
            if name not in self._stored and self._crawl.pages[url].title not in earlier_titles
        }
        return list(self.pages())

    def pages(self) -> Iterator[Page]:
        wishes = {name: _stem(url) for url, name in self._names.items()}
        self._paths |= self._run.place(WEB, self._folder, wishes)
        fetched = {self._paths[name]: self._crawl.pages[url] for url, name in self._names.items()}
        linker = Linker(self._path_of, fetched, self._run.documents)
        settled = {*self._crawl.redirects, *self._crawl.pages}
        leading = defaultdict(list)
        for url in sorted(settled):
            leading[self._end_of(url)].append(url)
        for url, name in self._names.items():
            path, content = self._paths[name], self._crawl.pages[url]
            kept = (a for a in self._aliases(name) if a not in settled or a in leading[url])
            aliases = [a for a in dict.fromkeys((*kept, *leading[url])) if a not in (url, name)]
            memo = {"url": "" if url == name else url, "aliases": " ".join(aliases[:_MOST_ALIASES])}
            fields: Mapping[str, Value] = {
                "type": "Reference",
                "title": content.title,
                "description": content.description,
                "resource": url,
                "sources": ({"resource": url, "title": content.title},),
            }
            memo = {key: note for key, note in memo.items() if note}
            yield Page(path, WEB, name, author({}), fields, _parts(linker.sections(path)), memo)

    def retire(self) -> None:
        for url, name in self._left():
            if isinstance(error := self._crawl.errors.get(url), GoneError):
                self._run.retire(self._stored[name], f"{url} is gone. {error}")

    def report(self) -> None:
        documents = self._run.documents
        current = {
            url: self._stored[name]
            for url, name in self._left()
            if not documents[self._stored[name]].is_deprecated
        }
        report_errors(self._run, self._crawl, self._homes)
        report_unread(self._run, self._crawl, current)
        for url, path in current.items():
            if url in self._crawl.redirects:
                self._run.notice(
                    f"{path}: {url} now redirects to {self._crawl.chain(url)[-1]}, so the page was "
                    "left as before; retire it with `okf deprecate` if that lasts."
                )

    def _left(self) -> Iterator[tuple[str, str]]:
        """The URL and name of each stored page that this crawl has no content for."""
        renewed = set(self._names.values())
        return ((url, name) for url, name in self._homes.items() if name not in renewed)

    def _find_originals(self) -> Mapping[str, str]:
        """`/a/`, `/a/index.html` and `/a/?from=b` are one page if they say the same."""
        first: dict[object, str] = {}
        originals = {}
        known = {*self._stored, *self._homes}
        for url in sorted(self._crawl.pages, key=lambda url: (url not in known, len(url))):
            content = self._crawl.pages[url]
            text = tuple(section.markdown(lambda *_: "") for section in content.sections)
            address = _INDEX.sub("", url.partition("://")[2].partition("?")[0]).rstrip("/")
            original = first.setdefault((address, content.title, text), url)
            originals[url] = url if url in known else original
        return originals

    def _find_names(self) -> Mapping[str, str]:
        """By URL. A page that moved for good keeps its file, unless another has a claim."""
        crawl = self._crawl
        urls = [url for url in crawl.pages if self._originals[url] == url]
        moves = defaultdict(list)
        for home, name in self._homes.items():
            is_for_good = all(crawl.redirects[url].is_permanent for url in crawl.chain(home)[:-1])
            if is_for_good and name not in crawl.pages:
                moves[self._end_of(home)].append(name)

        def name_of(url: str) -> str:
            if url in self._stored:
                return url
            if self._homes.get(url) in moves[url]:
                return self._homes[url]
            return moves[url][0] if len(moves[url]) == 1 else url

        return {url: name_of(url) for url in urls}

    def _aliases(self, name: str) -> list[str]:
        return self._memos.get(name, {}).get("aliases", "").split()

    def _end_of(self, url: str) -> str:
        end = self._crawl.chain(url)[-1]
        return self._originals.get(end, end)

    def _path_of(self, url: str) -> str | None:
        end = self._end_of(url)
        name = self._names.get(end) or self._earlier.get(end) or self._earlier.get(url)
        path = self._paths[name] if name else None
        is_a_persons = path in self._run.documents and path not in self._run.bases
        return None if is_a_persons else path


def _stem(url: str) -> str:
    """The end of the path, where pages differ."""
    parts = urlsplit(url)
    path = unquote(_SUFFIX.sub("", _INDEX.sub("", parts.path)))
    segments = list(filter(None, path.split("/")))[-2:] or [parts.hostname or ""]
    return "-".join((*segments, unquote(parts.query)[:40])).lower()


def _parts(sections: Iterable[tuple[str, str]]) -> Mapping[str, str]:
    """Named by their headings, so that a new section renames no other."""
    parts: dict[str, list[str]] = {}
    uses: Counter[str] = Counter()
    name = ""
    for anchor, text in sections:
        if len(parts) < _MOST_PARTS:  # the last takes the rest, which bounds the stored base
            short = re.sub(r"^\d+-+", "", anchor)[:40] or "introduction"  # numbers shift
            uses[short] += 1
            name = short if uses[short] == 1 else f"{short}:{uses[short]}"
        parts.setdefault(name, []).append(text)
    return {name: "\n\n".join(texts) for name, texts in parts.items()}
