"""Test tasks, and the gain that `okf learn report` finds on them."""

import json
import os
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from mkdocs_okf.learn.study import paired_bootstrap, sign_test
from tests.learn.lab import NO_ACTION, has_ended, proposal, tasks, wait_until

AGENT = Path(__file__).with_name("scripted_agent.py")


def with_tests(count):
    held_back = [{"id": f"HELD{n}", "instruction": f"Do HELD{n}"} for n in range(count)]
    return {**tasks(), "test": held_back}


def studied(lab, before, after, *options):
    """The report, when these are the scores of the starting and of the retained skill."""
    lab.start("--rounds=1", *options, listed=with_tests(len(before)))
    lab.scores(0.5)
    lab.round(proposal(), 0 if options else 1)
    assert "The test tasks are open" in lab.learn("report", status=1)
    lab.scores(*before, *after)
    return json.loads(lab.learn("report", "--format=json"))


def test_a_study_by_a_command_survives_a_kill(lab):
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    Path("tasks.csv").write_text("Word,Answer\n" + "".join(f"{w},{w.upper()}\n" for w in words))
    Path("skill.md").write_text("Copy the word.")
    columns = ("--input-column=word", "--reference-column=answer", "--instruction=Copy it.")
    options = ("--split=1,1,4", "--score=exact", "--rounds=2", "--skill=skill.md")
    assert "8 test tasks will stay" in lab.learn("start", "--train=tasks.csv", *columns, *options)
    calls, waiting = Path("calls").resolve(), Path("waiting").resolve()
    agent = "--agent=" + shlex.join([sys.executable, "-SE", *map(str, (AGENT, calls, waiting))])
    assert "Round 1 admitted the candidate" in lab.learn("run", agent, "--jobs=2", "--no-isolate")
    before_the_report = calls.read_text()

    waiting.touch()
    okf = Path(sys.executable).with_name("okf")
    own_state = os.environ | {"XDG_STATE_HOME": str(Path("state").resolve())}
    with subprocess.Popen(
        [okf, "learn", "report", "ws", agent, "--no-isolate"], env=own_state
    ) as process:
        wait_until(waiting.read_text)
        wait_until(lambda: lab.journal.read_text().count('"scored","request":"round-2-test') == 2)
        assert "Another run is at work" in lab.learn("report", status=1)
        process.kill()
    wait_until(lambda: has_ended(waiting.read_text()))
    waiting.unlink()

    said = lab.learn("report")
    assert "Difference:     1, with a 95% interval from 1 to 1" in said
    for text in (said, lab.read("studies/study-2.md"), lab.read("skills/skill-1.md")):
        assert "The agent was not isolated" in text
    report = json.loads(lab.learn("report", "--format=json"))
    assert report == {
        "format": 1,
        "tasks": 8,
        "direction": "maximize",
        "won": 8,
        "lost": 0,
        "starting_mean": 0,
        "retained_mean": 1,
        "interval": [1, 1],
        "may_be_luck": False,
        "is_isolated": False,
        "conclusion": "This gain is unlikely to be chance.",
        "validation_means": [0, 1, 1],
        "page": "ws/wiki/studies/study-2.md",
    }
    requests = list(map(json.loads, calls.read_text().splitlines()))
    counts = Counter(each["id"] for each in requests)
    assert [id_ for id_, count in counts.items() if count > 1] == ["round-2-test-3"]
    tested = Counter(r["material"]["task"]["input"] for r in requests if "-test-" in r["id"])
    assert (len(tested), tested.total()) == (8, 17)
    wiki = "".join(file.read_text() for file in lab.wiki.rglob("*.md"))
    assert not [word for word in tested if word in (before_the_report + wiki).lower()]
    assert "line [0.000000, 1.000000, 1.000000]" in lab.read("studies/study-2.md")
    assert "Copy the word in capitals." in lab.read("skills/skill-1.md")
    assert lab.findings() == []


@pytest.mark.parametrize(
    ("before", "after", "may_be_luck", "conclusion"),
    [
        ([0] * 3, [1] * 3, True, "This gain may be luck."),
        ([0, 0, 0, 1, 1, 0], [1, 1, 1, 0, 1, 0], True, "This gain may be luck."),
        ([0, 1], [1, 0], True, "There is no gain on the test tasks"),
        ([1] * 6, [0] * 6, False, "This loss is unlikely to be chance."),
    ],
)
def test_the_report_says_when_it_may_be_luck(lab, before, after, may_be_luck, conclusion):
    report = studied(lab, before, after)
    assert report["may_be_luck"] is may_be_luck
    low, high = report["interval"]
    assert low <= round(report["retained_mean"] - report["starting_mean"], 9) <= high
    for text in (report["conclusion"], lab.learn("report"), lab.read("studies/study-1.md")):
        assert conclusion in text


def test_lower_scores_are_a_gain_where_they_are_sought(lab):
    report = studied(lab, [3] * 6, [1] * 6, "--direction=minimize")
    assert (report["won"], report["interval"]) == (6, [-2, -2])
    assert report["conclusion"].startswith("This gain is unlikely")


def test_test_tasks_wait_for_the_end_and_run_once_if_no_skill_was_admitted(lab):
    lab.start("--rounds=1", listed=with_tests(2))
    assert "has not ended" in lab.learn("report", status=1)
    assert "is not open" in lab.record("round-1-test-1", "early", status=1)
    lab.scores(0)
    lab.round(NO_ACTION)
    assert "HELD" not in lab.learn("next") + lab.learn("status")
    lab.learn("report", status=1)
    lab.scores(1, 0)
    assert "No candidate was admitted" in lab.learn("report")


def test_a_test_task_must_be_new(lab):
    listed = tasks()
    listed["test"] = [{**listed["validation"][0], "id": "again"}]
    assert "is the validation task 'SECRET1'" in lab.start(listed=listed, status=2)
    lab.start()
    assert "has no test tasks" in lab.learn("report", status=1)


def test_the_statistics_agree_with_the_binomial_distribution():
    """Of 100 tosses of a fair coin, 95% give 40 to 60 heads."""
    assert paired_bootstrap([0, 1] * 50) == pytest.approx((0.4, 0.6), abs=0.011)
    assert (sign_test(6, 0), sign_test(1, 9), sign_test(0, 0)) == (2 / 64, 22 / 1024, 1)
