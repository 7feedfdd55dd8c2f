import json
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from mkdocs_okf.learn.tasks.approval import user_state_path
from tests.learn.lab import SCORER, Lab, tasks

FIRST = "round-1-baseline-1"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("1 / 0", "exited with 1 (ZeroDivisionError"),
        ("print('{\"score\": 1}'); raise SystemExit(3)", "exited with 3"),
        ("print('{\"score\": NaN}')", "a finite"),
        ("print('{\"score\": 1e999}')", "a finite"),
        ("print('{\"score\": ' + '9' * 400 + '}')", "a finite"),
        ("print('{\"score\": true}')", "a finite"),
        ('print(\'{"score": "1"}\')', "a finite"),
        ("pass", "it printed ''"),
        ("while True: print('x' * 9999)", "more than 1 MB"),
    ],
)
def test_a_failure_is_no_score_and_the_output_waits_for_a_retry(lab, script, said):
    lab.start("--trust-scorer", scorer=script)
    assert said in lab.record(FIRST, "0.5", status=1)
    step = lab.next(status=1)
    assert (step["phase"], step["requests"], said in step["blocked"]) == ("baseline", [], True)
    Path("score.py").write_text(SCORER)
    assert "has changed since" in lab.learn("retry", status=1)
    lab.learn("trust")
    assert "Scored 1 output." in lab.learn("retry")
    assert "validation mean of 0.5" in lab.learn("status")


def test_a_time_out_ends_the_scorers_children(lab):
    script = """\
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-SEc", "import time; time.sleep(60)"])
with open("child", "w") as file: file.write(str(child.pid))
time.sleep(60)
"""
    lab.start("--trust-scorer", "--scorer-timeout=1", scorer=script)
    assert "took more than 1 s" in lab.record(FIRST, "0", status=1)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(Path("child").read_text()))
        for _ in range(500):
            if child.status() == psutil.STATUS_ZOMBIE:
                break
            psutil.wait_procs([child], 0.01)
        assert child.status() == psutil.STATUS_ZOMBIE


def test_a_score_by_hand_only_where_the_scorer_failed(lab):
    lab.start(scorer=SCORER)
    assert "only for a task that has no scorer" in lab.record(FIRST, "x", "--score=1", status=2)
    assert "is not approved" in lab.record(FIRST, "no number", status=1)
    assert "The scorer scores it" in lab.learn("record", FIRST, "--score=1", status=1)
    assert not Path("scored.txt").exists()
    lab.learn("trust")
    lab.next(status=1)
    assert "finite" in lab.learn("record", FIRST, "--score=nan", status=2)
    shown = json.loads(lab.learn("status", FIRST))
    assert (shown["output"], shown["task"]["reference"]) == ("no number", "ANSWER-SECRET1")
    lab.learn("record", FIRST, "--score=1")
    assert lab.next()["phase"] == "training"


def copied():
    shutil.copytree("ws", "copy")
    return Lab("copy")


def with_another_command():
    shutil.rmtree("ws")
    Lab().start("--scorer=echo 1")


def with_another_module():
    Path("rules.py").write_text("LIMIT = 2")


@pytest.mark.parametrize("change", [copied, with_another_command, with_another_module])
def test_an_approval_lapses(lab, change):
    Path("rules.py").write_text("LIMIT = 1")
    assert "rules.py" in lab.start("--trust-scorer", scorer=f"from rules import LIMIT\n{SCORER}")
    assert ", approved" in lab.learn("status")
    assert "okf learn trust" in (change() or lab).record(FIRST, "1", status=1)
    assert not Path("scored.txt").exists()


def test_a_workspace_cannot_hold_the_approvals(lab, monkeypatch):
    lab.start(scorer=SCORER)
    monkeypatch.setattr("mkdocs_okf.learn.tasks.approval.user_state_path", user_state_path)
    monkeypatch.setattr("platformdirs.api.PlatformDirsABC.user_state_path", Path("ws/state"))
    assert "holds the approvals" in lab.learn("trust", status=1)


def test_record_reports_the_failure_on_its_own_output(lab):
    lab.folder = "my work"
    lab.start("--trust-scorer", listed=tasks(1, 2), scorer=SCORER)
    lab.record("round-1-baseline-1", "one", status=1)
    said = lab.record("round-1-baseline-2", "two", status=1)
    assert "failed on round-1-baseline-2" in said
    assert "`okf learn retry 'my work'`" in said
