import json

from tests.sites import concept

LONG = "".join(f"## Part {n}\n\n{f'word{n} ' * 300}\n\n### Detail\n\nFine.\n\n" for n in range(5))


def test_the_verdict_comes_first_and_points_to_the_successor(okf, kb):
    body = "See [b](b.md). %%quokka%%\x1b[2J"
    kb.write(
        {"d/a.md": concept(body, status="deprecated", superseded_by="b.md"), "d/b.md": concept()}
    )
    assert okf("show kb d/a.md").splitlines() == [
        "Verdict on d/a: Deprecated, Unverified.",
        "Use [b](/d/b.md) instead.",
        'type: "Note"',
        "",
        "# a",
        "",
        "See [b](/d/b.md). \\x1b[2J",
    ]


def test_a_section_comes_with_its_subsections_and_the_names_of_the_others(okf, kb):
    kb.write({"a.md": concept(LONG)})
    page = json.loads(okf("show kb a#Part-1 --format json"))
    assert (page["section"], page["next_offset"], page["tier"]) == ("part-1", None, "unverified")
    assert page["text"] == f"## Part 1\n\n{'word1 ' * 300}\n\n### Detail\n\nFine."
    assert page["other_sections"][:4] == ["part-0", "detail", "detail-1", "part-2"]
    assert "has no section 'x'; try part-0, detail" in okf("show kb a#x", status=2)


def test_a_long_page_is_cut_and_can_be_read_to_its_end(okf, kb):
    kb.write({"a.md": concept(LONG)})
    assert "goes on.\nOther sections: #part-0 #detail" in okf("show kb a")
    offset, parts = 0, []
    while offset is not None:
        page = json.loads(okf(f"show kb a --format json --budget 1000 --offset {offset}"))
        offset = page["next_offset"]
        parts.append(page["text"])
    assert max(map(len, parts)) <= 1000
    assert " ".join(parts).split() == ["#", "a", *LONG.split()]


def test_a_page_that_is_no_concept_says_so(okf, kb):
    kb.write({"plain.md": "Text.", "bad.md": "---\ntype: [\n---\nText."})
    assert okf("show kb plain").startswith("Verdict on plain: Not a concept")
    assert "status is unknown" in okf("show kb bad")
    assert "did you mean 'plain'?" in okf("show kb plane", status=2)
    okf("show kb ../kb/plain.md/../../x", status=2)
