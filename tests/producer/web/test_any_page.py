"""Random pages full of Markdown's punctuation, which must all stay text."""

import random
import re
from html import escape

from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from tests.producer.web.test_content import URL, markdown, read

TAGS = [
    *re.split(" ", "p div span b i s code pre h2 h3 ul ol li dl dt dd blockquote table tr td th"),
    *("sup", "q", "br", "hr", "summary", "soup"),
    *('a href="x"', 'img src="i" alt="^]"', 'div class="note"'),
]
WORDS = [
    *"`*_#-+=>1.)!^[](|\\&:\x01\x02\x06aé \n",
    *("``", "```", "~~", "~~~", "---", "amp;", "    ", "\n\n"),
    *("[[w]]", "[^n]", "[r]: /u", "[l](/u)", "<kbd>k</kbd>", "<!--c-->"),
]


def check_soup(seed):
    dice = random.Random(seed)

    def piece(depth):
        if depth == 0 or dice.random() < 0.4:
            return escape("".join(dice.choices(WORDS, k=dice.randint(1, 3))))
        tag = dice.choice(TAGS)
        inner = "".join(piece(depth - 1) for _ in range(dice.randint(0, 3)))
        return f"<{tag}>{inner}</{tag.split()[0]}>"

    source = "<title>T</title>" + "".join(piece(4) for _ in range(4))
    content = read(source)
    body = markdown(content)
    stream = list(tokens(body))
    assert not re.search(r"[\x00-\x08\x0b-\x1f]", body), source
    assert {t.target for t in stream if t.kind is TokenKind.OPEN} <= {
        None,
        URL[:-4] + "x",
        URL[:-4] + "i",
    }, source
    assert not {t.kind for t in stream} & {
        TokenKind.CITATION,
        TokenKind.NOTE_OPEN,
        TokenKind.INDENTED,
    }, source
    opened = [t.text for t in stream if t.kind is TokenKind.OPEN]
    assert "kbd" not in opened, source
    assert sum(bool(re.fullmatch(r"h\d", name)) for name in opened) == sum(
        bool(s.anchor) for s in content.sections
    ), source
    shown = "".join(t.text for t in stream if t.kind not in (TokenKind.OPEN, TokenKind.CLOSE))
    for word in ("[r]:", "<!--c-->"):
        assert shown.count(word) == source.count(escape(word)), source


def test_no_page_text_becomes_syntax():
    for seed in range(300):
        check_soup(seed)
