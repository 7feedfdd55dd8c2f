"""Prints the tasks of the study in docs/learning.md, as JSON Lines. They are the same each time.

A made-up firm writes the day first, which no task says. About half of the dates can be read only
that way, so a model solves some tasks with no skill, and a skill can teach it the rest.
"""

import json
import random
from datetime import date


def main() -> None:
    chance = random.Random(0)
    days = [date(year, m, d) for year in (2025, 2026) for m in range(1, 13) for d in range(1, 21)]
    for day in chance.sample([each for each in days if each.day != each.month], 42):
        line = f"Invoice {chance.randint(100, 999)} is due on {day:%d/%m/%Y}."
        print(json.dumps({"input": line, "reference": day.isoformat()}))


if __name__ == "__main__":
    main()
