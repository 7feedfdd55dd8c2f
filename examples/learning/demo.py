"""A scripted demonstration of `okf learn`, offline: python examples/learning/demo.py DIR"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from agent import ROLES

HERE = Path(__file__).resolve().parent
BY = "--by=scripted-demo/1"
HOME = """\
---
okf_version: "0.3"
title: Invoice dates
description: A scripted demonstration of what an agent learns, and which skills pass the gate.
license: Apache-2.0
---
# Invoice dates

`okf learn` wrote this wiki while an agent learned to read the dates on invoices.

> [!NOTE]
> This is a scripted demonstration. A short script played every role and gave the feedback, on
> made-up tasks. The scores are real, and say nothing of what a language model would gain.

## Start here

* [Round 1](rounds/round-1.md) - a candidate scores better, and is admitted.
* [Round 2](rounds/round-2.md) - a rule drawn from one invoice breaks another, and is rejected.
* [Round 3](rounds/round-3.md) - nothing is left to try.

## Browse

* [Skills](skills/) - the instructions that the agent follows, and those it followed before.
* [Patterns](patterns/) - the lessons, which stay whether or not a skill is admitted.
* [Proposals](proposals/) - what was rejected, and why.
* [Feedback](feedback/) - what the agent was told, verbatim.
* [Runs](runs/) - the training runs that patterns cite.
* [Rounds](rounds/) - how each round went.
"""


def okf_learn(*arguments, reply=None):
    command = [sys.executable, "-c", "from mkdocs_okf.cli import main; main()", "learn", *arguments]
    done = subprocess.run(command, input=reply, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stdout or done.returncode)
    return done.stdout


def demonstrate(folder, learn=okf_learn):
    scorer = shlex.join([sys.executable, str(HERE / "score.py")])
    files = f"--tasks={HERE / 'tasks.json'}", f"--skill={HERE / 'SKILL.md'}"
    learn("start", folder, *files, f"--scorer={scorer}", "--trust-scorer", "--rounds=3")
    Path(folder, "wiki", "index.md").write_text(HOME, "utf-8")
    rule = "Never guess a date. If you can't read it, answer unknown."
    learn("feedback", folder, "--require", f"--text={rule}", BY)
    while (step := json.loads(learn("next", folder)))["requests"]:
        print(f"Round {step['round']}: {step['phase']}", flush=True)
        for request in step["requests"]:
            reply = ROLES[request["role"]](request["material"])
            text = json.dumps(reply) if request["reply_schema"] else reply
            learn("record", folder, request["id"], "-", BY, reply=text)
    print(f"\n{learn('status', folder)}\nRead the wiki with: okf serve {Path(folder, 'wiki')}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    demonstrate(sys.argv[1])
