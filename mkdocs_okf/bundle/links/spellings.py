"""Finds where a file spells each of its links, and spells a new target in the same form."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.model import BY_NAME, Document, Reference, Role, Span, Target, TargetKind
from mkdocs_okf.bundle.paths import from_root, is_markdown, joined, without_suffix
from mkdocs_okf.markdown.parser import link_definitions

_DESTINATION = rb"<(?P<angled>[^<>\n]*)>|(?P<bare>(?:\\.|[^\s()\\]|\([^\s()]*\))++)"
_INLINE = re.compile(rb"\]\(\s*+(?:%s)(?:\s++[\"'(].*)?\s*\)\Z" % _DESTINATION, re.S)
_DEFINITION = re.compile(rb"\]:\s*+(?:%s)" % _DESTINATION)
_UNSAFE = re.compile(r"[^\w./~@+=$!-]")


def spellings(document: Document, text: str) -> Iterator[tuple[Reference, int, int]]:
    """Each reference, with the start and the end of its target in the file's `text`."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for reference in document.meta.path_fields():
        written = re.compile(rf"(?<=[\s\"'\[,]){re.escape(reference.text)}(?=[\s\"'\],}}])")
        within = starts[reference.line - 1 : reference.line + 1]
        yield from ((reference, *found.span()) for found in written.finditer(text, *within))
    source, line, done = document.body.encode(), document.body_line - 1, 0
    for start, end, reference in sorted(set(_in_body(document, source)), key=lambda each: each[:2]):
        line, done = line + source.count(b"\n", done, start), start
        offset = starts[line] + len(source[source.rfind(b"\n", 0, start) + 1 : start].decode())
        yield reference, offset, offset + len(source[start:end].decode())


def _in_body(document: Document, source: bytes) -> Iterator[tuple[int, int, Reference]]:
    for reference, span in zip(document.outline.references, document.outline.spans, strict=True):
        yield from ((*where, reference) for where in _in_span(source, reference, span))
    for target, start, end in link_definitions(document.body):
        if found := _DEFINITION.search(source, start, end):
            yield *found.span(found.lastgroup or 0), Reference(target, Role.LINK, 0)


def _in_span(source: bytes, reference: Reference, span: Span) -> Iterator[tuple[int, int]]:
    """Nothing for a link by reference, whose definition has the target."""
    written = re.escape(reference.text.encode())
    if reference.role is Role.CITATION:
        pattern = rb"(%s)" % written.replace(b"_", rb"\\?_")
    elif reference.role in BY_NAME:
        pattern = rb"\[\[\s*(%s)\s*(?:\\?\||\]\\?\])" % written.replace(b"_", rb"\\?_")
    elif source.startswith((b"[", b"!["), span.start):
        found = _INLINE.search(source, span.start, span.end)
        yield from [found.span(found.lastgroup or 0)] if found else []
        return
    else:
        pattern = rb"(?i:href|src)\s*=\s*[\"']?(%s)(?=[\"'\s>])" % written
    for found in re.compile(pattern).finditer(source, span.start, span.end):
        yield found.span(1)


def new_spellings(
    reference: Reference, old: Target, new_path: str, old_folder: str, new_folder: str
) -> Iterator[str]:
    """From the one that is most like the reference to the one that is surest to be found."""
    wiki_name = reference.wiki_name
    if wiki_name is not None and wiki_name != reference.text:  # in frontmatter, with its brackets
        inner = Reference(wiki_name, Role.WIKILINK, reference.line)
        for name in new_spellings(inner, old, new_path, old_folder, new_folder):
            yield reference.text.replace(wiki_name, name, 1)
        return
    is_wiki = wiki_name is not None
    end_of_name = r"(?=#|\Z)" if is_wiki else r"(?=[?#]|\Z)"
    name, rest = re.split(end_of_name, reference.text.strip(), maxsplit=1)
    path = new_path
    if old.kind is TargetKind.FOLDER and name.endswith("index.md"):
        path = joined(path, "index.md")
    elif not is_markdown(name):
        path = without_suffix(path)
    root = "/root" * (path.count("../") + 1)  # deep enough for a path that leads out of it
    relative = posixpath.relpath(f"{root}/{path}", f"{root}/{new_folder}")
    relative = f"./{relative}" if name.startswith("./") and relative[0] != "." else relative
    from_here = without_suffix(from_root(old_folder, unquote(name))).removesuffix("/index")
    is_relative = from_here == without_suffix(old.path)
    if name.startswith("/"):
        forms = [f"/{path}"]
    elif is_wiki and "/" not in name:
        forms = [posixpath.basename(path), path]
    else:
        forms = [relative] if is_relative else [path, relative]
    for form in (*forms, f"/{new_path}"):
        form += "/" if name.endswith("/") and not form.endswith("/") else ""
        yield (form if is_wiki else _encoded(form, like=name)) + rest


def _encoded(path: str, like: str) -> str:
    if "%" in like:
        return quote(path)
    safe = " " if " " in like else ""
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0], safe=safe), path)
