"""`okf learn run --agent`, with shell scripts that do the tasks."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from mkdocs_okf.learn.agents.isolation import Isolation
from tests.learn.lab import NO_ACTION, tasks, wait_until

OTHER_ROLES = f"""\
request=$(cat)
case $request in
  *'"role": "maintainer"'*) echo '{{"patterns": []}}'; exit;;
  *'"role": "proposer"'*) echo '{json.dumps(NO_ACTION)}'; exit;;
esac
"""
FILE_SCORER = """\
import json, sys
files = {each["name"]: open(each["path"]).read() for each in json.load(sys.stdin)["files"]}
print(json.dumps({"score": 1, "feedback": json.dumps(files)}))
"""
needs_bubblewrap = pytest.mark.skipif(
    not (shutil.which("bwrap") or os.environ.get("OKF_REQUIRE_BUBBLEWRAP")),
    reason="bubblewrap is missing",
)


def agent(script):
    Path("agent.sh").write_text(OTHER_ROLES + script)
    return "--agent=sh agent.sh"


def events(lab, kind):
    lines = lab.journal.read_text().splitlines()[1:]
    return [event for line in lines if (event := json.loads(line)["event"])["kind"] == kind]


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_task_has_only_its_own_files_and_the_scorer_gets_what_it_wrote(lab):
    listed = tasks()
    for task, name in ((listed["train"][0], "other.txt"), (listed["validation"][0], "in.txt")):
        Path(name).write_text(name)
        task["files"] = [name]
    lab.start("--rounds=1", "--trust-scorer", listed=listed, skill="Try.", scorer=FILE_SCORER)
    script = """ls -A; cat SKILL.md; echo "$request" | grep -c /ws/
mkdir out; echo new > out/a.py; echo hidden > .cache; ln -s SKILL.md link"""
    lab.learn("run", agent(script))
    first = events(lab, "replied")[0]
    assert sorted(first["reply"]["output"].split()) == ["0", "SKILL.md", "Try.", "in.txt"]
    assert first["by"] == "okf-learn/sh"
    assert json.loads(events(lab, "scored")[0]["feedback"]) == {"out/a.py": "new\n"}


def test_jobs_run_at_once(lab):
    """Each waits for the other, so one at a time would run out of time."""
    lab.start("--rounds=1", "--score=exact", listed=tasks(validation=2))
    (met := Path("met").resolve()).mkdir()
    script = f"touch {met}/$$; until [ $(ls {met} | wc -l) -ge 2 ]; do sleep 0.02; done"
    assert "All rounds are done" in lab.learn("run", agent(script), "--jobs=2", "--timeout=30")


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo ANSWER-SECRET1; echo no key >&2; exit 3", "it exited with 3 (no key)"),
        ("yes", "it printed more than 1 MB"),
        ("touch $(seq 201)", "it wrote more than 200 files"),
    ],
)
def test_a_crash_is_not_scored_and_is_retried_only_on_request(lab, script, reason):
    lab.start("--rounds=1", "--score=exact")
    assert reason in lab.learn("run", agent(script), status=1)
    mended = agent("echo ANSWER-SECRET1")
    assert "with --retry" in lab.learn("run", mended, status=1)
    assert reason in lab.learn("status")
    assert events(lab, "replied") + events(lab, "scored") == []
    lab.learn("run", mended, "--retry")
    assert events(lab, "scored")[0]["score"] == 1


def test_a_reply_that_is_unusable_stays_open(lab):
    lab.start("--score=exact")
    assert "round-1-maintenance: its reply:1: This is not JSON" in lab.learn(
        "run", "--agent=echo Hello", status=1
    )
    assert "The next run tries 1 request again" in lab.learn("retry")
    assert lab.request()["id"] == "round-1-maintenance"


def test_the_time_limit_ends_the_agents_children(lab):
    lab.start("--score=exact")
    child = Path("child").resolve()
    said = lab.learn("run", agent(f"sleep 60 & echo $! > {child}; wait"), "--timeout=1", status=1)
    assert "it took more than 1 s" in said
    assert events(lab, "scored") == []
    wait_until(lambda: has_ended(child.read_text()))


def test_a_run_that_is_told_to_end_takes_its_agents_with_it_and_blames_none(lab):
    lab.start("--score=exact")
    (child := Path("child").resolve()).touch()
    words = ["learn", "run", "ws", agent(f"sleep 60 & echo $! > {child}; wait")]
    own_state = os.environ | {"XDG_STATE_HOME": str(Path("state").resolve())}
    with subprocess.Popen([Path(sys.executable).with_name("okf"), *words], env=own_state) as run:
        wait_until(child.read_text)
        run.send_signal(signal.SIGTERM)
    wait_until(lambda: has_ended(child.read_text()))
    assert events(lab, "crashed") + events(lab, "replied") == []


@needs_bubblewrap
@pytest.mark.parametrize("is_isolated", [False, True])
def test_isolation_hides_the_workspace_and_the_tasks(lab, is_isolated):
    Path("notes.txt").write_text("ANSWER-noted")
    lab.start("--rounds=1", "--score=exact")
    options = ("--isolate", "--hide=notes.txt") * is_isolated
    said = lab.learn("run", agent(f"grep -rl ANSWER- {Path.cwd()}/[ntw]*; true"), *options)
    assert ("A probe" in said) is is_isolated
    found = {Path(each).name for each in events(lab, "replied")[0]["reply"]["output"].split()}
    assert found == (set() if is_isolated else {"notes.txt", "tasks.json", "journal.jsonl"})


@needs_bubblewrap
def test_no_task_runs_unless_the_probe_passes(lab, monkeypatch):
    lab.start("--score=exact")
    isolated = (agent("echo"), "--isolate")
    assert "which the agent needs" in lab.learn("run", *isolated, "--hide=agent.sh", status=1)
    monkeypatch.setattr(Isolation, "around", lambda _, command, __: list(command))
    assert "The probe could read" in lab.learn("run", *isolated, status=1)
    Path("tasks.json").rename("moved.json")
    assert "is gone; name the tasks' present place" in lab.learn("run", *isolated, status=1)
    assert events(lab, "replied") == []


def test_isolation_says_why_it_cannot_work(lab, monkeypatch):
    lab.start("--score=exact")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    isolated = ("--agent=/bin/cat", "--isolate")
    assert "It needs bubblewrap" in lab.learn("run", *isolated, status=1)
    Path("bwrap").write_text("#!/bin/sh\necho No permissions to create a namespace >&2; exit 1")
    Path("bwrap").chmod(0o755)
    assert "No permissions to create a namespace" in lab.learn("run", *isolated, status=1)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--isolate"], "add --agent"),
        (["--timeout=900"], "--timeout is for a command"),
        (["--max-calls=9"], "--max-calls is for a model"),
        (["--agent=cat", "--model=gemini"], "Only one can answer"),
        (["--agent=cat", "--hide=tasks.json"], "add --isolate"),
        (["--agent=cat", "--isolate", "--hide=taks.json"], "does not exist"),
        (["--agent=no-such-program"], "no-such-program"),
    ],
)
def test_options_that_do_not_fit(lab, options, said):
    lab.start("--score=exact")
    assert said in lab.learn("run", *options, status=2)
