import pytest

from tests.bundle.samples import Load, computation, concept, found


@pytest.mark.parametrize(
    ("keys", "body", "title"),
    [
        ("title: Given", "# Heading", "Given"),
        ("", "# The `dock` *table*\n\n## Part", "The dock table"),
        ("", "Underlined\n===", "Underlined"),
        ("", "<!-- note -->\n# Heading\n```\n# a comment\n```", "Heading"),
        ("", "# One\n\n# Two", "file"),
        ("", "# Schema", "file"),
        ("", "Text first.\n\n# Heading", "file"),
        ("", "## Lower", "file"),
    ],
)
def test_title(load: Load, keys: str, body: str, title: str) -> None:
    assert load({"file.md": concept(keys, body)}).concepts["file"].title == title


@pytest.mark.parametrize(
    ("body", "targets"),
    [
        ("[a](x) ![b](y) [c][r]\n\n[r]: z", ["x", "y", "z"]),
        ("<a href='x'>a</a> <IMG SRC=\"y&amp;z\">", ["x", "y&z"]),
        ("<div>\n<a href=x>a</a>\n</div>", ["x"]),
        ("Claim.[^n]\n\n[^n]: See [a](x).", ["x"]),
        ("| h |\n|---|\n| [[x\\|label]] |", ["x"]),
        (
            "(At https://a.example/b_(c).) www.d.example,",
            ["https://a.example/b_(c)", "http://www.d.example"],
        ),
        ("见https://a.example/b。", ["https://a.example/b"]),
        ("Ask ops@a.example.", ["mailto:ops@a.example"]),
        ("[[1]](x) [https://a.example](y)", ["x", "y"]),
        ("`[a](x) [[y]]` <code>[[z]]</code>\n\n```\n[a](x)\n```\n\n    [a](x)", []),
        ("<!-- [a](x) <a href=y> -->", []),
        (r"\[[x]] \[\[y\]\] !\[[w]] [[z]]", ["z"]),
    ],
)
def test_what_counts_as_a_link(load: Load, body: str, targets: list[str]) -> None:
    links = load({"a.md": concept(body=body)}).links["a.md"]
    assert [link.reference.text for link in links] == targets


def test_a_citation_needs_a_source_or_a_definition(load: Load) -> None:
    body = "Ünï.[^Binder][^aside] `[^code]` \\[^escaped]\n\nMore.[^lost]\n\n[^aside]: Text."
    bundle = load({"a.md": concept("sources: {id: binder, resource: the binder}", body)})
    assert found(bundle) == ["a.md:7 unknown-citation"]


@pytest.mark.parametrize(
    ("keys", "body", "code"),
    [
        ("computation: q.sql", "# Computation\n```\ninline\n```", "from file"),
        ("computation: gone.sql", "# Computation\n```\ninline\n```", None),
        ("computation: ../outside.sql", "", None),
        ("", "```\nbefore\n```\n### computation\n```\nfirst\n```\n```\nsecond\n```", "first"),
        ("", "# Computation\n\n    indented\n\n```\nfenced\n```", "fenced"),
        ("", "# Computation\n\n    indented\n", "indented"),
        ("", "# Computation\n## Query\n```\ndeeper\n```", "deeper"),
        ("", "# Computation\n# Examples\n```\nafter\n```", None),
    ],
)
def test_computation(load: Load, keys: str, body: str, code: str | None) -> None:
    bundle = load({"a.md": computation(keys, body), "q.sql": "from file", "../outside.sql": "no"})
    chosen = bundle.computations.get("a.md")
    assert (chosen and chosen.code.strip()) == code
    assert any("missing-computation" in each for each in found(bundle)) == (code is None)
