"""Links the page of a database's table to the page that dbt gives for the same table."""

from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import quote

from mkdocs_okf.bundle.frontmatter.keys import IN_DBT
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.frontmatter import remove_key, set_value
from mkdocs_okf.edit.log import UNLOGGED
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.sources.column_graph import is_same_table
from producer.merge.base import Base

DBT_SCHEME = "dbt:"


def dbt_links_to_change(pages: Mapping[str, Document], bases: Mapping[str, Base]) -> dict[str, str]:
    """By a table's path, the link that it should have instead. It is empty for none."""
    names = {
        path: each.table for path in bases if (each := pages[path].meta.columns) and each.table
    }
    in_dbt = defaultdict(list)
    for path in sorted(path for path in names if bases[path].origin.startswith(DBT_SCHEME)):
        if names[path][1:] and not pages[path].is_deprecated:
            in_dbt[names[path][-1].casefold()].append(path)
    changes = {}
    for path in (path for path in names if not bases[path].origin.startswith(DBT_SCHEME)):
        alike = in_dbt.get(names[path][-1].casefold(), ())
        same = [each for each in alike if is_same_table(names[path], names[each])]
        # What builds the table comes before another project's source for it.
        best = min(same, key=lambda each: bases[each].name.startswith("source."), default=None)
        wanted = f"/{quote(best)}" if best else ""
        links = (each.reference.text for each in pages[path].meta.relations if each.key == IN_DBT)
        if wanted != next(links, ""):
            changes[path] = wanted
    return changes


def stage_dbt_link(writer: Writer, path: str, other: str) -> None:
    draft = writer.read(path)
    writer.stage(
        set_value(draft, [IN_DBT], other) if other else remove_key(draft, IN_DBT), UNLOGGED
    )
