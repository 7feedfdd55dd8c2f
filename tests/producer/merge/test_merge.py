"""A produced page is edited by a person, and then produced again."""

import hashlib
import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import yaml

from mkdocs_okf.bundle.document import Reader
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.writer import writing
from producer.merge.base import fingerprint
from producer.merge.page import Grid, Page, Slot
from producer.merge.staging import NotOursError, Result, stage_page, stage_retirement

NOW = datetime(2030, 1, 2, tzinfo=UTC)
ID, TOTAL, DAY = ("`id`", "INT", "The key."), ("`total`", "REAL", ""), ("`day`", "DATE", "")


def page(rows=(ID, TOTAL), joins=("a", "b"), about="Orders.\n\nAll of them.", **fields):
    body = {
        "about": about,
        "Schema": "# Schema",
        "columns": Grid(("Column", "Type", "Description"), tuple(rows), gone="*dropped*"),
        "Joins": "# Joins" if joins else "",
        **{f"Joins:{name}": f"* Join {name}" for name in joins},
    }
    fields = {"type": "Table", "description": "Sales.", "tags": ("x",)} | fields
    return Page("orders.md", "db:shop", "orders", "maker/1", fields, body)


class File:
    def __init__(self, root):
        self.root, self.path = root, root / "orders.md"

    def put(self, wanted):
        with writing(self.root, NOW) as writer:
            outcome = stage_page(writer, wanted)
            writer.commit()
        return outcome

    def retire(self):
        with writing(self.root, NOW) as writer:
            outcome = stage_retirement(writer, "orders.md", "it is gone.")
            writer.commit()
        return outcome.result

    def edit(self, old, new):
        assert old in self.text
        self.path.write_bytes(self.text.replace(old, new, 1).encode())

    @property
    def text(self):
        return self.path.read_bytes().decode()

    @property
    def document(self):
        return Reader().read(self.root, "orders.md")


@pytest.fixture
def file(tmp_path):
    file = File(tmp_path)
    assert file.put(page()).result is Result.CREATED
    return file


def test_the_stored_base_is_as_specified(file):
    def hashed(text):
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    assert yaml.safe_load(file.document.head)["x-okf-produced"] == {
        "version": "1",
        "origin": "db:shop",
        "name": "orders",
        "fields": {"type": hashed("Table"), "description": hashed("Sales."), "tags": hashed("x")},
        "body": {
            "about": hashed("Orders. All of them.") + "/2",
            "Schema": hashed("# Schema"),
            "Joins": hashed("# Joins"),
            "Joins:a": hashed("* Join a"),
            "Joins:b": hashed("* Join b"),
        },
        "grids": {
            "columns": {"id": f"{hashed('INT')} {hashed('The key.')}", "total": hashed("REAL")}
        },
    }
    assert file.document.meta.extra == {}


