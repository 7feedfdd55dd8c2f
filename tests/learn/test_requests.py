import json
import os
from pathlib import Path

import pytest

from tests.learn.lab import NO_ACTION, SCORER, Lab, pattern, proposal, tasks, undated


def with_task(**keys):
    listed = tasks()
    listed["train"][0] |= keys
    return listed


@pytest.mark.parametrize(
    ("listed", "said"),
    [
        ('{"train": [\n}', "tasks.json:2: This is not JSON"),
        ("[]", "should be an object"),
        ('{"train": [], "train": []}', "given twice"),
        ({**tasks(), "validation": []}, "'validation' should not be empty"),
        (with_task(answer="4"), "'train[0].answer' is not a known key"),
        (with_task(instruction=" "), "'train[0].instruction' should not be empty"),
        (with_task(input="\ud800"), "can't be used"),
        (with_task(id="SECRET1"), "Two tasks have the id"),
        (with_task(instruction="Do  SECRET1", input="in-SECRET1"), "is the training task 't1'"),
        (with_task(files=["../outside.txt"]), "outside the tasks' folder"),
        (with_task(files=["link.txt"]), "outside the tasks' folder"),
        (with_task(files=[".env"]), "is hidden"),
        (with_task(files=["missing.txt"]), "is no file"),
        (with_task(files=["tasks.json"]), "may hold answers"),
        (with_task(files=["score.py"]), "may hold answers"),
        (with_task(files=["old.jsonl"]), "may hold answers"),
    ],
)
def test_bad_tasks_start_nothing(lab, listed, said):
    for name in ("../outside.txt", ".env", "old.jsonl"):
        Path(name).write_text('{"format":1}\n' if name == "old.jsonl" else "text")
    os.symlink("../outside.txt", "link.txt")
    assert said in lab.start(listed=listed, scorer=SCORER, status=2)
    assert not Path("ws").exists()


def test_a_task_gets_the_skill_and_a_fixed_copy_of_its_files(lab):
    Path("rows.csv").write_text("1,2")
    lab.start(listed=with_task(files=["rows.csv"], id=7), skill="---\nname: sums\n---\nAdd up.\n")
    lab.learn("feedback", "--text=In the wiki.")
    Path("rows.csv").write_text("3,4")
    lab.scores(0)
    material = lab.request()["material"]
    copy = Path(material["task"]["files"][0].pop("path"))
    task = {"id": "7", "instruction": "Do t1", "input": "in-t1", "files": [{"name": "rows.csv"}]}
    assert [skill["name"] for skill in material.pop("skills")] == ["sums"]
    assert (material, copy.read_text()) == ({"skill": "Add up.\n", "task": task}, "1,2")
    copy.chmod(0o644)
    copy.write_text("changed")
    assert "no longer the task's file" in lab.learn("next", status=1)


@pytest.mark.parametrize("options", [(), ("--publish-runs",)])
def test_nothing_of_validation_reaches_the_wiki_or_its_readers(lab, options):
    lab.start("--rounds=3", *options, listed=tasks(1, 2))
    lab.scores(0, 1)
    lab.round(proposal("Bad."), 0.5, 0, patterns=[pattern()])
    lab.round(proposal("Good."), 1, 1)
    lab.scores(0)
    maintainer = lab.request()
    lab.reply({"patterns": []})
    proposer, wiki = lab.request(), undated(lab.wiki)
    assert "SECRET" not in json.dumps([maintainer, proposer, wiki])
    assert maintainer["material"]["runs"][0]["reference"] == "ANSWER-t1"
    history = proposer["material"]["history"]
    assert [(h["result"], h["candidate_mean"], h["diff"][-5:]) for h in history] == [
        ("admitted", 1, "Good."),
        ("rejected", 0.25, "+Bad."),
    ]
    for raw in ("in-t1", "out-training", "why-training"):
        assert (raw in json.dumps(wiki)) == bool(options)
    assert "ANSWER" not in json.dumps(wiki)


def test_the_maintainer_gets_a_bounded_sample_of_both_kinds(lab):
    listed = tasks(15)
    for task in listed["train"]:
        task["input"] += "x" * 50_000
    lab.start("--direction=minimize", listed=listed)
    lab.scores(0)
    lab.scores(*range(15))
    material = lab.request()["material"]
    assert [run["score"] for run in material["runs"]] == [14, 13, 12, 11, 10, 9, 8, 7, 3, 2, 1, 0]
    assert len(json.dumps(material)) < 30_000


def test_the_proposer_reads_the_wiki_as_people_left_it(lab):
    lab.start()
    lab.scores(0)
    lab.scores(0)
    long = [pattern(observation="o" * 4000, advice="a" * 4000) for _ in range(6)]
    lab.reply({"patterns": [pattern(advice="Wrong."), pattern(), *long]})
    lab.okf("deprecate", "ws/wiki", "patterns/pattern-1")
    lab.edit("patterns/pattern-2.md", "\nDo.", "\nDo it twice.")
    lab.okf("verify", "ws/wiki", "patterns/pattern-8", "--by=human:reviewer")
    (lab.wiki / "mine.md").write_text("---\ntype: Pattern\n---\nMy own.\n")
    material = lab.request()["material"]
    pages = {page["id"]: page for page in material["wiki"]}
    assert (next(iter(pages)), pages["pattern-8"]["trust"]) == ("pattern-8", "human-reviewed")
    assert "Do it twice." in pages["pattern-2"]["text"]
    assert "Wrong." not in json.dumps(material)
    assert (len(json.dumps(material)) < 41_000, material["pages_left_out"]) == (True, 2)
    assert "no current pattern" in lab.reply(proposal(sources=["pattern-1"]), status=1)
    lab.reply(proposal(sources=["page:mine"]))
    lab.scores(1)
    assert "- resource: /mine.md" in lab.read("skills/skill-1.md")


def test_a_new_batch_takes_over_skill_wiki_and_feedback(lab):
    lab.start("--rounds=1")
    lab.scores(0)
    lab.round(proposal(), 1, patterns=[pattern()])
    lab.learn("feedback", "--text=Be brief.")
    lab.edit("patterns/pattern-1.md", "\nDo.", "\nDo it twice.")
    later, before = Lab("later"), undated(lab.wiki)
    trained_on = {**tasks(prefix="new-"), "validation": tasks()["train"]}
    assert "is the training task" in later.start("--from=ws", listed=trained_on, status=2)
    later.start("--from=ws", listed=tasks(prefix="new-"))
    first = later.request()
    assert (first["id"], first["material"]["skill"]) == ("round-2-baseline-1", "Be exact.")
    later.scores(0.2)
    later.scores(0)
    material = later.request()["material"]
    assert material["feedback"][0]["text"] == "Be brief."
    assert "Do it twice." in material["wiki"][0]["text"]
    later.reply({"patterns": []})
    later.reply(proposal("Be more exact."))
    assert "admitted the candidate, as it scored better: mean 0.2 → 0.5" in later.scores(0.5)
    assert later.concept("skills/skill-1").status == "deprecated"
    later.round(NO_ACTION)
    assert (later.findings(), undated(lab.wiki)) == ([], before)
