"""The catalog: what ranks, filters and labels a hit, so that none of those needs its text."""

import gzip
import json
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from mkdocs_okf.search.records import Record

_Value = TypeVar("_Value", bound=Hashable)


def catalog(records: Sequence[Record], ids: Mapping[str, str]) -> bytes:
    """Gzipped JSON, as `search/catalog.js` reads it. `ids` are Pagefind's, by URL.

    Values that repeat are listed once and referred to by position.
    """
    kinds = _numbered([(r.entry.type, r.entry.standing, r.is_listing) for r in records])
    tags = _numbered([tag for record in records for tag in record.tags])
    layouts = [record.text.words.layout for record in records]
    content = {
        "kinds": [
            {"type": type_, "standing": standing.for_scripts(), "isListing": is_listing}
            for type_, standing, is_listing in kinds
        ],
        "tags": list(tags),
        # A title's words can be counted, and the rest packs best as columns of small numbers.
        "descriptions": [each.description_end - each.title_end for each in layouts],
        "labels": [each.labels_end - each.description_end for each in layouts],
        "bodies": [each.body_length for each in layouts],
        "ids": [ids[r.entry.url] for r in records],
        "pages": [
            [
                r.entry.title,
                r.entry.url,
                kinds[r.entry.type, r.entry.standing, r.is_listing],
                [tags[tag] for tag in dict.fromkeys(r.tags)],
            ]
            for r in records
        ],
        "successors": {
            r.entry.url: {
                "title": r.successor.title,
                "url": r.successor.url,
                "standing": r.successor.standing.for_scripts(),
            }
            for r in records
            if r.successor
        },
    }
    return gzip.compress(json.dumps(content, separators=(",", ":")).encode(), 6, mtime=0)


def _numbered(values: list[_Value]) -> dict[_Value, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}
