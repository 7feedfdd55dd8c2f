"""The tools by which an agent mends a page, or says that it is wrong."""

from collections.abc import Callable

from mcp.types import CallToolResult

from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.bundle.paths import folded, without_suffix
from mkdocs_okf.edit.agent_edits import require_no_new_use, rewritten, with_replacement
from mkdocs_okf.edit.dispute import dispute as stage_dispute
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.errors import UsageError
from mkdocs_okf.mcp.server import BundleServer, refusal, result
from mkdocs_okf.query import lists
from mkdocs_okf.query.published import PublishedBundle, clipped

_MOST_REASON = 300


def add_writing_tools(server: BundleServer, by: str) -> None:
    def change(path: str, stage: Callable[[Writer], bool]) -> CallToolResult:
        """Answers with the page's new verdict and findings."""
        with server.writing() as writer:
            is_changed = stage(writer)
            writer.commit()
        with server.bundle() as published:
            server.note_as_read(path)
            if path not in published.publication.documents:
                about = {"id": without_suffix(path), "verdict": "Written, but not published."}
                return result({**about, "changed": is_changed})
            found = lists.findings(published, server.latest, path, 0)
            return result(found | {"changed": is_changed})

    def edit(path: str, reason: str, edited: Callable[[Draft], Draft]) -> CallToolResult:
        if not reason.strip():
            raise refusal("Give the `reason` for the change, which goes into the history.")

        with server.bundle() as published:
            bundle = server.latest.bundle
            unpublished = bundle.assets - published.publication.assets

        def stage(writer: Writer) -> bool:
            draft = writer.read(path)
            new = edited(draft)
            require_no_new_use(bundle, new.document, unpublished)
            kind = "Creation" if draft.original is None else "Update"
            detail = f"was written by {escaped(by)}: {escaped(clipped(reason, _MOST_REASON))}"
            return writer.stage(new, Note(kind, detail), author=by)

        return change(path, stage)

    def concept_named(id_: str) -> Document:
        with server.bundle() as published:
            page = published.find(id_)[0]
            if page.kind is not Kind.CONCEPT:
                raise UsageError(f"'{page.id}' is no concept; only a concept can be changed.")
            return server.latest.bundle.documents[page.path]

    @server.changing_tool
    def dispute(id: str, reason: str, quote: str = "") -> CallToolResult:
        """Say that a page is wrong, and why. `quote` is the words that are wrong.

        Its banner then warns readers until a person signs the page off.
        """
        page = concept_named(id)
        return change(page.path, lambda writer: stage_dispute(writer, page, by, reason, quote))

    if server.is_overlay:  # whose plugins may run what a page holds, or keep it secret
        return

    @server.overwriting_tool
    def edit_concept(id: str, old: str, new: str, reason: str) -> CallToolResult:
        """Replace `old`, which must stand once in the page's file, with `new`.

        Quote a few plain words: the file may spell a link otherwise than get_concept does.
        A person then reviews the change.
        """
        return edit(concept_named(id).path, reason, lambda draft: with_replacement(draft, old, new))

    @server.overwriting_tool
    def write_concept(id: str, markdown: str, reason: str) -> CallToolResult:
        """Write a new page, or replace one that you have just read with get_concept.

        `markdown` starts with frontmatter that has a `type`. A person then reviews it.
        """
        with server.bundle() as published:
            path = _path_to_write(published, server, id)

        def edited(draft: Draft) -> Draft:
            if draft.original is not None and server.read_texts.get(path) != draft.document.text:
                raise ChangedError(path, "It is not as you last read it; call get_concept first.")
            return rewritten(draft, markdown)

        return edit(path, reason, edited)


def _path_to_write(published: PublishedBundle, server: BundleServer, id_: str) -> str:
    """That of a published concept, or a free one. A hidden page is refused like a bad name."""
    path, documents = f"{without_suffix(id_.removeprefix('/'))}.md", published.publication.documents
    if path in documents and documents[path].kind is Kind.CONCEPT:
        return path
    is_taken = folded(path) in map(folded, server.latest.bundle.documents)
    is_reserved = folded(path).rpartition("/")[2] in ("index.md", "log.md")
    if is_taken or is_reserved or not is_plain_path(path) or server.leaves_out(path):
        raise RefusedError(
            id_, "No concept can be written there; give an id such as `rules/fares`."
        )
    return path
