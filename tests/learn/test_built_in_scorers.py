"""`exact`, `number`, `choice` and `cells`."""

import json
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from mkdocs_okf.learn.events import BuiltInScorer
from mkdocs_okf.learn.tasks.scorers import built_in_score, usable_reference
from tests.learn.lab import events, tasks


@pytest.mark.parametrize(
    ("name", "reference", "right", "wrong"),
    [
        ("exact", "New York", [" New  York\n", "Hm.\nAnswer: New York"], ["new york", "", "York"]),
        ("exact", ["UK", "Britain"], ["Britain", "<answer>UK</answer>"], ["UK or Britain"]),
        ("exact", 7, ["7"], ["7.0"]),
        ("number", 1234.5, ["It is $1,234.50.", "1234.505", "1.2345e3"], ["1234.52", "none"]),
        ("number", "Two and three.\n#### -5", ["−5", "\\boxed{-5} of 9"], ["5", "3-5", "-5 or 6"]),
        ("number", "\\frac{1}{4}", ["0.25", "\\boxed{\\dfrac{2}{8}}"], ["1/0", "9" * 9000]),
        ("choice", "B", ["b", "(B)", "B. Rome", "The answer is B."], ["A", "Because", "A or B"]),
        ("choice", "A", ["Answer: A", "**A**"], ["A cat sat", "The answer is A cat"]),
    ],
)
def test_an_output_is_right_or_wrong(name, reference, right, wrong):
    scorer = BuiltInScorer(name=name, tolerance=0.01)
    scored = {text: built_in_score(scorer, "r", reference, text, {}) for text in right + wrong}
    assert [text for text, each in scored.items() if each.score] == right
    assert all(scored[text].feedback.startswith("The answer is") for text in wrong)


@pytest.mark.parametrize(
    ("name", "reference", "said"),
    [
        ("exact", None, "has no reference"),
        ("number", "3 or 4", "no number"),
        ("number", "1,5", "no number"),
        ("number", "#DIV/0!", "no number"),
        ("choice", "Rome", "no letter"),
        ("cells", "A1:B2", "names no cells"),
        ("cells", "lost.xlsx#A1", "can't be read"),
        ("cells", {"range": "A1:B1", "values": [[1]]}, "don't fill its range"),
    ],
)
def test_a_reference_that_cannot_be_met_is_refused(tmp_path, name, reference, said):
    with pytest.raises(ValueError, match=said):
        usable_reference(name, reference, tmp_path)


def workbook(name, *row):
    book = Workbook()
    book.active.title = "Q1 sums"
    book.active.append(["untested", *row])
    book.save(name)


@pytest.mark.parametrize(
    ("row", "feedback"),
    [
        ((0.1 + 0.2, date(2026, 1, 2), ""), ""),
        ((0.4, date(2026, 1, 2)), "B1 should be 0.3, and is 0.4."),
        (("=0.3", date(2026, 1, 2)), "B1 should be 0.3, and has no stored value."),
        ("no workbook", "The workbook can't be read: File is not a zip file."),
        (None, "The task must write or change one workbook, and it wrote 0."),
    ],
)
def test_cells_are_compared_with_those_of_the_answers_without_approval(lab, row, feedback):
    workbook("answers.xlsx", 0.3, date(2026, 1, 2))
    rows = "".join(f"{verb},answers.xlsx#'Q1 sums'!B1:D2\n" for verb in ("Sum.", "Add."))
    Path("t.csv").write_text(f"instruction,reference\n{rows}")
    lab.learn("start", "--train=t.csv", "--split=1,1", "--score=cells")
    Path("out.xlsx").write_text(str(row))
    if isinstance(row, tuple):
        workbook("out.xlsx", *row)
    lab.record("round-1-baseline-1", "Done.", *["--wrote=out.xlsx"] * bool(row))
    scored = json.loads(lab.journal.read_text().splitlines()[-1])["event"]
    assert (scored["score"], scored.get("feedback", "")) == (not feedback, feedback)


@pytest.mark.parametrize(
    ("tolerance", "output", "score"), [("1%", "-202", 1), ("1 %", "-202.1", 0), ("1", "-202", 0)]
)
def test_a_tolerance_in_per_cent_is_relative(lab, tolerance, output, score):
    listed = tasks()
    for task in (*listed["train"], *listed["validation"]):
        task["reference"] = "-200"
    assert "like 1%" in lab.start("--score=number", "--tolerance=-1%", listed=listed, status=2)
    lab.start("--score=number", f"--tolerance={tolerance}", listed=listed)
    lab.reply(output)
    assert events(lab, "scored")[0]["score"] == score
