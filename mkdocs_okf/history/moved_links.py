"""Tells a page whose links only followed a move from one that says something else."""

import re
from dataclasses import replace

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.meaning import meaning_of_text
from mkdocs_okf.bundle.model import Document, Role, TargetKind
from mkdocs_okf.bundle.paths import index_of
from mkdocs_okf.history.past import Past

_AROUND = {
    Role.LINK: (r"(?<=[\s(<\[\"'])", r"(?=[\s)>\]|\\\"',}])"),
    Role.WIKILINK: (r"(?<=\[\[)", r"(?=[\s\]|\\])"),
    Role.EMBED: (r"(?<=\[\[)", r"(?=[\s\]|\\])"),
    Role.CITATION: (r"(?<=[\s\[,;])", r"(?=[\s:#,;\]])"),
}
_OUTSIDE = (TargetKind.EXTERNAL, TargetKind.ORIGINAL, TargetKind.HOST, TargetKind.PROSE)


class MovedLinks:
    def __init__(self, past: Past, bundle: Bundle) -> None:
        self._reader = bundle.reader
        files = (*bundle.documents, *bundle.assets)
        self._present = {
            old: path
            for path in files
            for old in past.earlier_paths(path)
            if old not in bundle.documents
        }
        ghosts = {
            old: replace(bundle.documents[new], path=old)
            for old, new in self._present.items()
            if new in bundle.documents
        }
        assets = bundle.assets | (self._present.keys() - ghosts.keys())
        self._resolvers = (
            bundle.resolver,
            Resolver(bundle.root.name, {**bundle.documents, **ghosts}, assets),
        )

    def is_all_that_changed(self, old_path: str, old_text: str, new: Document) -> bool:
        if not self._present:
            return False
        old = self._reader.parse(old_path, old_text.encode())
        before, after = (self._with_present_paths(each) for each in (old, new))
        return not old.fault and meaning_of_text("", before).hash == meaning_of_text("", after).hash

    def _with_present_paths(self, document: Document) -> str:
        text = document.text
        references = (*document.meta.path_fields(), *document.outline.references)
        for reference in dict.fromkeys(references):
            found = (resolver.resolve(document.path, reference) for resolver in self._resolvers)
            target = next((each for each in found if each.kind is not TargetKind.MISSING), None)
            if target and target.kind not in _OUTSIDE:
                path = index_of(target.path) if target.kind is TargetKind.FOLDER else target.path
                name = f"{self._present.get(path, path)}#{target.fragment}".encode().hex()
                before, after = _AROUND.get(reference.role, _AROUND[Role.LINK])
                text = re.sub(before + re.escape(reference.text) + after, f"x:{name}", text)
        return text
