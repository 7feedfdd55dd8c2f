"""Keeps one target's files, such as a developer's, from rewriting the pages of another."""

from collections import Counter
from collections.abc import Mapping

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.errors import UserError
from producer.dbt.pages import NAME_IN_SQL, TARGET, name_in_sql
from producer.dbt.project import BUILT, Project
from producer.dbt.warehouse import DEFAULT_TARGET
from producer.merge.base import Base, fingerprint, mark_of
from producer.parts import fact_list

SWITCHING_FLAG = "--switch-target"


def target_of_pages(
    project: Project, target: str | None, bases: Mapping[str, Base], *, may_switch: bool
) -> str:
    """Its name after this run. `bases` are those of the pages, by id. Raises UserError."""
    if may_switch:
        return target or DEFAULT_TARGET
    nodes = [n for n in project.shown.values() if n.resource_type in BUILT and n.unique_id in bases]
    compared = [
        (old, fingerprint(fact_list({NAME_IN_SQL: name_in_sql(node)})[NAME_IN_SQL]))
        for node in nodes
        if (old := mark_of(bases[node.unique_id].body, NAME_IN_SQL).hash) and name_in_sql(node)
    ]
    moved = sum(old != new for old, new in compared)
    targets = Counter(filter(None, (bases[node.unique_id].memo.get(TARGET) for node in nodes)))
    earlier = max(targets, key=targets.__getitem__, default=None)
    if 2 * moved > len(compared):
        cause = f"puts {moved:,} of the {len(compared):,} tables elsewhere than their pages say"
    elif target and earlier and not _may_be_the_same(target, earlier):
        cause = f"is {quoted(target)}, and the pages are of {quoted(earlier)}"
    else:
        return earlier or target or DEFAULT_TARGET
    raise UserError(
        f"dbt's target {cause}, so no page was changed. Give another target a bundle of its own "
        f"with --out; or, if these pages should now describe it, add {SWITCHING_FLAG}."
    )


def _may_be_the_same(target: str, earlier: str) -> bool:
    """dbt doesn't record the name of a profile's default target."""
    names = {target, earlier}
    return len(names) == 1 or (DEFAULT_TARGET in names and any("prod" in each for each in names))
