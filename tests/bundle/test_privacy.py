"""A page that asks not to be published, as people write that."""

import pytest

from mkdocs_okf.bundle.document import parse_document

PRIVATE = [
    *("publish: false", "published: false", "private: true", "visibility: private"),
    *("Publish: False", "publish: no", 'publish: "false"', "PRIVATE: YES", "visibility: Private"),
    *("publish:false", "publish: flase", "publish: not yet", "pubish: false", "privat: true"),
    *("publish: false # for now", "private: has salaries", "publish: “false”", "publish = false"),
    *("publish: false\npublish: true", "publish: false\ntags: [a, b", "visibility: [private]"),
    *("tags: [\n  publish: false", "publish:\n  false"),
]
PUBLIC = [
    *("publish: true", "published: 2026-02-03", "published: March 2026", "publish: 2026-02-03"),
    *("private: false", "private:", "visibility: public", "publisher: Nobody", "primate: Gorilla"),
    *("columns:\n  - {name: a, private: true}", "description: |\n  publish: false"),
]


def is_private(text):
    return parse_document("a.md", text.encode()).meta.is_private


@pytest.mark.parametrize("keys", PRIVATE + PUBLIC)
def test_each_spelling(keys):
    assert is_private(f"---\ntype: Note\n{keys}\n---\nText.\n") == (keys in PRIVATE)


@pytest.mark.parametrize(
    "text",
    [
        "---\npublish: false\n---\nA page with no type.",
        "---\n{type: Note, publish: false}\n---\n",
        "<!-- x -->\n---\npublish: false\n---\n",
        "# Title\n\n---\npublish: false\n---\n",
        "```yaml\n---\ntype: Note\nprivate: true\n---\n```\n",
        "+++\npublish = false\n+++\n",
        "---\ntype: Note\n---\n---\npublish: false\n---\n",
        "---\ntype: Note\npublish: false\n\nThe block is never closed.",
    ],
)
def test_frontmatter_that_is_out_of_place(text):
    assert is_private(text)


def test_an_example_in_the_text_hides_nothing():
    assert not is_private("---\ntype: Note\n---\nWrite this:\n\n```yaml\npublish: false\n```\n")
