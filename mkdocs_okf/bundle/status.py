"""Tells which words for a status mean a draft or a retired page."""

import re
from difflib import get_close_matches
from functools import lru_cache

STABLE, DRAFT, DEPRECATED = "stable", "draft", "deprecated"

_NEAR_SPELLINGS = {DRAFT: DRAFT, DEPRECATED: DEPRECATED, "superseded": DEPRECATED}
_SYNONYMS = {
    **dict.fromkeys(("retired", "archived", "obsolete", "obsoleted", "deprecation"), DEPRECATED),
    **dict.fromkeys(("wip", "drafting", "candidate", "pending", "proposed", "rejected"), DRAFT),
}
_OTHER_WORDS = frozenset({"drift"})
_NEGATED = re.compile(r"\b(?:not|non|no longer|un)[\W_]*+(?:a |yet )?[a-z]++")
_WORK_IN_PROGRESS = re.compile(r"work[\W_]*+in[\W_]*+progress")


@lru_cache(maxsize=1024)
def flags_in(status: str) -> frozenset[str]:
    """Which of DRAFT and DEPRECATED a status says, as `Draft (v2)` or `depreciated` does."""
    text = _WORK_IN_PROGRESS.sub("wip", _NEGATED.sub(" ", status[:200].casefold()))
    return frozenset(filter(None, map(_flag, re.findall("[a-z]+", text))))


def status_rank(status: str) -> int:
    """Lower for a less current status."""
    flags = flags_in(status)
    return 0 if DEPRECATED in flags else 1 if flags else 3 if status.lower() == STABLE else 2


def _flag(word: str) -> str | None:
    if word in _SYNONYMS or word in _OTHER_WORDS:
        return _SYNONYMS.get(word)
    near = get_close_matches(word, [k for k in _NEAR_SPELLINGS if k[0] == word[0]], 1, 0.8)
    return _NEAR_SPELLINGS[near[0]] if near else None
