"""Numbers footnotes, and joins those that name a source to it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mkdocs_okf.bundle.model import Source
from mkdocs_okf.markdown.tokens import Token, TokenKind


def split_notes(tokens: Iterable[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    """The body without its footnote definitions, and each definition by its folded label."""
    notes: dict[str, list[Token]] = {}
    stack: list[list[Token]] = [[]]
    opens, closes = TokenKind.NOTE_OPEN, TokenKind.NOTE_CLOSE
    for token in tokens:
        if token.kind is opens:
            stack.append([])
            notes.setdefault(token.text.casefold(), stack[-1])
        elif token.kind is closes:
            stack.pop()
        else:
            stack[-1].append(token)
    return stack[0], notes


class Citations:
    """Sources are numbered as they are listed, and other footnotes after them, as they are met."""

    def __init__(self, sources: Sequence[Source], defined: Iterable[str]) -> None:
        self.labels = [source.id.casefold() if source.id else None for source in sources]
        self.counts: Counter[int] = Counter()
        self._defined = set(defined)
        self._numbers: dict[str | None, int] = {}
        for number, label in enumerate(self.labels, 1):
            self._numbers.setdefault(label, number)

    def cite(self, label: str) -> tuple[int, int] | None:
        """The footnote's number, and which citation of it this is."""
        label = label.casefold()
        if label not in self._numbers:
            if label not in self._defined:
                return None
            self.labels.append(label)
            self._numbers[label] = len(self.labels)
        number = self._numbers[label]
        self.counts[number] += 1
        return number, self.counts[number]
