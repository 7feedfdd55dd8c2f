"""A site as a plain docs folder, which MkDocs or Zensical can build without this plugin."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from urllib.parse import unquote_to_bytes

from lxml.html import builder

from mkdocs_okf.bundle.paths import joined, parent
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.edit.yaml_text import inline
from mkdocs_okf.export.python_markdown import as_markdown
from mkdocs_okf.export.rendered_site import RenderedPage, RenderedSite, content_of, target_of
from mkdocs_okf.export.verdict import in_plain_words
from mkdocs_okf.site.svg import inert_svg
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.verdicts import Tier
from mkdocs_okf.trust.warnings import WARNINGS, Severity

_KINDS = {Tier.HUMAN_REVIEWED: "success", Tier.MACHINE_CONFIRMED: "info"}
_LEFT_OUT = ("okf-back", "okf-trail", "okf-summary__bar", "okf-chips")
_UNSAFE_IN_NAME = re.compile(r"""[<>"'&#?%:\\]""")
"""A theme puts a folder's name into its navigation as HTML."""
_SKIPPED_BY_MKDOCS = ("templates",)


def docs_folder(site: RenderedSite) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content."""
    pages = list(site.pages())
    urls = UrlSpace(_SKIPPED_BY_MKDOCS, (), directory_urls=True)
    wishes = {page.view.place.file: _markdown_path(page.view) for page in pages}
    wishes |= {file: file for file in site.files}
    paths = {file: urls.file(_UNSAFE_IN_NAME.sub("-", wish)).file for file, wish in wishes.items()}
    for page in pages:
        yield from _drawn_diagrams(page, paths[page.view.place.file])
        _simplify(page, site)
    ids = {page.view.place.file: {e.get("id", "") for e in page.tree.iter()} for page in pages}
    for page in pages:
        _relink(page, paths, ids)
        yield paths[page.view.place.file], _written(page).encode()
    yield from ((paths[file], content_of(asset)) for file, asset in site.files.items())


def _markdown_path(view: View) -> str:
    """One that MkDocs publishes at the page's own URL. It takes a README for an index."""
    folder = parent(view.place.file)
    is_index = view.template == "folder" and not view.is_later_page
    is_taken_for_index = folder.rpartition("/")[2].lower() in ("", "index", "readme")
    return joined(folder, "index.md") if is_index or is_taken_for_index else f"{folder}.md"


def _drawn_diagrams(page: RenderedPage, path: str) -> Iterator[tuple[str, bytes]]:
    for diagram in page.tree.find_class("okf-diagram"):
        source = next(diagram.iter("image")).get("href", "")
        svg = inert_svg(unquote_to_bytes(source.partition(",")[2]))
        name = f"diagram-{hashlib.sha256(svg).hexdigest()[:12]}.svg"
        label, diagram.tag = diagram[0].get("aria-label", ""), "p"
        diagram[:] = [builder.IMG(alt=label, diagram=name)]
        yield joined(parent(path), name), svg


def _simplify(page: RenderedPage, site: RenderedSite) -> None:
    tree, standing = page.tree, page.view.entry.standing
    for element in list(tree.iter()):
        if element.get("id", "").startswith("__okf-") and "note" not in element.get("id", ""):
            del element.attrib["id"]
        if set(element.classes).intersection(_LEFT_OUT):
            element.drop_tree()
    for cite in tree.find_class("okf-cite"):
        cite[0].text = f"[{cite[0].text}]"
    for label in tree.xpath('.//a[@class="okf-type" or @class="okf-chip"]'):
        label.tag = "code"
    for item in tree.xpath('.//*[@class="okf-signals"]/span[position() > 1]'):
        item.text = f"· {item.text or ''}"
    for facts in tree.find_class("okf-facts"):
        facts.tag = "ul"
        for each in list(facts):
            if each.tag == "dt":
                each.tag, each.text = "li", f"{each.text}: "
            else:
                (item := next(each.itersiblings(preceding=True))).append(each)
                each.tag, each.text = "span", ("; " if len(item) > 1 else "") + (each.text or "")
    for banner in tree.find_class("okf-banner"):
        is_troubled = standing.warnings or banner.find_class("okf-notice")
        is_grave = any(WARNINGS[name].severity is Severity.DANGER for name in standing.warnings)
        kind = _KINDS.get(standing.tier or Tier.UNVERIFIED, "note")
        kind = "danger" if is_grave else "warning" if is_troubled else kind
        banner.set("class", f"admonition {kind}")
        banner.insert(0, builder.E.summary(in_plain_words(standing, site.text)))


def _relink(page: RenderedPage, paths: Mapping[str, str], ids: Mapping[str, Set[str]]) -> None:
    own = paths[page.view.place.file]
    for element in page.tree.iter("a", "img"):
        attribute = "href" if element.tag == "a" else "src"
        url = element.get(attribute)
        if name := element.get("diagram"):
            element.set("src", name)
        elif url is not None and (target := target_of(page.view, url)):
            file, anchor = target
            if file not in paths:
                del element.attrib[attribute]
                continue
            fragment = f"#{anchor}" if anchor and anchor in ids.get(file, ()) else ""
            way = posixpath.relpath(paths[file], parent(own) or ".")
            element.set(attribute, fragment if fragment and paths[file] == own else way + fragment)


def _written(page: RenderedPage) -> str:
    """A theme takes a page's title for HTML, so that gets signs that only look alike."""
    text, title = as_markdown(page.tree), page.view.entry.title
    inert = title.translate(str.maketrans('<>"', "‹›”"))
    head = f"status: {DEPRECATED}\n" if page.view.entry.standing.status == DEPRECATED else ""
    head += f"title: {inline(inert)}\n" if inert != title else ""
    head += "render_macros: false\n" if re.search(r"\{[{%#]", text) else ""
    return f"---\n{head}---\n\n{text}" if head else text
