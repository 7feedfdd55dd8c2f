"""Finds what the parser leaves in text: bare URLs, wikilinks and undefined footnotes."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.tokens import WIKI, Token, TokenKind

_CJK_PUNCTUATION = "\u3000-\u303f\uff00-\uff0f\uff1a-\uff20\u2018-\u201f"
_PATTERN = re.compile(
    r"(?P<embed>!?)\[\[(?P<page>[^\[\]|]{1,300}+)(?:\|(?P<label>[^\[\]]{1,300}+))?\]\]"
    r"|\[\^(?P<citation>[^\s\[\]]{1,200}+)\]"
    rf"|(?<![A-Za-z0-9/.@-])(?P<url>(?:https?://|www\.)\w(?:(?!\[\^)[^\s<>\"{_CJK_PUNCTUATION}])*+)"
    r"|(?<![A-Za-z0-9_.+:/-])(?P<email>[A-Za-z0-9_.+-]{1,64}+@(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}\b)"
)
_BRACKETED = re.compile(r"\\?\[(?:\\?\[[^\[\]]*+\]\\?|\\?\^[^\[\]]*+)\]")
_FROM_MDFORMAT = re.compile(r"\\\[\[.*\]\\\]")
"""It respells every wikilink so."""
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_SIZE = re.compile(r"([0-9]{2,4})(?:x[0-9]+)?")
_TRAILING = "?!.,:;*_~'"
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def may_hold_more(text: str) -> bool:
    return "[[" in text or "[^" in text or "://" in text or "www." in text or "@" in text


def sized(alt: str, name: str = "") -> dict[str, str]:
    """An image's attributes, for a text such as `A saw|200`. `name` stands in for a bare size."""
    text, bar, last = alt.rpartition("|")
    size = _SIZE.fullmatch(last.strip()) if bar or name else None
    return {"alt": text.strip() or name, "width": size[1]} if size else {"alt": alt}


def inline_tokens(
    text: str, start: int, end: int, source: bytes, *, in_link: bool = False
) -> Iterator[Token]:
    """Split one run of text. The pieces all keep the run's range, which lies on one line."""
    written = source[max(start - 1, 0) : end].decode(errors="ignore").replace("\\|", "|")
    escaped = _only_escaped(written) if "\\[" in written else set()
    done = 0
    for match in _PATTERN.finditer(text):
        if match[0].removeprefix("!") in escaped or (in_link and not match["embed"]):
            continue
        if match.start() > done:
            yield Token(TokenKind.TEXT, text[done : match.start()], start, end)
        done = match.end()
        if match["citation"]:
            yield Token(TokenKind.CITATION, match["citation"], start, end)
            continue
        if match["page"]:
            page = match["page"].strip()
            label, link = (match["label"] or page).strip(), {"href": page, WIKI: ""}
            if match["embed"]:
                shown = sized(label, page) if match["label"] else {"alt": page}
                yield Token(TokenKind.OPEN, "img", start, end, {"src": page, **shown, WIKI: ""})
                continue
        elif match["url"]:
            label = _trimmed(match["url"])
            done = match.start() + len(label)
            link = {"href": f"http://{label}" if label.startswith("www.") else label}
        else:
            label, link = match["email"], {"href": f"mailto:{match['email']}"}
        yield Token(TokenKind.OPEN, "a", start, end, link)
        yield Token(TokenKind.TEXT, label, start, end)
        yield Token(TokenKind.CLOSE, "a", start, end)
    if done < len(text):
        yield Token(TokenKind.TEXT, text[done:], start, end)


def _only_escaped(written: str) -> set[str]:
    """What reads as a wikilink or footnote in the text, but has a backslash in the source."""
    spellings = set(_BRACKETED.findall(written))
    spellings = {_ESCAPE.sub(r"\1", s) if _FROM_MDFORMAT.fullmatch(s) else s for s in spellings}
    return {_ESCAPE.sub(r"\1", each) for each in spellings if "\\[" in each} - spellings


def _trimmed(url: str) -> str:
    """Without the punctuation and unmatched brackets that belong to the sentence."""
    surplus = {close: url.count(close) - url.count(opening) for close, opening in _BRACKETS.items()}
    end = len(url)
    while (last := url[end - 1]) in _TRAILING or surplus.get(last, 0) > 0:
        if last in surplus:
            surplus[last] -= 1
        end -= 1
    return url[:end]
