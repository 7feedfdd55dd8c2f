import json
import re
import shlex
import sys
import time
from pathlib import Path

import psutil
from click.testing import CliRunner

from mkdocs_okf import check, judge, load_bundle
from mkdocs_okf.cli import main

NO_ACTION = {"action": "no_action", "reason": "Nothing to add."}
SCORER = """\
import json, sys
given = json.load(sys.stdin)
open("scored.txt", "a").write(given["task"]["id"] + "\\n")
print(json.dumps({"score": float(given["output"]), "feedback": "On " + given["task"]["id"]}))
"""


def tasks(train=1, validation=1, prefix=""):
    """All that belongs to a validation task has SECRET in it."""

    def task(name):
        keys = {"id": name, "instruction": f"Do {name}", "input": f"in-{name}"}
        return {**keys, "reference": f"ANSWER-{name}"}

    return {
        "train": [task(f"{prefix}t{n}") for n in range(1, train + 1)],
        "validation": [task(f"{prefix}SECRET{n}") for n in range(1, validation + 1)],
    }


def pattern(*sources, **keys):
    sources = sources or ["round-1-training-1"]
    return {"title": "Units", "observation": "Seen.", "advice": "Do.", "sources": sources, **keys}


def proposal(skill="Be exact.", **keys):
    words = {"reason": "It helps.", "title": "Exactness", "description": "Does sums."}
    return {"action": "propose", "skill": skill, **words, **keys}


def undated(folder):
    """A wiki's files, without the times at which they were written."""
    files = {f.relative_to(folder).as_posix(): f.read_text("utf-8") for f in folder.rglob("*.md")}
    return {path: re.sub(r"at: 2[\d:TZ-]+|\n## [\d-]+\n", "", text) for path, text in files.items()}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Lab:
    def __init__(self, folder="ws"):
        self.folder, self.wiki = folder, Path(folder, "wiki")
        self.journal = Path(folder, "journal.jsonl")

    def okf(self, *words, status=0, reply=None):
        result = CliRunner().invoke(main, words, input=reply, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def learn(self, command, *words, **settings):
        return self.okf("learn", command, self.folder, *words, **settings)

    def start(self, *options, listed=None, skill=None, scorer=None, status=0):
        text = listed if isinstance(listed, str) else json.dumps(listed or tasks())
        Path("tasks.json").write_text(text, "utf-8")
        if skill:
            Path("skill.md").write_text(skill, "utf-8")
            options += ("--skill=skill.md",)
        if scorer:
            Path("score.py").write_text(scorer)
            options += (f"--scorer={shlex.join([sys.executable, '-SE', 'score.py'])}",)
        return self.learn("start", "--tasks=tasks.json", *options, status=status)

    def next(self, status=0):
        return json.loads(self.learn("next", status=status))

    def request(self):
        return self.next()["requests"][0]

    def record(self, request, reply, *options, status=0):
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return self.learn("record", request, "-", *options, reply=text, status=status)

    def reply(self, reply, status=0):
        return self.record(self.request()["id"], reply, status=status)

    def scores(self, *scores):
        """Do the open tasks, and score them by hand."""
        ids = [each["id"] for each in self.next()["requests"] if each["role"] == "agent"]
        for id_, score in zip(ids, scores, strict=True):
            kind = "training" if "training" in id_ else "SECRET"
            said = self.record(id_, f"out-{kind}", f"--score={score}", f"--feedback=why-{kind}")
        return said

    def round(self, proposed, *scores, patterns=()):
        """For a batch with one training task."""
        self.scores(0)
        self.reply({"patterns": list(patterns)})
        said = self.reply(proposed)
        return self.scores(*scores) if scores else said

    def read(self, path):
        return (self.wiki / path).read_text("utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        (self.wiki / path).write_text(self.read(path).replace(old, new), "utf-8")

    def concept(self, id_):
        return load_bundle(self.wiki).concepts[id_]

    def tier(self, id_):
        return judge(load_bundle(self.wiki))[id_].tier

    def findings(self):
        return [str(each) for each in check(load_bundle(self.wiki))]


def events(lab, kind):
    lines = lab.journal.read_text().splitlines()[1:]
    return [event for line in lines if (event := json.loads(line)["event"])["kind"] == kind]


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
