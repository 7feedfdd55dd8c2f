"""Cut text into the words that Pagefind indexes. `search/words.js` does the same to queries.

Pagefind splits only at white space, so it would miss `order_id` in `SUM(o.order_id)`, and any
Chinese word on a site in another language. Each space added here follows a SEAM or a pair of
characters, so that an excerpt can be put together again.
"""

import re

# These are ASCII punctuation, the only thing that Pagefind keeps in the text and out of the index.
SEAM = "`~"
"""Says that the space after it is not the author's."""
GLUE = "`^"
"""Stands for the space before a lone dash, which as a word of its own would break a phrase."""
END = "~`~`"
"""Ends the text that excerpts may quote."""

# Thai, kana and Han: scripts that put no space between words.
_UNSPACED = "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Punctuation between words. An underscore or an apostrophe is part of one, as is the dot in 3.5.
_JOINT = re.compile(
    r"[!-&(-/:-@\[-^`{-~\u2010-\u2018\u201a-\u2027\u2190-\u22ff\u3001-\u3004\u3008-\u301f\u30fb"
    r"\uff01-\uff0f\uff1a-\uff20](?=\w)(?<!\s.)(?!(?<=\d[.,])\d)"
)
_BEFORE_LONE_MARK = re.compile(r"[ \n](?=[^\w\s]++(?!\S))(?<=\S.)", re.S)
_INVISIBLE = re.compile("[\u200b\ufeff]")  # Pagefind and the browser would count words differently


def segment(text: str) -> str:
    words = in_pairs(_JOINT.sub(_part, text if text.isascii() else _INVISIBLE.sub("", text)))
    return _BEFORE_LONE_MARK.sub(GLUE, words).replace(SEAM + GLUE, "")


def in_pairs(text: str) -> str:
    return text if text.isascii() else UNSPACED_RUN.sub(_pairs, text)


def _part(joint: re.Match[str]) -> str:
    return f"{joint[0]}{SEAM} "


def _pairs(match: re.Match[str]) -> str:
    """A word for each character and the next, which finds any phrase without a dictionary."""
    run, text = match[0], match.string
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    pairs = " ".join(run[i : i + 2] for i in range(len(run)))
    return (f"{SEAM} " if before.strip() else "") + pairs + (f"{SEAM} " if after.strip() else "")
