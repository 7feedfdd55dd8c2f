"""What an agent's command can and can't see."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mkdocs_okf.learn.agents.isolation import Isolation
from tests.learn.lab import events, tasks
from tests.learn.test_command_agent import OTHER_ROLES, agent
from tests.sites import write_files

pytestmark = pytest.mark.skipif(
    not (shutil.which("bwrap") or os.environ.get("OKF_REQUIRE_BUBBLEWRAP")),
    reason="bubblewrap is missing",
)
SCORER = """\
import json, sys  # HIDDEN-in-the-scorer
given = json.load(sys.stdin)
print(json.dumps({"score": int(given["output"].strip() == given["task"]["reference"])}))
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    write_files(tmp_path / "home", {"notes.txt": "HIDDEN-in-a-note ANSWER-noted"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def commit():
    git = "git -c user.name=A -c user.email=a@example.org"
    subprocess.run(f"git init -q; git add .; {git} commit -qm Start", shell=True, check=True)


def first_output(lab):
    return events(lab, "replied")[0]["reply"]["output"]


def test_an_agent_with_a_shell_finds_no_answer_and_two_skills_improve_from_its_traces(
    lab, monkeypatch
):
    for name, work in (("upper", "tr a-z A-Z"), ("reverse", "rev")):
        script = f'#!/bin/sh\n[ "${{1%%:*}}" = nothing ] && echo "${{1#*:}}" | {work}\n'
        write_files(Path(name), {"SKILL.md": "Run scripts/do.sh.", "scripts/do.sh": script})
        Path(name, "scripts/do.sh").chmod(0o755)
    rows = [
        {"input": f"{kind}:{word}", "reference": answer, "note": "HIDDEN-in-the-tasks"}
        for word in ("ab", "cd", "ef")
        for kind, answer in (("upper", word.upper()), ("reverse", word[::-1]))
    ]
    options = ["--instruction=Do it.", "--rounds=2"]
    for number, name in enumerate(("train", "validation", "test")):
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows[2 * number :][:2])))
        options.append(f"--{name}={name}.jsonl")
    shutil.copy("test.jsonl", "tasks.jsonl")
    Path("score.py").write_text(SCORER)
    commit()
    lab.okf("learn", "start", "next-door", *options)
    lab.okf("learn", "feedback", "next-door", "--text=HIDDEN-next-door")
    scorer = f"--scorer={sys.executable} -SE score.py"
    lab.learn("start", *options, scorer, "--trust-scorer", "--skill=upper", "--skill=reverse")
    monkeypatch.setenv("STUDY", os.getcwd())
    command = f"--agent=sh {Path(__file__).with_name('shell_agent.sh')}"

    assert "it exited with 1 (found" in lab.learn("run", command, "--no-isolate", status=1)
    assert lab.learn("run", command, "--retry", "--jobs=2").count("admitted the candidate") == 2
    lab.learn("report", command)
    report = json.loads(lab.learn("report", "--format=json"))
    assert (report["starting_mean"], report["retained_mean"], report["is_isolated"]) == (0, 1, True)
    assert "HIDDEN" not in lab.journal.read_text()

    pages = "".join(file.read_text() for file in lab.wiki.rglob("*.md"))
    assert ("PURPOSE of upper" in pages, "no script took" in pages) == (True, False)
    assert lab.findings() == []
    assert "Nothing was written" in lab.learn("export", "out", status=1)
    assert '| [ "${1%%:*}" = reverse ]' in lab.learn("export", "out", reply="y\n")
    assert subprocess.check_output(["out/upper/scripts/do.sh", "upper:xy"]) == b"XY\n"
    assert "PURPOSE" not in Path("out/reverse/SKILL.md").read_text()


def test_the_answers_stay_hidden_in_a_folder_that_is_allowed_and_in_the_report(lab):
    listed = {**tasks(), "test": [{"id": "t", "instruction": "T", "reference": "ANSWER-t"}]}
    lab.start("--rounds=1", "--trust-scorer", listed=listed, scorer=f"# ANSWER-\n{SCORER}")
    shutil.copytree("ws", "next-door")
    commit()
    write_files(Path(), {"seen.txt": "ANSWER-allowed", "more.txt": "ANSWER-hidden"})
    here = Path.cwd()
    looks = agent(f"grep -rl 'ANSWER[-]' {here}; git -C {here} log --format=%s; true")
    lab.learn("run", looks, "--allow=.", "--hide=more.txt")
    lab.learn("report", looks)
    outputs = {
        each["reply"]["output"] for each in events(lab, "replied") if "output" in each["reply"]
    }
    assert outputs == {f"{here}/seen.txt\n"}


def test_an_agent_has_its_installation_and_its_settings_which_it_cannot_change(lab, home):
    script = (
        f"#!/bin/sh\n{OTHER_ROLES}cat ~/tool/lib/a ~/.helper/key ~/notes.txt; touch ~/.helper/b"
    )
    files = {"tool/bin/main": f"{script}; true", "tool/lib/a": "library "}
    write_files(home, {**files, ".helper/key": "key", ".local/bin/other": "", ".local/lib/x": ""})
    (home / "tool/bin/main").chmod(0o755)
    (home / ".local/bin/helper").symlink_to("../../tool/bin/main")
    lab.start("--rounds=1", "--score=exact")
    lab.learn("run", f"--agent={home}/.local/bin/helper")
    assert (first_output(lab), (home / ".helper/b").exists()) == ("library key", False)


def test_python_runs_from_its_environment_with_the_modules_beside_its_script(lab):
    write_files(Path(), {"main.py": "import replies, yaml", "replies.py": "print('Found.')"})
    lab.start("--rounds=1", "--score=exact")
    lab.learn("run", f"--agent={sys.executable} main.py", status=1)
    assert first_output(lab) == "Found.\n"


def test_no_task_runs_unless_the_probe_passes(lab, monkeypatch):
    lab.start("--score=exact")
    assert "which the agent needs" in lab.learn("run", agent("echo"), "--hide=agent.sh", status=1)
    monkeypatch.setattr(Isolation, "around", lambda _, command, __: list(command))
    assert "The probe could read" in lab.learn("run", agent("echo"), status=1)
    assert events(lab, "replied") == []


def test_without_bubblewrap_a_run_says_so_and_a_report_that_needs_it_is_refused(lab, monkeypatch):
    held_back = [{"id": "t", "instruction": "T", "reference": "a"}]
    lab.start("--rounds=1", "--score=exact", listed={**tasks(), "test": held_back})
    lab.learn("run", agent("echo"))
    monkeypatch.setenv("PATH", str(Path.cwd()))
    assert "it needs bubblewrap" in lab.learn("report", "--agent=/bin/cat", status=1)
    Path("bwrap").write_text("#!/bin/sh\necho No permissions to create a namespace >&2; exit 1")
    Path("bwrap").chmod(0o755)
    assert "No permissions" in lab.learn("run", "--agent=/bin/cat", "--isolate", status=1)
    assert "is not isolated" in lab.learn("run", "--agent=/bin/cat")
    assert "was not isolated" in lab.learn("report")
