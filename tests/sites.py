"""Writing small bundles, and reading built sites."""

import gzip
import json
import logging
from urllib.parse import quote, unquote, urljoin, urlsplit

import lxml.html
import yaml

from mkdocs_okf.bundle.old_digests import digest_v1
from mkdocs_okf.bundle.tree import Tree

NOW = "2026-10-01T00:00:00Z"


def concept(body="Text.\n", **frontmatter):
    head = yaml.safe_dump({"type": "Note", **frontmatter}, sort_keys=False, allow_unicode=True)
    return f"---\n{head}---\n{body}"


def write_files(root, files):
    for name, content in files.items():
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)


def words(element):
    return " ".join(element.text_content().split())


class Page:
    def __init__(self, file, url):
        self.url = url
        self.html = file.read_text("utf-8")
        self.tree = lxml.html.fromstring(self.html)

    def select(self, selector):
        return self.tree.cssselect(selector)

    def texts(self, selector):
        return [words(element) for element in self.select(selector)]

    def text(self, selector="article"):
        return " ".join(self.texts(selector))

    def resolve(self, href):
        """From the site's root, if it is internal."""
        return href if urlsplit(href).scheme else unquote(urljoin(f"/{quote(self.url)}", href)[1:])

    def links(self, selector="article"):
        """Each link's text, and where it leads."""
        return {words(a): self.resolve(a.get("href")) for a in self.select(f"{selector} a[href]")}

    @property
    def banner(self):
        (banner,) = self.select("[data-okf-banner]")
        return banner


class Site:
    def __init__(self, path, records=()):
        self.path = path
        self.log = [record.getMessage() for record in records]
        self.warnings = [r.getMessage() for r in records if r.levelno >= logging.WARNING]

    def file(self, url):
        file = self.path / url
        return file / "index.html" if file.is_dir() else file

    def has(self, url):
        return self.file(url).is_file()

    def page(self, url):
        return Page(self.file(url), url)

    def read(self, url):
        return self.file(url).read_text("utf-8")

    @property
    def concepts(self):
        return {entry["id"]: entry for entry in json.loads(self.read("okf.json"))["concepts"]}

    def files_holding(self, word):
        found = []
        for file in filter(lambda path: path.is_file(), self.path.rglob("*")):
            data = file.read_bytes()
            data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
            if word.lower().encode() in data.lower():
                found.append(file.relative_to(self.path).as_posix())
        return found

    def dead_links(self):
        dead = []
        for file in self.path.rglob("*.html"):
            url = file.relative_to(self.path).as_posix()
            if url != "404.html" and file.is_file():
                page = Page(file, url)
                for href in page.tree.xpath(
                    "//a/@href | //img/@src | //link/@href | //script/@src"
                ):
                    parts = urlsplit(href)
                    is_internal = parts.path and not parts.scheme and not href.startswith("//")
                    if is_internal and not self.has(page.resolve(parts.path)):
                        dead.append((url, href))
        return dead


def old_digest(page, made=digest_v1):
    """As an earlier release wrote it, for a page that shows no other file."""
    return made(Tree.of_page(page), page)
