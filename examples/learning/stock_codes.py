"""Prints the tasks of the study in docs/learning.md, as JSON Lines. They are the same each time.

A made-up shop wants its stock lines in a form that no task states, so only a skill can teach it.
"""

import json
import random

COLOURS = ("red", "blue", "green", "black", "white", "yellow", "brown", "grey")
THINGS = ("chair", "lamp", "table", "cup", "plate", "bowl", "desk", "bench", "clock", "vase")


def main() -> None:
    chance = random.Random(0)
    for colour, thing in chance.sample([(c, t) for c in COLOURS for t in THINGS], 48):
        count = chance.randint(2, 9)
        line = f"{count} {colour} {thing}{'es' if thing == 'bench' else 's'}"
        print(json.dumps({"input": line, "reference": f"{thing}/{colour}/{count}"}))


if __name__ == "__main__":
    main()
