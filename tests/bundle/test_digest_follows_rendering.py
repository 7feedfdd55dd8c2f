"""Whatever edit changes the words, structure, links or images of a page changes its digest."""

import random
import re
from functools import partial
from pathlib import Path

import lxml.html
import pytest

from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.embeds import Embeds
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import TargetKind
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.markdown.canonical import one_spaced
from mkdocs_okf.render.body import render_body
from mkdocs_okf.render.links import Destination, Embedded
from mkdocs_okf.site.text import THEME_DIR, load_text

WORDS = load_text([str(THEME_DIR)], "en")["page"]["body"]
IMAGES = {"a.png": b"red", "b.png": b"blue"}
BLOCKS = (
    "Plain *words* and **more** of ~~them~~, `in  code`, un*believ*able.",
    "## A heading {#own}",
    "- one\n- [ ] two\n  - three\n\n3. four",
    "| Plan | Days |\n|---|--:|\n| [[b|Basic plan]] | 30 |\n| `x \\| y` | 14 |",
    "See [b](b.md#part), [[b]], [it][ref], <https://e.org/a> and www.e.org.\n\n[ref]: b.md",
    "![One](a.png) then ![[b.png|20]] and <img src='a.png' width=20>",
    "![[b]]",
    "![[b#Part]]",
    "Paid %%never%% in ==cash==, <!-- or --> 5%% of it.",
    "%%\nA private\n\nnote\n%%",
    "The fee is $f = 5\\% + x_1$, \\(a^2\\) or $5.\n\n$$\ny = \\frac{a}{b} % why\n+ 1\n$$",
    "A claim[^n], a page^[b.md:12-14] and an aside^[in *place*]. ^block\n\n[^n]: A note.",
    '!!! danger "Never"\n    Drop the table.\n\n    ![Two](b.png)\n\nAfter it.',
    "??? note\n    Folded.",
    '=== "Europe"\n\n    Euros.\n\n=== "Asia"\n\n    ![Yen](a.png)',
    "> [!NOTE]\n> An alert.\n\n> [!tip]- Folded\n> A tip.",
    ":::warning[Careful]\nWet paint.\n:::",
    "```sql\nSELECT  1\n  FROM t\n```\n\n    indented",
    "<details><summary>More</summary>\n\n<b>Bold</b> <kbd>K</kbd>\n\n</details>",
    "<pre>a  b\n c</pre>\n\nA hard  \nbreak, 中文**“加粗”**的.",
)
SIGNS = (*"\\%|*_`$[]()!^=<>#-:~ \n3b", "    ", "\n\n", "%%", "> ", "b.png", "<!--", "-->")
STYLES = frozenset({"del", "em", "strong"})


def edited(text, pick):
    at = pick.randrange(len(text))
    return (
        text[:at] + pick.choice(["", pick.choice(SIGNS)]) + text[at + pick.choice([0, 1, 1, 4]) :]
    )


class Version:
    """The page `a`, in a bundle of these two bodies."""

    def __init__(self, bodies):
        texts = {
            f"{n}.md": f"---\ntype: Note\ntitle: T\n---\n{b}\n"
            for n, b in zip("ab", bodies, strict=True)
        }
        self.pages = {path: parse_document(path, text.encode()) for path, text in texts.items()}
        self.resolve = Resolver(Path("kb"), self.pages, IMAGES).resolve
        self.digest = Shown(
            Tree(self.resolve, self.pages.get, IMAGES.get), self.pages["a.md"]
        ).digest()

    def destination(self, page, reference):
        target = self.resolve(page.path, reference)
        if target.kind is TargetKind.MISSING:
            return Destination(None)
        url = IMAGES[target.path].decode() if target.path in IMAGES else target.path
        return Destination(f"{url}#{target.fragment}", is_image=target.path in IMAGES)

    def rendered(self):
        """Each word or empty element, with the elements that it lies in."""
        page = self.pages["a.md"]
        embeds = Embeds(page, self.resolve, self.pages.get)

        def embed(within, reference):
            if not (found := embeds.excerpt(within, reference)):
                return None
            destination = partial(self.destination, found.document)
            return Embedded(found.tokens, found.heading, destination, partial(embed, found))

        body = render_body(
            page.body,
            title="T",
            sources=(),
            destination=partial(self.destination, page),
            words=WORDS,
            embed=partial(embed, embeds.page),
        )
        html = body.html + "".join(f"<aside>{note.html}</aside>" for note in body.notes)
        html = re.sub(r"<(?=/?(?:div|li|ol|p|pre|td|ul)\b)", "\n<", html)  # as a browser parts them
        root = lxml.html.fragment_fromstring(html, create_parent=True)
        return one_spaced(root.text_content()).split(), list(pieces(root, (), frozenset()))


def pieces(element, around, styles):
    """Emphasis may nest either way, and a list may be loose."""
    attributes = sorted((k, " ".join(v.split())) for k, v in element.items() if k != "id")
    if element.tag in STYLES:
        styles |= {element.tag}
    elif element.tag != "p" and not (element.tag == "span" and element.xpath("ancestor::pre")):
        around = (*around, (element.tag, attributes))
        yield around, ""
    if element.tag == "pre":
        yield around, [line.rstrip() for line in element.text_content().rstrip().split("\n")]
    yield from (((around, styles), sign) for sign in element.text or "" if not sign.isspace())
    for child in element:
        yield from pieces(child, around, styles)
        yield from (((around, styles), sign) for sign in child.tail or "" if not sign.isspace())


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_that_keeps_the_digest_keeps_the_rendered_page(seed):
    pick = random.Random(seed)
    own = "\n\n".join([BLOCKS[seed % len(BLOCKS)], *pick.sample(BLOCKS, 2), "![[b#Part]]"])
    bodies = [own, f"Above.\n\n## Part\n\n{pick.choice(BLOCKS)}\n\n## Other\n\nBelow."]
    before = Version(bodies)
    shown, kept = before.rendered(), 0
    for _ in range(150):
        which = int(pick.random() < 0.3)
        changed = [edited(body, pick) if n == which else body for n, body in enumerate(bodies)]
        if changed != bodies and (after := Version(changed)).digest == before.digest:
            kept += 1
            assert after.rendered() == shown, changed[which]
    assert 0 < kept < 75
