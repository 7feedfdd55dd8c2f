"""The table of ranking cases, which the browser and the command share."""

from pathlib import Path

import yaml

from tests.sites import concept

_TABLE = yaml.safe_load(Path(__file__).with_name("ranking.yml").read_text("utf-8"))

CASES = _TABLE["cases"]
FILES = {
    f"{name}.md": page if isinstance(page, str) else concept(**page)
    for name, page in _TABLE["pages"].items()
}


def assert_answers(case, found, corrected):
    """`found` are ids, each with the `#anchor` that it leads to."""
    wanted = case.get("first") or case["finds"]
    found, loose = found[: len(wanted)] if "first" in case else found, case.get("any_order_from")
    if loose is not None:
        found, wanted = ([*each[:loose], *sorted(each[loose:])] for each in (found, wanted))
    assert (found, corrected) == (wanted, case.get("corrected")), (case["query"], found, corrected)
