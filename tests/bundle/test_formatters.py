"""Real formatters never change the digest, and a change to what a page says always does."""

import random
import re
import shutil
import subprocess

import mdformat
import pytest

from mkdocs_okf import load_bundle
from mkdocs_okf.bundle.digest import digest, digest_alone
from mkdocs_okf.bundle.document import parse_document
from tests.bundle.samples import PROJECT, write
from tests.javascript import require_npm_package

WORDS = ("fare", "dock", "naïve", "snake_case", "a&b", "2*", "C#", "<", "中文，", "\\[x\\]", "5%")

# Those that both formatters leave as they show. docs/outdating.md names the others.
DIALECTS = ("=={}==", "b^[{}.md]", "$x^{{{}}}$", "![[{}]]", "c^[{}]")


class Author:
    """Writes pages in any of Markdown's spellings. Each `@N@` is a fact that may be changed."""

    def __init__(self, seed):
        self.random, self.facts = random.Random(seed), 0

    def fact(self):
        self.facts += 1
        return f"@{self.facts}@"

    def phrase(self, breaks=" "):
        pick, word = self.random.choice, f"w{self.fact()}"
        forms = ("{}", "*{}*", "_{}_", "**{}**", "__{}__", "***{}***", "`{}`", "`` {} ``", "~~{}~~")
        links = (
            "[fee](../é {}.md)",
            "[fee](<a {}.md> 't')",
            "[{}][ref]",
            "<https://e.org/{}>",
            "![fee](/{}.png)",
        )
        inline = pick((*forms, *links, "{}[^n]", "<kbd>{}</kbd>", "[[{}]]", *DIALECTS)).format(word)
        return pick(breaks).join((pick(WORDS[:4]), inline, "and", pick(WORDS), self.fact()))

    def prose(self):
        return " ".join(self.phrase(" \n") for _ in range(self.random.randint(1, 4))).replace(
            "\n<", " <"
        )

    def block(self, depth=0):
        pick = self.random.choice
        match pick(
            [
                "prose",
                "heading",
                "code",
                "table",
                "rule",
                "callout",
                *["list", "quote"] * (depth < 2),
            ]
        ):
            case "heading" if depth == 0:
                return pick(["## {}", "### {} ###", "{}\n---"]).format(self.phrase())
            case "code":
                code = f"SELECT  {self.fact()}\n  FROM *t*"
                return pick(["```sql\n{}\n```", "~~~~\n{}\n~~~~"]).format(code)
            case "table":
                return f"a|b\n-|:-:\n{self.phrase()}|  `x \\| y`\n| | {self.fact()} |"
            case "callout":
                return pick(["> [!NOTE]\n> {}", "> [!tip] A title\n> {}"]).format(self.phrase())
            case "rule" if depth == 0:
                return pick(["***", "- - -", "______"])
            case "quote":
                return "> " + self.blocks(depth + 1).replace("\n", "\n> ")
            case "list":
                marker, gap = pick(["- ", "*   ", "+ ", "1. ", "3) "]), pick(["\n", "\n\n"])
                items = (
                    self.blocks(depth + 1).replace("\n", "\n" + " " * len(marker)) for _ in "ab"
                )
                return f"{self.phrase()}:\n\n" + gap.join(marker + item for item in items)
        return self.prose()

    def blocks(self, depth):
        more = (self.block(depth) for _ in range(self.random.randint(0, 1 if depth else 5)))
        return "\n\n".join((self.prose(), *more))

    def page(self):
        head = (
            f"type:   Note\ntitle: 'Fare {self.fact()}'\nlimits: [ 1,   {self.fact()} ]\n"
            f"description: >\n  {'A long line. ' * 9}\n  It has {self.fact()}.\n"
            f'sources:\n- {{resource: ../b{self.fact()}.md, title: "{"Long " * 20}"}}\n'
        )
        notes = f"[^n]: A note, {self.fact()}.\n[^m]: w{self.fact()}\n\n[ref]: /r{self.fact()}.md\n"
        return f"---\n{head}---\nSee[^n] and[^m] [it][ref].\n\n{self.blocks(0)}\n\n{notes}"


PAGES = {f"made/p{seed}.md": Author(seed).page() for seed in range(60)}


def spelled(page, changed=None):
    return re.sub(r"@(\d+)@", lambda fact: fact[1] + "0" * (fact[0] == changed), page)


def with_mdformat(root, extensions=(), **options):
    for file in root.rglob("*.md"):
        mdformat.file(file, extensions={"gfm", "frontmatter", *extensions}, options=options)


def with_prettier(root, *options):
    program = require_npm_package("prettier/bin/prettier.cjs")
    subprocess.run(
        ["node", program, "--write", "--embedded-language-formatting=off", *options, "."],
        cwd=root,
        check=True,
        capture_output=True,
    )


FORMATTERS = {
    "mdformat": with_mdformat,
    "mdformat, wrapping": lambda root: with_mdformat(root, ["footnote"], wrap=40, number=True),
    "prettier": with_prettier,
    "prettier, wrapping": lambda root: with_prettier(
        root, "--prose-wrap=always", "--print-width=40"
    ),
}


@pytest.mark.parametrize("name", FORMATTERS)
def test_formatting_never_changes_it(tmp_path, name):
    def read():
        bundle = load_bundle(tmp_path)
        return {id_: (digest(bundle, each), each.text) for id_, each in bundle.concepts.items()}

    shutil.copytree(PROJECT / "bundles", tmp_path, dirs_exist_ok=True)
    write(tmp_path, {path: spelled(page) for path, page in PAGES.items()})
    before = read()
    FORMATTERS[name](tmp_path)
    after = read()
    assert [id_ for id_ in before if before[id_][0] != after[id_][0]] == []
    assert sum(before[id_][1] != after[id_][1] for id_ in before) > len(PAGES)


@pytest.mark.parametrize("path", list(PAGES)[:20])
def test_a_changed_word_number_link_heading_level_or_line_of_code_always_does(path):
    page = PAGES[path]
    edited = [spelled(page, fact) for fact in re.findall(r"@\d+@", page)]
    for old, new in (("\n## ", "\n### "), ("SELECT  ", "SELECT "), ("3) ", "4) ")):
        edited += [spelled(page).replace(old, new, 1)] * (old in spelled(page))
    hashes = {
        digest_alone(parse_document(path, text.encode())) for text in (spelled(page), *edited)
    }
    assert len(hashes) == len(edited) + 1
