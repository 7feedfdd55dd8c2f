"""Merges what a run knows of a table's columns with what its page has recorded."""

from dataclasses import replace
from datetime import datetime

from mkdocs_okf.bundle.columns import UNKNOWN, TableColumns


def merge_columns(
    old: TableColumns | None, new: TableColumns, now: datetime, *, is_edited: bool
) -> TableColumns:
    """`is_edited` is whether the page's text changed in this run, as it does with its SQL."""
    if old is None:
        return new
    derivations = dict(new.derivations)
    if not is_edited and derivations == UNKNOWN:  # as when dbt has not compiled it this time
        derivations = dict(old.derivations or UNKNOWN)
    elif not is_edited:  # a value such as the time of the build is no change
        for name in derivations.keys() & old.derivations.keys():
            derivations[name] = replace(derivations[name], formula=old.derivations[name].formula)
    if new.names is None:
        return replace(new, names=old.names, derivations=derivations, lost=old.lost)
    present = set(map(str.casefold, new.names))
    lost = dict.fromkeys(map(str.casefold, old.names or ()), now) | dict(old.lost)
    still = {name: since for name, since in lost.items() if name not in present}
    return replace(new, derivations=derivations, lost=still)
