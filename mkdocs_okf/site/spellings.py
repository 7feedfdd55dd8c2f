"""Tags and types that differ only in case are one, under the spelling that most pages use."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.bundle.paths import nfc


@dataclass(frozen=True, slots=True)
class Spellings:
    types: Mapping[str, str]
    tags: Mapping[str, str]
    untyped: str
    """The type under which a concept with none is listed, as there are under `overlay`."""

    @classmethod
    def of(cls, documents: Sequence[Document], untyped: str) -> "Spellings":
        types = _usual(each.type or untyped for each in documents if each.kind is Kind.CONCEPT)
        return cls(types, _usual(tag for each in documents for tag in each.tags), untyped)

    def type_of(self, document: Document) -> str | None:
        return self.types[document.type or self.untyped] if document.kind is Kind.CONCEPT else None

    def tags_of(self, document: Document) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.tags[tag] for tag in document.tags))


def _usual(names: Iterable[str]) -> dict[str, str]:
    counts = Counter(names)
    by_use = sorted(counts, key=lambda name: (-counts[name], name))
    usual = {nfc(name).casefold(): name for name in reversed(by_use)}
    return {name: usual[nfc(name).casefold()] for name in counts}
