"""Tasks from JSON Lines and CSV."""

import json
from pathlib import Path

import pytest

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.tasks.tables import Columns, read_table

COLUMNS = Columns({"instruction": "question", "reference": "answer"})


def started(lab, *options):
    lab.learn("start", *options)
    sets = json.loads(lab.journal.read_text().splitlines()[1])["event"]["tasks"]
    return {name: [task["id"] for task in tasks] for name, tasks in sets.items()}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.csv", 'question,answer,solution\n"Zoë, or not?",007,SECRET\n'.encode()),
        ("t.csv", "\ufeff Question ;Answer;\r\n\r\nZoë, or not?; 007;\r\n;;\r\n".encode()),
        ("t.csv", "\ufeffsep=|\r\nquestion|answer\r\nZoë, or not?|007\r\n".encode()),
        ("t.csv", '"sep=;";\nquestion;answer\nZoë, or not?;007'.encode()),
        ("t.tsv", "question\tanswer\nZoë, or not?\t007".encode("utf-16")),
        ("t.jsonl", '\ufeff\r\n{"question": "Zoë, or not?", "answer": "007", "x": 1}'.encode()),
    ],
)
def test_a_table_as_people_save_it(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (task,) = read_table(tmp_path / name, COLUMNS, "train")
    assert task.model_dump() == {
        "id": "train-1",
        "instruction": "Zoë, or not?",
        "reference": "007",
        "input": None,
        "files": [],
    }


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("t.csv", "question,answer\n", "holds no task"),
        ("t.csv", "q,answer\nWhy?,1", "give --instruction-column one of 'q', 'answer'"),
        ("t.csv", "question,answer\nA,1\nB,1,000", "t.csv:3: It has 3 cells under 2 headings"),
        ("t.csv", 'question,answer\n"A,1\nB,2', "This is not CSV"),
        ("t.csv", "question,answer,Answer\nA,1,2", "Two columns have one name"),
        ("t.csv", "question,answer\n,1", "t.csv:2: 'instruction' should not be empty"),
        ("t.jsonl", '{"question": "A", "answer": 1}\n{"question": ', "t.jsonl:2: This is not JSON"),
        ("t.csv", "Report,\nquestion,answer\nA,1", "put the headings in the first row"),
        ("t.jsonl", "1", "t.jsonl:1: This is no JSON object"),
        ("t.json", '[\n{"question": "A"}\n]', "It is a list"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(RefusedError, match=said):
        read_table(tmp_path / name, COLUMNS, "train")


def test_a_seed_decides_the_split(lab):
    Path("t.csv").write_text("id,instruction\n" + "".join(f"{n},Do {n}\n" for n in range(8)))
    options = ("--train=t.csv", "--split=50,25,25")
    first = started(lab, *options)
    assert first == {"train": ["3", "7", "5", "2"], "validation": ["4", "1"], "test": ["6", "0"]}
    assert started(type(lab)("other"), *options, "--seed=1") != first


def test_each_set_may_have_its_own_file_and_folder(lab):
    for name in ("train", "validation", "test"):
        Path(name).mkdir()
        Path(name, f"{name}.txt").write_text(name)
        Path(name, "t.csv").write_text(f"instruction,files\nSum it.,{name}.txt\n")
    found = started(lab, *(f"--{name}={name}/t.csv" for name in ("train", "validation", "test")))
    assert found == {"train": ["train-1"], "validation": ["validation-1"], "test": ["test-1"]}
    (file,) = lab.request()["material"]["task"]["files"]
    assert Path(file["path"]).read_text() == "validation"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "give --train with --validation or --split"),
        (["--split=half"], "write it like"),
        (["--split=1,1,1"], "too few tasks"),
        (["--split=1,1", "--validation=t.csv"], "give no other file"),
        (["--validation=t.csv"], "is the training task"),
        (["--split=1,1", "--score=exact"], "has no reference"),
    ],
)
def test_sets_that_do_not_fit(lab, options, said):
    Path("t.csv").write_text("instruction\nA\nB\n")
    assert said in lab.learn("start", "--train=t.csv", *options, status=2)
    assert not Path("ws").exists()