NEW_DAY = page(rows=(ID, DAY, TOTAL))
CASES = {
    "an added section": (
        ("# Joins", "# Caveats\n\nMind the gap.\n\n# Joins"),
        NEW_DAY,
        "| `day` | DATE | |\n| `total` | REAL | |\n\n# Caveats\n\nMind the gap.\n\n# Joins",
        [],
    ),
    "text at the end": (
        ("* Join b\n", "* Join b\n\nMine.\n"),
        page(joins="abc"),
        "* Join b\n* Join c\n\nMine.\n",
        [],
    ),
    "a note, while the type changes": (
        ("| REAL | |", "| REAL | In euros. |"),
        page(rows=(ID, ("`total`", "NUMERIC", ""))),
        "| `total` | NUMERIC | In euros. |",
        [],
    ),
    "a note on both sides": (
        ("The key.", "Mine."),
        page(rows=(("`id`", "INT", "Theirs."), TOTAL)),
        "| `id` | INT | Mine. |",
        ["the description of `id` (the source now has “Theirs.”)"],
    ),
    "the same note on both sides": (
        ("The key.", "Ours."),
        page(rows=(("`id`", "INT", "Ours."), TOTAL)),
        "| `id` | INT | Ours. |",
        [],
    ),
    "a note on a column that is dropped": (
        ("| REAL | |", "| REAL | In euros. |"),
        page(rows=(ID,)),
        "| `total` | *dropped* | In euros. |",
        ["`total` (the source now has none)"],
    ),
    "a deleted row": (("| `total` | REAL | |\n", ""), NEW_DAY, "| `day` | DATE | |\n\n#", []),
    "an added row": (
        ("| `total`", "| `mine` | - | Virtual. |\n| `total`"),
        page(rows=(TOTAL, DAY)),
        "| --- |\n| `mine` | - | Virtual. |\n| `total` | REAL | |\n| `day` | DATE | |",
        [],
    ),
    "an added table column": (
        (
            "Column | Type | Description |\n| --- | --- | --- |\n| `id` | INT | The key. |\n"
            "| `total` |",
            "Column | Owner | Type | Notes |\n|-|-|-|-|\n| `id` | ops | INT | The key. |\n"
            "| `total` | |",
        ),
        page(rows=(("`id`", "BIGINT", "Key."), DAY, TOTAL)),
        "| `id` | ops | BIGINT | Key. |\n| `day` | | DATE | |",
        [],
    ),
    "a deleted table": (
        ("| Column | Type | Description |\n| --- | --- | --- |\n", ""),
        NEW_DAY,
        "# Schema\n\n| `id`",
        ["the type of `day` (the source now has “DATE”)"],
    ),
    "a formatter's work": (
        ("* Join a\n* Join b", "- Join\n  a\n- Join b"),
        page(joins="bc"),
        "# Joins\n\n- Join b\n- Join c\n",
        [],
    ),
    "a paragraph on both sides": (
        ("All of them.", "Most of them."),
        page(about="Sales."),
        "Orders.\n\nMost of them.",
        ["about (the source now has “Sales.”)"],
    ),
    "a link's definition inside a part": (
        ("Orders.\n", "Orders.\n\n[mine]: https://example.org\n"),
        page(about=""),
        "[mine]: https://example.org",
        ["about (the source now has none)"],
    ),
    "text under a heading that goes": (
        ("* Join b\n", "* Join b\n* Mine\n"),
        page(joins=()),
        "# Joins\n\n* Mine\n",
        [],
    ),
    "a remark after a column's name": (
        ("`total`", "**`total`** (net)"),
        page(rows=(ID, ("`total`", "NUMERIC", ""))),
        "| **`total`** (net) | NUMERIC | |",
        [],
    ),
    "a remark after the name of a column that is dropped": (
        ("`total`", "`total` (net)"),
        page(rows=(ID,)),
        "| `total` (net) | *dropped* | |",
        ["`total` (net) (the source now has none)"],
    ),
    "a renamed heading": (("# Schema", "## Columns"), NEW_DAY, "## Columns\n\n| Column", []),
    "a description": (("Sales.", "Mine. # why"), NEW_DAY, "description: Mine. # why\n", []),
    "a description on both sides": (
        ("Sales.", "Mine."),
        page(description="Theirs."),
        "description: Mine.\n",
        ["description (the source now has “Theirs.”)"],
    ),
    "a key": (("tags:", "owner: ops\ntags:"), page(description=""), "Table\nowner: ops\n", []),
    "a tag": (("[x]", "[x, mine]"), page(tags=("y",)), 'tags: [mine, "y"]\n', []),
    "a tag in a block": (
        (" [x]", "\n  - x\n  - 12 # mine"),
        page(tags=("z",)),
        "tags:\n  - 12 # mine\n  - z\n",
        [],
    ),
    "a removed tag": (("tags: [x]\n", ""), page(tags=("x", "z")), "tags: [z]\n", []),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("edit", "wanted", "holds", "conflicts"), CASES.values(), ids=CASES)
def test_what_a_person_wrote_survives(file, edit, wanted, holds, conflicts, line_end):
    file.edit(*edit)
    edited = file.text.replace("\n", line_end)
    file.path.write_bytes(edited.encode())
    assert file.put(page()).result is Result.UNCHANGED
    assert file.text == edited

    outcome = file.put(wanted)
    assert holds.replace("\n", line_end) in file.text
    assert list(map(str, outcome.conflicts)) == conflicts
    assert file.put(wanted).result is Result.UNCHANGED


CODE = "\n\n```py\nif a:\n    b\n```"


@pytest.mark.parametrize("rest", ["", CODE])
@pytest.mark.parametrize(
    ("ours", "other", "is_same"),
    [
        ("*No longer* **here**", "_No longer_ __here__", True),
        (r"\[c\] 5 \< 6 \_x a_b \~", r"[c] 5 < 6 \_x a\_b ~", True),
        ("> one two\n\n* a b\n  * c", "> one\n> two\n\n- a\n  b\n    - c", True),
        ("1. a\n2. b\n\n---", "1. a\n1. b\n\n________", True),
        ("| a | b |\n| --- | ---: |", "| a      | b |\n| ------ | -: |", True),
        (r"[a](/b_\(c\))", "[a](</b_(c)>)", True),
        ("a_b", "a*b", False),
        ("`_a_`", "`*a*`", False),
        (r"`a\.b`", "`a.b`", False),
        ("a > -1", "a > 1", False),
        ("```\n- a\n```", "```\n* a\n```", False),
        ("```\na\n  b\n```", "```\na\nb\n```", False),
    ],
)
def test_a_mark_is_blind_to_formatting_only(ours, other, is_same, rest):
    assert (fingerprint(ours + rest) == fingerprint(other + rest)) is is_same


