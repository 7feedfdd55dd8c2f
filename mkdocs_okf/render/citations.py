"""Numbers footnotes and cited pages, and joins those that name a source to it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from mkdocs_okf.bundle.model import Reference, Source


class Citations:
    """Sources are numbered as they are listed, and whatever else is cited as it is met."""

    def __init__(
        self,
        sources: Sequence[Source],
        defined: Iterable[str],
        page_of: Callable[[Reference], Hashable],
    ) -> None:
        """`page_of` gives the same for any two references to one page."""
        self.cited: list[Source | Reference | str] = list(sources)
        """By number: the sources, then pages and the labels of footnotes."""
        self.counts: Counter[int] = Counter()
        self._defined, self._page_of = set(defined), page_of
        self._sources = sources
        self._footnotes: dict[Hashable, int] = {}
        for number, source in enumerate(sources, 1):
            self._footnotes.setdefault(source.id and source.id.casefold(), number)

    def cite_footnote(self, label: str) -> int | None:
        label = label.casefold()
        if label not in self._footnotes and label not in self._defined:
            return None
        return self._cite(self._footnotes, label, label)

    def cite_page(self, reference: Reference) -> int:
        return self._cite(self._pages, self._page_of(reference), reference)

    @cached_property
    def _pages(self) -> dict[Hashable, int]:
        numbered = reversed(list(enumerate(self._sources, 1)))
        return {self._page_of(source.resource): number for number, source in numbered}

    def _cite(self, numbers: dict[Hashable, int], key: Hashable, what: Reference | str) -> int:
        if key not in numbers:
            self.cited.append(what)
            numbers[key] = len(self.cited)
        self.counts[numbers[key]] += 1
        return numbers[key]
