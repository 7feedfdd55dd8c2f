"""`okf learn run --agent`, with shell scripts that do the tasks."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.learn.lab import NO_ACTION, events, has_ended, tasks, wait_until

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


def agent(script):
    Path("agent.sh").write_text(OTHER_ROLES + script)
    return "--agent=sh agent.sh"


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
    script = f"mktemp {met}/XXXX; until [ $(ls {met} | wc -l) -ge 2 ]; do sleep 0.02; done"
    assert "All rounds are done" in lab.learn(
        "run", agent(script), "--jobs=2", "--timeout=30", "--allow=met"
    )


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
    said = lab.learn(
        "run", agent(f"sleep 60 & echo $! > {child}; wait"), "--timeout=1", "--no-isolate", status=1
    )
    assert "it took more than 1 s" in said
    assert events(lab, "scored") == []
    wait_until(lambda: has_ended(child.read_text()))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("option", ["--no-isolate", "--allow=started"])
def test_a_run_that_is_ended_takes_its_agents_with_it_and_blames_none(lab, ending, option):
    lab.start("--score=exact")
    (started := Path("started").resolve()).touch()
    words = ["learn", "run", "ws", agent(f"sleep 60 & echo yes > {started}; wait"), option]
    own_state = os.environ | {"XDG_STATE_HOME": str(Path("state").resolve())}
    with subprocess.Popen([Path(sys.executable).with_name("okf"), *words], env=own_state) as run:
        wait_until(started.read_text)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(ending)
    assert len(children) > 2
    wait_until(lambda: all(has_ended(child.pid) for child in children))
    assert events(lab, "crashed") + events(lab, "replied") == []


def test_a_retry_tells_the_agent_why_its_reply_was_refused(lab):
    lab.start("--rounds=1", "--score=exact")
    script = """case $(cat) in
  *'"role": "agent"'*) echo Guess;;
  *'refused, because'*"'patterns' is missing"*) echo '{"patterns": []}';;
  *) echo {};;
esac"""
    Path("agent.sh").write_text(script)
    lab.learn("run", "--agent=sh agent.sh", status=1)
    assert "round-1-proposal: its reply" in lab.learn(
        "run", "--agent=sh agent.sh", "--retry", status=1
    )


def test_a_trace_comes_from_standard_error_and_the_named_file_and_only_in_training(lab):
    lab.start("--rounds=1", "--score=exact")
    lab.learn("run", agent('echo first > "$OKF_TRACE"; yes | head -c 3000000 >&2; echo last >&2'))
    baseline, training, *_ = (each["trace"] for each in events(lab, "replied"))
    assert (baseline, training[:7], training[-6:]) == ("", "first\ny", "y\nlast")
    assert len(training) < 20_100


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--isolate"], "add --agent"),
        (["--allow=ws"], "--allow is for a command"),
        (["--max-calls=9"], "--max-calls is for a model"),
        (["--agent=cat", "--model=gemini"], "Only one can answer"),
        (["--agent=cat", "--no-isolate", "--hide=tasks.json"], "omit --no-isolate"),
        (["--agent=cat", "--isolate", "--hide=taks.json"], "does not exist"),
        (["--agent=no-such-program"], "no-such-program"),
    ],
)
def test_options_that_do_not_fit(lab, options, said):
    lab.start("--score=exact")
    assert said in lab.learn("run", *options, status=2)