def test_a_heading_that_a_person_wrote_is_not_written_again(file):
    file.put(page(joins=()))
    file.edit("| REAL | |\n", "| REAL | |\n\nA remark.\n\n# Joins\n\n* Mine\n")
    file.put(page(joins="a"))
    assert file.text.endswith("|\n\nA remark.\n\n# Joins\n\n* Join a\n* Mine\n")


def test_the_log_names_the_rows(file):
    file.put(page(rows=(("`id`", "TEXT", "The key."), DAY), description="New."))
    log = (file.root / "log.md").read_text()
    assert "was updated: added `day`; removed `total`; changed `id`, description." in log


def test_a_dropped_row_comes_back_to_its_note(file):
    file.edit("| REAL | |", "| REAL | In euros. |")
    file.put(page(rows=(ID,)))
    assert not file.put(page()).conflicts
    assert "| `total` | REAL | In euros. |" in file.text


def test_prose_stays_until_a_model_or_the_source_replaces_it(file):
    def with_text(part):
        return page(rows=(("`id`", "INT", part),), about=part, description=part)

    for part, shown in [
        (Slot(None, "Plain."), "Plain."),
        (Slot("Fine.", "Plain."), "Fine."),
        (Slot(None, "Plainer."), "Fine."),
        (Slot("", "Plainer."), "Plainer."),
        (Slot("Finer."), "Finer."),
        ("Comment.", "Comment."),
        (Slot(None, "Plain."), "Plain."),
    ]:
        assert not file.put(with_text(part)).conflicts
        assert file.text.count(shown) == 3


def test_a_retired_page_returns_unless_a_person_decided(file):
    assert file.retire() is Result.DEPRECATED
    assert file.document.status == "deprecated"
    file.put(page())
    assert "status" not in file.text

    file.retire()
    file.edit("status: deprecated", "status: stable")
    assert file.retire() is Result.UNCHANGED

    file.put(page())
    file.edit("status: stable", "status: deprecated")
    assert file.retire() is Result.UNCHANGED
    file.put(page())
    assert file.document.status == "deprecated"


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("x-okf-produced", "x-other", NotOursError, "has no `x-okf-produced`"),
        ("db:shop", "db:other", NotOursError, "describes orders of db:other"),
        ('version: "1"', "version: 2", RefusedError, "later release"),
        ("  name: orders\n", "", RefusedError, "is damaged"),
        ("{about: ", "{about: zz, z: ", RefusedError, "is damaged"),
        ("type: Table", "type: [", RefusedError, "not valid YAML"),
    ],
)
def test_a_file_without_a_usable_base_is_left_alone(file, old, new, error, message):
    file.edit(old, new)
    before = file.text
    with pytest.raises(error, match=message):
        file.put(NEW_DAY)
    assert file.text == before


def any_page(chance):
    def some(items):
        return [item for item in items if chance.random() < 0.6]

    rows = [
        (f"`c{n}`", chance.choice("AB"), chance.choice(["", "x", "y"]))
        for n in [*some(range(5)), 5]
    ]
    about = "\n\n".join(some(["One.", "```\ncode\n```", "> Two.", "---"]))
    made = page(rows, some("abcd"), about, tags=tuple(some("pq")), title=chance.choice(["", "T"]))
    return replace(made, body={**made.body, "end": chance.choice(["", "# End\n\nBye."])})


@pytest.mark.parametrize("seed", range(15))
def test_an_unedited_page_ends_as_if_it_were_new(tmp_path, seed):
    chance, file = random.Random(seed), File(tmp_path)
    for step in range(6):
        fresh = File(tmp_path / str(step))
        fresh.root.mkdir()
        wanted = any_page(chance)
        assert not file.put(wanted).conflicts
        fresh.put(wanted)
        assert file.document.body.strip() == fresh.document.body.strip()
        assert sorted(file.document.tags) == sorted(fresh.document.tags)
        assert file.document.title == fresh.document.title


@pytest.mark.parametrize("seed", range(15))
def test_no_word_of_a_person_is_lost_wherever_it_stands(file, seed):
    chance, words = random.Random(seed), []
    for step in range(8):
        head, body = file.text.split("\n---\n", 1)
        lines = body.split("\n")
        place = chance.randrange(len(lines))
        words.append(word := f"mine{step}")
        if chance.random() < 0.5:
            lines.insert(place, chance.choice(["{}", "\n{}\n", "* {}", "# {}"]).format(word))
        else:
            lines[place] = lines[place].removesuffix("|") + f" {word}"
        file.path.write_text(head + "\n---\n" + "\n".join(lines))
        wanted = any_page(chance)
        file.put(wanted)
        assert [word for word in words if word not in file.text] == []
        assert file.put(wanted).result is Result.UNCHANGED
