"""A page's column lineage, as a section of Markdown."""

from mkdocs_okf.bundle.model import Target, TargetKind
from mkdocs_okf.edit.markup import code_in_cell
from mkdocs_okf.export.links import ExportLinker
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.text import fill_plain
from mkdocs_okf.site.views.lineage import ColumnLink, Lineage, LineageRow, SomeLinks


def lineage_markdown(lineage: Lineage, bundle: MountedBundle, linker: ExportLinker) -> str:
    words = linker.text["page"]["lineage"]

    def link(each: ColumnLink) -> str:
        label = f"{each.title}.{each.column}" if each.column else each.title
        lead = bundle.lead_to(Target(TargetKind.DOCUMENT, each.path))
        return linker.link(lead, f"{label} {words['filter']}" if each.is_filter else label)

    def links(some: SomeLinks, *remarks: str) -> str:
        more = [fill_plain(words["more"], count=some.more)] if some.more else []
        return ", ".join([*map(link, some.links), *more, *(words[each] for each in remarks)])

    def cells(row: LineageRow) -> list[str]:
        texts = {"users": links(row.users), "figures": links(row.figures)}
        texts["origins"] = links(row.origins, *row.remarks)
        name = code_in_cell(row.name) if row.name else words["rows"]
        return [name, *(texts[part] for part in lineage.parts)]

    header = [words[part] for part in ("column", *lineage.parts)]
    lines = (header, ["---"] * len(header), *map(cells, lineage.rows))
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    others = links(lineage.unknown_users)
    pieces = (
        f"# {words['title']}",
        words["about"] if lineage.is_whole else f"{words['about']} {words['partial']}",
        table if lineage.rows and lineage.parts else "",
        others and fill_plain(words["unknown_users"], links=others),
    )
    return "\n\n".join(filter(None, pieces))
