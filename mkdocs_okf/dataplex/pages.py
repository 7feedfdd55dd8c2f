"""The entries that a bundle's published files should have in the catalog."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from mkdocs_okf.bundle.digest import V3, digest
from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value, parse_yaml, plain
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.old_digests import V2
from mkdocs_okf.dataplex.aspect_types import Template, as_aspect
from mkdocs_okf.dataplex.entries import FIELDS, MOST_BYTES, OVERVIEW, Entry, carrying, entry_id
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import remove_items
from mkdocs_okf.edit.misplaced import with_frontmatter_in_place
from mkdocs_okf.edit.verify import is_one_of, with_digest
from mkdocs_okf.export.markdown import ConceptMarkdown
from mkdocs_okf.export.verdict import in_words
from mkdocs_okf.markdown.syntax import comment_spans
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.text import THEME_DIR, fill_plain, load_text
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.trust.redact import INDEX_MARKER

MAX_ASSET_BYTES = 2_000_000

_MATCHES_NOTHING = V2 + "0" * 64
_CONSOLE = "https://console.cloud.google.com/dataplex/dp-entries"


class WantedEntries:
    def __init__(
        self,
        judged: JudgedBundle,
        plan: SitePlan,
        group: str,
        site_url: str | None,
    ) -> None:
        """`group` is the entry group's whole name. Without a `site_url`, links lead to entries."""
        publication = self._publication = judged.publication
        self._bundle, (self._mounted,) = judged.bundle, plan.bundles
        self._text = load_text([str(THEME_DIR)], "en")
        base, pages = f"{_CONSOLE}/{group}", {*publication.documents, *publication.assets}

        def address(path: str, place: OutputPath) -> str:
            if site_url:
                written = (judged.pages or {}).get(path)
                return f"{site_url.rstrip('/')}/{written.url if written else place.url}"
            return f"{base}/entries/{quote(entry_id(path), safe='')}" if path in pages else base

        self._addresses = {
            place.url: replace(place, url=address(path, place))
            for path, place in self._mounted.places.items()
        }

    def of_files(self, template: Template, notice: Callable[[str], None]) -> Iterator[Entry]:
        for path, page in self._publication.documents.items():
            if not page.text.strip():
                continue
            page = _without_claims(page)
            text = self._without_git(_without_comments(page))
            yield from carrying(self._entry(page, template), path, text.encode())
        for path in sorted(self._mounted.assets):
            held, file = self._publication.held_files.get(path), self._bundle.root / path
            if (len(held) if held else file.stat().st_size) > MAX_ASSET_BYTES:
                notice(f"{path}: It is larger than {MAX_ASSET_BYTES / 1e6:g} MB, and was left out.")
            else:
                about = Entry(entry_id(path), path.rpartition("/")[2][:500])
                yield from carrying(about, path, held or file.read_bytes())

    def _entry(self, page: Document, template: Template) -> Entry:
        summary, meta = self._mounted.entries[page.path], page.meta
        overview = {"content": self._overview(page), "contentType": "MARKDOWN"}
        fields = as_aspect(_frontmatter(page), template)
        return Entry(
            entry_id(page.path),
            summary.title[:500],
            (meta.description or "")[:2000],
            meta.resource.text[:4000] if meta.resource else "",
            {tag[:128]: "true" for tag in page.tags[:50]},
            {OVERVIEW: overview, **({FIELDS: fields} if fields else {})},
        )

    def _overview(self, page: Document) -> str:
        """It has no date of its own, or every entry would change each day."""
        words = self._text["export"]
        copy = ConceptMarkdown(self._mounted, page, self._addresses, self._text, "")
        verdict = in_words(self._mounted.entries[page.path].standing, self._text)
        opening = fill_plain(words["undated_verdict"], verdict=verdict or words["no_tier"])
        head = "\n".join(f"> {line}" for line in (opening, *copy.notices()))
        text = f"{head}\n\n{copy.text()}\n"
        cut = text.encode()[:MOST_BYTES].decode(errors="ignore")
        return text if cut == text else f"{cut}\n\n{words['cut']}\n"

    def _without_git(self, page: Document) -> str:
        """A copy has no history, moves or list of reviewers, and must be judged the same."""
        bundle, history = self._bundle, self._bundle.history
        if not (page.head and page.meta.verified):
            return page.text
        lapsed = {*history.edited.get(page.path, ()), *history.unchecked.get(page.path, ())}
        if bundle.reviewers and (verdict := self._publication.verdicts.get(page.path)):
            lapsed |= {each for each, _ in verdict.lapsed if each.is_human}
        draft = with_digest(Draft.of(page.path, page.text.encode()), lapsed, _MATCHES_NOTHING)
        if bundle.moves:
            present = digest(bundle, bundle.documents[page.path])
            moved = (v for v in page.meta.verified if v.version == V3 and bundle.matches(page, v))
            draft = with_digest(draft, [v for v in moved if v.digest != present], present)
        return draft.text


def _without_claims(page: Document) -> Document:
    """Whoever reads the catalog has no list of reviewers, and would take them for reviews."""
    if not (page.meta.claims and page.head):
        return page
    draft = with_frontmatter_in_place(Draft.of(page.path, page.text.encode()))
    kept = remove_items(draft, "verified", is_one_of(page.meta.claims)).document
    return replace(page, head=kept.head, body=kept.body, irregular_text=None)


def _without_comments(page: Document) -> Document:
    """Whoever may read an entry may read its file, and a comment is private."""
    body, parts, done = page.body.encode(), [], 0
    for start, end in comment_spans(page.body, page.syntax):
        if not body[start:end].lstrip().startswith(INDEX_MARKER.encode()):
            parts.append(body[done:start])
            done = max(done, end)
    kept = b"".join((*parts, body[done:])).decode()
    irregular = page.irregular_text and page.irregular_text.removesuffix(page.body) + kept
    return replace(page, body=kept, irregular_text=irregular)


def _frontmatter(page: Document) -> Mapping[str, Value]:
    """If it can't be read, only the file's copy has it."""
    with suppress(UnreadableError):
        if (node := parse_yaml(page.head, 1)) and isinstance(found := plain(node), Mapping):
            return found
    return {}
