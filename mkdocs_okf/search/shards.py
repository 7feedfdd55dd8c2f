"""Split a site into indexes that Pagefind builds one by one and the browser searches together.

Pagefind needs some forty times the size of its text in memory. And while a site is served, an edit
leaves all shards but one as they were.
"""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.search.documents import SearchText

SHARD_SIZE = 8_000_000
"""Characters of text. Each shard costs a reader one more request for each word of a query."""


@dataclass(frozen=True, slots=True)
class Shard:
    name: str
    """Changes whenever its index would."""
    number: int
    documents: dict[str, SearchText]
    """By the URL of their page."""


def split(documents: dict[str, SearchText]) -> Sequence[Shard]:
    count = sum(len(each.words.words) for each in documents.values()) // SHARD_SIZE + 1
    groups: list[dict[str, SearchText]] = [{} for _ in range(count)]
    for url, document in documents.items():
        groups[zlib.crc32(url.encode(errors="replace")) % count][url] = document
    shards = []
    for number, group in enumerate(filter(None, groups)):
        digest = hashlib.sha256(str(number).encode())
        for document in group.values():
            digest.update(document.words.words.encode() + document.lines)
        shards.append(Shard(digest.hexdigest()[:16], number, group))
    return shards
