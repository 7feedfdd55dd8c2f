"""Scores 1 if the output is the task's reference, and 0 if not."""

import json
import sys

given = json.load(sys.stdin)
output, reference = given["output"].strip(), given["task"]["reference"]
feedback = "Correct." if output == reference else f"Expected {reference}, but got {output}."
json.dump({"score": int(output == reference), "feedback": feedback}, sys.stdout)
