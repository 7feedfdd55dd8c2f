"""A file's text, edited so that its encoding, its line ends and every other byte survive."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.errors import RefusedError

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_LINE_END = re.compile(r"\r\n|\r|\n")


class Splice(NamedTuple):
    """Replaces `Draft.text[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Draft:
    """A Markdown file on its way to being changed. Each edit returns a new draft."""

    path: str
    original: bytes | None
    """What the file held when it was read, or None if it did not exist."""
    _raw: str = ""
    _mark: bytes = b""
    _encoding: str = "utf-8"
    known: Document | None = field(default=None, compare=False)
    """A version that is parsed already."""

    @classmethod
    def of(cls, path: str, original: bytes | None) -> "Draft":
        data = original or b""
        marked = next((name for name in _MARKED if data.startswith("\ufeff".encode(name))), None)
        mark = "\ufeff".encode(marked) if marked else b""
        for encoding in (marked or "utf-8", "cp1252") if marked in (None, "utf-8") else (marked,):
            try:
                return cls(path, original, data[len(mark) :].decode(encoding), mark, encoding)
            except UnicodeDecodeError:
                continue
        raise RefusedError(path, "Its encoding is damaged or unknown; save it as UTF-8.")

    @cached_property
    def text(self) -> str:
        """With `\\n` line ends."""
        return self._raw.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def data(self) -> bytes:
        try:
            return self._mark + self._raw.encode(self._encoding)
        except UnicodeEncodeError as error:
            lacking = ascii(error.object[error.start])
            message = f"Its encoding can't hold {lacking}; save it as UTF-8, or leave that out."
            raise RefusedError(self.path, message) from error

    @cached_property
    def document(self) -> Document:
        if self.known and not self.known.fault and self.known.text == self.text:
            return self.known
        return parse_document(self.path, self.data)

    @property
    def is_changed(self) -> bool:
        return self.data != self.original

    @property
    def body_start(self) -> int:
        return len(self.text) - len(self.document.body)

    def offset_in_body(self, byte: int) -> int:
        """Where in `text` a Markdown token's offset lies."""
        return self.body_start + len(self.document.body.encode()[:byte].decode())

    def reversed(self) -> "Draft":
        """The change that takes this one back."""
        return replace(Draft.of(self.path, self.original), original=self.data)

    def spliced(self, *splices: Splice) -> "Draft":
        """New lines end as the line before them does. The splices must not overlap."""
        raw, shift, done = self._raw, 0, 0
        pairs = (match.start() for match in re.finditer("\r\n", raw))
        pair = next(pairs, None)
        parts = []
        for splice in sorted(splices, key=lambda each: each.start):
            span = []
            for offset in (splice.start, splice.end):
                while pair is not None and pair < offset + shift:
                    shift, pair = shift + 1, next(pairs, None)
                span.append(offset + shift)
            parts += [raw[done : span[0]], splice.text.replace("\n", self._line_end(span[0]))]
            done = span[1]
        return replace(self, _raw="".join(parts) + raw[done:])

    def appended(self, block: str) -> "Draft":
        """With a block of Markdown at the end, after a blank line."""
        text = self.text
        gap = "\n" * max(0, 2 - len(text) + len(text.rstrip("\n"))) if text else ""
        return self.spliced(Splice(len(text), len(text), gap + block))

    def _line_end(self, offset: int) -> str:
        raw = self._raw
        last = max(raw.rfind("\n", 0, offset), raw.rfind("\r", 0, offset))
        if last < 0:
            return found[0] if (found := _LINE_END.search(raw)) else "\n"
        return "\r\n" if raw.endswith("\r\n", 0, last + 1) else raw[last]
