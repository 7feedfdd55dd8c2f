"""Who wrote or confirmed something: `scheme:id`, or `program/version`."""

import re

HUMAN = "human:"

_WITH_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*+) ?:(.*)")
_PROGRAM = re.compile(r"[^\s:/]++/\S.*")


def respelled(actor: str) -> str:
    """With its scheme in lower case. A scheme with no id names nobody, and gives ""."""
    found = _WITH_SCHEME.fullmatch(actor)
    return actor if not found else f"{found[1].lower()}:{found[2]}" if found[2] else ""


def is_well_formed(actor: str) -> bool:
    found = _WITH_SCHEME.fullmatch(actor)
    return bool(found[2] if found else _PROGRAM.fullmatch(actor))


def is_named(actor: str, name: str) -> bool:
    """`team:finance` is named by that, and by `finance`."""
    return name.strip().casefold() in (actor.casefold(), actor.partition(":")[2].strip().casefold())
