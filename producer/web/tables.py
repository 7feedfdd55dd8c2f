"""Lays an HTML table out as a Markdown one, which has no spans and needs a header."""

from collections.abc import Callable

from bs4 import Tag

from producer.web.layout import HEADINGS, attribute

_MOST_COLUMNS = 100
_MOST_CELLS = 200_000


def holds_data(table: Tag) -> bool:
    """Otherwise it arranges a page, or holds blocks that a cell's one line would spoil."""
    if table.find(["table", *HEADINGS[:3]]) or table.find("td", class_="linenos"):
        return False
    rows = [_cells(row) for row in table.find_all("tr")]
    widest = max((sum(_span(cell, "colspan") for cell in row) for row in rows), default=0)
    return (
        0 < widest <= _MOST_COLUMNS
        and len(rows) * widest <= _MOST_CELLS
        and sum(map(len, rows)) > 1
        and attribute(table, "role") != "presentation"
        and (bool(table.find("th")) or not table.find("pre"))
    )


def markdown_table(
    table: Tag, written: Callable[[Tag], str], is_shown: Callable[[Tag], bool]
) -> str:
    rows = [row for row in table.find_all("tr") if is_shown(row) and _cells(row)]
    has_header = any(map(_is_header, rows[:1]))
    grid: list[list[str]] = []
    covered: dict[int, int] = {}  # for a column, the last row that a cell above reaches
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in _cells(row):
            while covered.get(len(line), -1) >= number:
                line.append("")
            for text in [written(cell), *[""] * (_span(cell, "colspan") - 1)]:
                if len(line) < _MOST_COLUMNS:
                    covered[len(line)] = number + _span(cell, "rowspan") - 1
                line.append(text)
        grid.append(line)
    if not any(map(any, grid)):
        return ""
    width = max(map(len, grid))
    header = grid.pop(0) if has_header else []
    lines = [line + [""] * (width - len(line)) for line in (header, ["---"] * width, *grid)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _is_header(row: Tag) -> bool:
    in_head = row.parent is not None and row.parent.name == "thead"
    return in_head or all(cell.name == "th" or not cell.get_text().strip() for cell in _cells(row))


def _cells(row: Tag) -> list[Tag]:
    return list(row.find_all(["td", "th"], recursive=False))


def _span(cell: Tag, name: str) -> int:
    text = attribute(cell, name).strip()
    return max(1, int(text)) if text.isascii() and text.isdigit() and len(text) < 4 else 1
