"""Gives a page or one of its sections, with its verdict first and within a budget."""

import json
from collections.abc import Sequence
from itertools import islice

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.links.sections import Sections
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.errors import UsageError
from mkdocs_okf.export.markdown import ConceptMarkdown
from mkdocs_okf.query.published import Answer, PublishedBundle, clipped
from mkdocs_okf.query.sections import Section, sections_of
from mkdocs_okf.site.views.lineage import SECTION as LINEAGE

BUDGET = 4_000
"""Characters of text, which are about a thousand tokens."""
_MOST_NOTICES = 12
_MOST_SECTIONS = 40
_MOST_DETAIL = 1_000


def show(published: PublishedBundle, name: str, *, offset: int = 0, budget: int = BUDGET) -> Answer:
    """`name` is an id or a path, with any `#anchor`. Raises UsageError."""
    page, fragment = published.find(name)
    sections = sections_of(page)
    copy = ConceptMarkdown(published.mounted, page, {}, published.text, "/")
    lineage = copy.lineage()
    if lineage:
        sections.append(Section(LINEAGE, "", 1, len(page.body.encode())))
    is_lineage = bool(lineage) and fragment == LINEAGE
    chosen, part = (sections[-1], range(0)) if is_lineage else _section(page, sections, fragment)
    text = lineage if is_lineage else copy.text(part)
    end = _cut(text, offset, budget)
    notices = [clipped(notice, 400) for notice in islice(copy.notices(), _MOST_NOTICES)]
    if page.fault:
        notices.insert(0, published.text["export"]["unreadable"])
    is_whole = part is None and offset == 0 and end == len(text)
    others = [] if is_whole else [each for each in sections if each is not chosen]
    return {
        **published.about(page),
        "notices": notices,
        "details": {} if part is not None or offset else _details(copy),
        "section": chosen.anchor if chosen else None,
        "text": text[offset:end].strip("\n"),
        "next_offset": end if end < len(text) else None,
        "other_sections": _listed(others),
    }


def _section(
    page: Document, sections: Sequence[Section], fragment: str
) -> tuple[Section | None, range | None]:
    """With its subsections. Any other anchor stands for the section that it is in."""
    if not fragment:
        return None, None
    anchor = Sections(page).anchor_for(fragment)
    if anchor is None:
        advice = f"try {', '.join(_listed(sections))}" if sections else "ask for the whole page"
        raise UsageError(f"{quoted(page.id)} has no section {quoted(fragment)}; {advice}.")
    _, place = page.outline.anchors.get(anchor, ("", -1))
    chosen = next((each for each in reversed(sections) if each.start <= place), None)
    if chosen is None:
        return None, None
    later = (each for each in sections if each.start > chosen.start and each.level <= chosen.level)
    end = next((each.start for each in later), len(page.body.encode()))
    return chosen, range(chosen.start, end)


def _cut(text: str, offset: int, budget: int) -> int:
    """At the end of a paragraph, or else of a line or a word, if one is near."""
    end = offset + budget
    if end >= len(text):
        return len(text)
    cuts = (text.rfind(gap, offset + budget // 2, end) for gap in ("\n\n", "\n", " "))
    return next((cut for cut in cuts if cut > offset), end)


def _listed(sections: Sequence[Section]) -> list[str]:
    """The anchors, of the upper levels only if there are many."""
    while len(sections) > _MOST_SECTIONS and len(levels := {each.level for each in sections}) > 1:
        sections = [each for each in sections if each.level < max(levels)]
    return [clipped(each.anchor, 120) for each in sections[:_MOST_SECTIONS]]


def _details(copy: ConceptMarkdown) -> Answer:
    """One that is too long is given as the start of its JSON."""
    details = {}
    for key, value in copy.details().items():
        written = json.dumps(value, ensure_ascii=False)
        details[key] = value if len(written) <= _MOST_DETAIL else clipped(written, _MOST_DETAIL)
    return details
