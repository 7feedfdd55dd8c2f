"""Tells whether a page asks never to be published. A slip errs on the side of hiding it."""

import re
from difflib import get_close_matches
from functools import lru_cache

from mkdocs_okf.bundle.frontmatter.yaml_tree import Pairs, Scalar

PRIVACY_KEYS = ("publish", "published", "private", "visibility")
_YES = frozenset({"true", "yes", "y", "on", "1"})
_NO = frozenset({"false", "no", "n", "off", "0"})
_ENTRY = re.compile(r"""(?:^|[{,])[ \t]*+["']?(\w++)["']?[ \t]*+[:=：]([^\n,}]*+)""", re.M)
_TOP_ENTRY = re.compile(r"""^["']?(\w++)["']?[ \t]*+[:=：](.*+)""", re.M)
_FIRST_WORD = re.compile(r"""[\s"'“”‘’\[]*+([\w./-]*+)""")


def is_private(keys: Pairs, head: str, unreadable: str) -> bool:
    """`head` is the frontmatter's text, in which a key may be given twice or lack its space.

    `unreadable` is the whole file if its frontmatter can't be read. Any line of that counts.
    """
    entries = [(key.text, value.text) for key, value in keys.pairs if isinstance(value, Scalar)]
    entries += (*_TOP_ENTRY.findall(head), *_ENTRY.findall(unreadable))
    return any(says_private(key, value) for key, value in entries)


def says_private(key: str, value: str) -> bool:
    meant = _key_meant(key.lower())
    word = meant and _FIRST_WORD.findall(value.lower())[0].rstrip(".")
    if not word or word == "null":
        return False
    is_exact = key.lower() == meant
    if meant == "visibility":
        return _is_like(word, "private")
    if meant == "private":
        return word in _YES or (is_exact and word not in _NO)
    # `published` often holds a date or a publisher, and `publish` a date.
    is_unclear = is_exact and meant == "publish" and word.isalpha() and word not in _YES
    return word in _NO or _is_like(word, "false") or is_unclear


@lru_cache(maxsize=4096)
def _key_meant(key: str) -> str | None:
    return next(iter(get_close_matches(key[:40], PRIVACY_KEYS, 1, 0.85)), None)


def _is_like(word: str, meant: str) -> bool:
    return bool(get_close_matches(word[:40], [meant], 1, 0.8))
