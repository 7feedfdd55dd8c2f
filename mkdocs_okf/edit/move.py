"""Moves a page or a folder, and keeps every link and every review as it was."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import IN_BUNDLE, V3, Shown
from mkdocs_okf.bundle.files import Excluded
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.links.spellings import new_spellings, spellings
from mkdocs_okf.bundle.model import Document, Fault, Kind, Reference, Target, TargetKind
from mkdocs_okf.bundle.moves import Move
from mkdocs_okf.bundle.old_digests import digest_v2
from mkdocs_okf.bundle.paths import ancestors, index_of, is_markdown, parent
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.index import START, generated_list, update_indexes
from mkdocs_okf.edit.markup import code, link
from mkdocs_okf.edit.verify import with_digest
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.verdicts import Verdict


def stage_move(
    writer: Writer, bundle: Bundle, verdicts: Mapping[str, Verdict], move: Move
) -> list[Draft]:
    """Returns the pages whose links change. Raises RefusedError, and then stages nothing."""
    disk.require_movable(bundle.root, move)
    page = bundle.documents.get(move.old)
    if page and not (
        page.is_content and bundle.reader.parse(move.new, b"").is_content and is_markdown(move.new)
    ):
        message = "Only a page can become a page; an index or a log moves with its folder."
        raise RefusedError(move.new if page.is_content else move.old, message)
    if move.old in bundle.assets and is_markdown(move.new):
        raise RefusedError(move.new, f"'{move.old}' is no page; keep its suffix.")
    mover = _Mover(bundle, move)
    drafts = [mover.moved(each, verdicts.get(each.id)) for each in bundle.documents.values()]
    kept = (mover.with_reviews(draft, verdicts) for draft in drafts if draft)
    changed = [draft for draft in kept if draft.is_changed]
    name = link(page.title if page else move.new, f"/{move.new}")
    entry = f"**Move**: {name} was moved from {code(move.old)}."
    writer.stage_move(move, changed, None if page and page.meta.is_private else entry)
    return changed


def require_still_excluded(root: Path, move: Move, excluded: Excluded) -> None:
    """Raises RefusedError for a move that would publish a file which the site excludes."""
    files = (root / move.old, *(root / move.old).rglob("*"))
    for path in (file.relative_to(root).as_posix() for file in files if file.is_file()):
        if excluded(path) and not excluded(move.after(path)):
            message = "The site excludes it, and would publish it after this move"
            raise RefusedError(path, f"{message}; exclude {quoted(move.after(path))} first.")


def stage_indexes(
    writer: Writer, bundle: Bundle, move: Move, excluded: Excluded
) -> list[RefusedError]:
    """After a move, the lists that `okf index` keeps above both places, if it keeps any."""
    indexes = {index_of(folder) for path in move for folder in ancestors(path)}
    existing = indexes & bundle.documents.keys()
    by_hand = {path for path in existing if START not in bundle.documents[path].body}
    if by_hand == existing:
        return []
    kept = indexes - by_hand
    return update_indexes(writer, bundle, lambda path: path not in kept or excluded(path))


class _Mover:
    def __init__(self, bundle: Bundle, move: Move) -> None:
        self._bundle, self._move = bundle, move
        documents = {
            move.after(path): replace(document, path=move.after(path))
            for path, document in bundle.documents.items()
        }
        if page := bundle.documents.get(move.old):  # its file's name may have been its title
            documents[move.new] = bundle.reader.parse(move.new, page.text.encode())
        self._documents = documents
        self._resolver = Resolver(bundle.root, documents, set(map(move.after, bundle.assets)))

    def moved(self, document: Document, verdict: Verdict | None) -> Draft | None:
        """With its links as they must be after the move. None if it has nothing to do with that."""
        path, links = document.path, self._bundle.links[document.path]
        is_moving = self._move.after(path) != path
        is_led_astray = any(not self._still_leads(path, *each) for each in links)
        if document.fault is Fault.FILE or not (is_moving or is_led_astray):
            return None
        if not is_led_astray and not (verdict and verdict.current):
            return None
        draft = replace(Draft.of(path, disk.read(self._bundle.root, path)), known=document)
        draft = draft.spliced(*set(self._splices(draft)))
        new = self._bundle.reader.parse(self._move.after(path), draft.data)
        if START not in document.body:
            self._require_same_targets(document, new)
        self._documents[new.path] = new
        return draft

    def _still_leads(self, origin: str, reference: Reference, old: Target) -> bool:
        """A broken link stays as broken as it was, or finds the page that has come."""
        if self._is_from_top(origin, reference):
            return True
        new = self._resolver.resolve(self._move.after(origin), reference)
        if old.kind is TargetKind.MISSING:
            return new.path in (old.path, self._move.after(old.path))
        is_same = new.kind is old.kind and new.path == self._move.after(old.path)
        return old.kind not in IN_BUNDLE or (is_same and new.loose <= old.loose)

    def _is_from_top(self, origin: str, reference: Reference) -> bool:
        """Whether it names a file beside the bundle by its path from the top of the repository."""
        source = self._bundle.file_sources.get(origin, {}).get(reference)
        return bool(source and source.path.startswith("../") and reference.text[0] != ".")

    def _splices(self, draft: Draft) -> Iterator[Splice]:
        document, new_folder = draft.document, parent(self._move.after(draft.path))
        generated = range(*generated_list(draft) or (0, 0)) if document.kind is Kind.INDEX else ()
        for reference, start, end in spellings(document, draft.text):
            if start in generated and parent(document.path) in ancestors(self._move.old):
                continue  # `stage_indexes` writes it anew
            old = self._bundle.resolver.resolve(document.path, reference)
            if self._still_leads(document.path, reference, old):
                continue
            for text in new_spellings(
                reference, old, self._move.after(old.path), document.folder, new_folder
            ):
                if self._still_leads(document.path, reference._replace(text=text), old):
                    yield Splice(start, end, text)
                    break

    def _require_same_targets(self, old: Document, new: Document) -> None:
        links = self._bundle.links[old.path]
        references = [*new.meta.path_fields(), *new.outline.references]
        for position, (reference, target) in enumerate(links):
            is_kept = len(references) == len(links) and self._still_leads(
                old.path, references[position], target
            )
            if not is_kept and target.kind in IN_BUNDLE:
                message = f"The link {quoted(reference.text)} can't be rewritten; write it plainly."
                raise RefusedError(old.path, message, reference.line)

    def with_reviews(self, draft: Draft, verdicts: Mapping[str, Verdict]) -> Draft:
        """Once every page is `moved`. A review that would lapse gets the new digest.

        Digest v3 follows the record of moves, so that is rarely one of those. A signed review is
        never changed.
        """
        bundle, move = self._bundle, self._move
        old, new = bundle.documents[draft.path], self._documents[move.after(draft.path)]
        counting = verdicts[old.id].current if old.id in verdicts else ()
        current = [each for each in counting if each not in bundle.proofs]
        if not current:
            return draft
        data = bundle.tree.data
        tree = Tree(self._resolver.resolve, self._documents.get, lambda p: data(move.before(p)))
        shown, in_v2 = Shown(tree, new), digest_v2(tree, new)
        lost = bundle.digests.get(old.path, set()) - shown.digests((*bundle.moves, move))
        lapsing = [v for v in current if v.version == V3 and (v.digest or "").lower() in lost]
        keeps_meaning = in_v2 == digest_v2(bundle.tree, old)
        older = [
            each
            for each in current
            if each.version != V3 and (each.digest or "").lower() != in_v2
            if each.digest or not keeps_meaning
        ]
        return with_digest(with_digest(draft, lapsing, shown.digest()), older, in_v2)
