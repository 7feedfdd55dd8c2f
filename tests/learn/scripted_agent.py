"""A command that plays every role. It writes a word in capitals once its skill says so.

It notes each request in the file that its first argument names. If a second file exists, it notes
its process there on the third test task, and waits to be killed.
"""

import json
import os
import sys
import time
from pathlib import Path

request = json.load(sys.stdin)
material = request["material"]
with open(sys.argv[1], "a") as calls:
    print(json.dumps(request), file=calls)
if request["id"].endswith("-test-3") and Path(sys.argv[2]).exists():
    Path(sys.argv[2]).write_text(str(os.getpid()))
    time.sleep(60)

if request["role"] == "agent":
    word = material["task"]["input"]
    print(word.upper() if "capitals" in Path("SKILL.md").read_text() else word)
elif request["role"] == "maintainer":
    words = {"title": "Case", "observation": "Small letters fail.", "advice": "Use capitals."}
    print(json.dumps({"patterns": [{**words, "sources": [material["runs"][0]["id"]]}]}))
elif "capitals" in material["skill"]:
    print(json.dumps({"action": "no_action", "reason": "Every run is right."}))
else:
    words = {"reason": "Runs fail.", "title": "Case", "description": "Copies words."}
    patch = {"old": "word.", "new": "word in capitals."}
    print(json.dumps({"action": "propose", **words, "patches": [patch], "sources": ["pattern-1"]}))
