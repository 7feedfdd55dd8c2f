import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mkdocs_okf.learn import events
from mkdocs_okf.learn.journal import Journal
from tests.learn.lab import NO_ACTION, SCORER, Lab, pattern, proposal, tasks, undated


def finish(lab):
    """Returns the requests that were open."""
    replies = {"maintainer": {"patterns": [pattern()]}, "proposer": proposal(sources=["pattern-1"])}
    done = []
    while requests := lab.next()["requests"]:
        id_, role = requests[0]["id"], requests[0]["role"]
        lab.record(id_, replies.get(role, "1" if "validation" in id_ else "0"))
        done.append(id_)
    return done


def pages(lab):
    """The log's entries may come in another order."""
    files = undated(lab.wiki)
    return {**files, "log.md": sorted(files["log.md"].splitlines())}


def test_phases_keep_their_order_and_repeats_are_harmless(lab):
    lab.start("--rounds=1")
    assert "is not open" in lab.record("round-1-training-1", "early", status=1)
    lab.record("round-1-baseline-1", "a", "--score=0")
    before = lab.journal.read_bytes()
    assert lab.record("round-1-baseline-1", "a", "--score=0").count("No change") == 2
    assert "another reply" in lab.record("round-1-baseline-1", "b", status=1)
    assert "awaits no score" in lab.learn("record", "round-1-baseline-1", "--score=1", status=1)
    assert "is not open" in lab.record("round-1-proposal", NO_ACTION, status=1)
    assert lab.journal.read_bytes() == before
    lab.round(NO_ACTION)
    ended = {"round": 1, "phase": "done", "blocked": None, "open": 0, "requests": []}
    assert lab.next() == {"format": 1, **ended}


def test_a_kill_after_any_write_repeats_no_work_and_gives_the_same_wiki(lab, monkeypatch):
    scored, moments = [], []

    def score(_, request, material):
        scored.append(request)
        return events.Scored(request=request, score=float(material["output"]))

    def watched(write):
        def write_and_copy(*arguments):
            write(*arguments)
            moments.append(shutil.copytree("ws", f"killed-{len(moments)}"))

        return write_and_copy

    monkeypatch.setattr("mkdocs_okf.learn.workspace.score", score)
    monkeypatch.setattr("mkdocs_okf.learn.workspace.reason_to_refuse", lambda *_: None)
    lab.start("--rounds=1", skill="Try.", scorer=SCORER)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", watched(os.replace))
        patch.setattr(Journal, "append", watched(Journal.append))
        asked, every_score = finish(lab), list(scored)
    assert len(moments) > 20
    for killed in map(Lab, moments):
        past = [json.loads(line)["event"] for line in killed.journal.read_text().splitlines()[1:]]
        replies, scores = (sum(e["kind"] == kind for e in past) for kind in ("replied", "scored"))
        scored.clear()
        assert (finish(killed), scored) == (asked[replies:], every_score[scores:])
        assert pages(killed) == pages(lab), killed.folder


def test_a_start_that_was_cut_short_can_be_run_again(lab):
    lab.start()
    lab.journal.rename("ws/journal.starting")
    assert "is no workspace" in lab.learn("status", status=2)
    lab.start()
    assert "a workspace already" in lab.start(status=2)


@pytest.mark.parametrize(("cut", "open_"), [(1, "training"), (2, "baseline"), (60, "baseline")])
def test_a_torn_last_line_is_set_aside(lab, cut, open_):
    lab.start(listed=tasks(1, 1))
    lab.scores(0)
    whole = lab.journal.read_bytes()
    lab.journal.write_bytes(whole[:-cut])
    assert open_ in lab.learn("status").splitlines()[0]
    torn = b"".join(file.read_bytes() for file in Path("ws").glob("*.torn"))
    assert lab.journal.read_bytes() + torn == (whole if cut == 1 else whole[:-cut])
    lab.learn("record", "round-1-baseline-1", "--score=0", "--feedback=why-SECRET")
    assert lab.next()["phase"] == "training"


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda x: [*x[:3], x[3].replace(b'"score":0', b'"score":9'), *x[4:]], ":4: The journal"),
        (lambda x: [*x[:-1], x[-1].replace(b"why", b"how")], ":6: The journal is damaged"),
        (lambda x: x[:2] + x[3:], ":3: The journal is damaged"),
        (lambda x: [*x, x[-1]], ":7: The journal is damaged"),
        (lambda x: [*x[:2], b"\xff\0\n", *x[2:]], ":3: The journal is damaged"),
        (lambda x: [], ":1: The journal is damaged"),
        (lambda x: x[:1], "holds no batch"),
        (lambda x: [b'{"format":3}\n', *x[1:]], "later release"),
    ],
)
def test_other_damage_is_refused_and_left_alone(lab, damage, said):
    lab.start()
    lab.scores(0)
    lab.scores(0)
    damaged = b"".join(damage(lab.journal.read_bytes().splitlines(keepends=True)))
    lab.journal.write_bytes(damaged)
    assert said in lab.learn("feedback", "--text=More.", status=1)
    assert lab.journal.read_bytes() == damaged


def test_a_journal_that_lost_its_end_is_noticed_and_a_lost_wiki_is_written_anew(lab):
    lab.start(skill="Try.")
    short = lab.journal.read_bytes()
    lab.scores(0)
    lab.round(proposal(), 1, patterns=[pattern()])
    whole, wiki = lab.journal.read_bytes(), undated(lab.wiki)
    lab.journal.write_bytes(short)
    assert "ahead of the journal" in lab.learn("status", status=1)
    lab.journal.write_bytes(whole.replace(b"\n", b"\r\n"))
    shutil.rmtree(lab.wiki)
    lab.learn("status")
    assert undated(lab.wiki) == wiki


def test_processes_that_record_at_once(lab):
    lab.start("--trust-scorer", listed=tasks(1, 2), scorer=SCORER)
    # Each waits until all are ready, so that they really meet.
    code = f"""
import pathlib, mkdocs_okf.learn.tasks.approval as approval
import mkdocs_okf.cli.commands.learn.record as command
approval.user_state_path = lambda *_, **__: pathlib.Path({str(Path("../st").resolve())!r})
print(flush=True)
command.record()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    processes = [
        subprocess.Popen([sys.executable, "-c", code, "ws", f"round-1-baseline-{n}", "-"], **pipes)
        for n in (1, 1, 2)
    ]
    for process in processes:
        process.stdout.readline()
    for process, output in zip(processes, (b"0", b"1", b"1"), strict=True):
        process.stdin.write(output)
        process.stdin.close()
    statuses = [process.wait() for process in processes]
    said = b"".join(process.stdout.read() for process in processes)
    assert (sorted(statuses[:2]), statuses[2]) == ([0, 1], 0), said
    assert b"another reply" in said
    assert sorted(Path("scored.txt").read_text().split()) == ["SECRET1", "SECRET2"]
    assert lab.next()["phase"] == "training"
