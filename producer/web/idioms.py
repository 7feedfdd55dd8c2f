"""What documentation generators mean by their classes."""

import re
from collections.abc import Iterator
from itertools import islice

from bs4 import Tag

from producer.web.layout import attribute, classes

_LANGUAGE = re.compile(r"(?:language|lang|highlight(?:-source)?)-(.+)")
_NO_LANGUAGE = ("default", "none", "plain", "plaintext")
_LAZY_SOURCES = (
    *("data-src", "data-original", "data-lazy-src", "data-lazy", "data-actualsrc", "data-echo"),
    *("data-original-src", "data-lazyload", "data-cfsrc", "nitro-lazy-src"),
)
_LAZY_SETS = ("data-srcset", "data-lazy-srcset")
_PLACEHOLDER = re.compile(r"placeholder|blank|spacer|loading|lazy|1x1", re.I)
_CALLOUTS = frozenset({"admonition", "callout", "caution", "important", "note", "tip", "warning"})


def language_of(pre: Tag) -> str:
    for tag in filter(None, (pre.find("code"), pre, *islice(pre.parents, 6))):
        names = [attribute(tag, "data-language"), attribute(tag, "data-lang")]
        names += [found[1] for name in classes(tag) if (found := _LANGUAGE.fullmatch(name))]
        names += [name for name in classes(tag) if name == "mermaid"]
        for name in names:
            if re.fullmatch(r"[\w+#.-]{1,30}", name):
                return "" if name in _NO_LANGUAGE else name.lower()
    return ""


def image_sources(image: Tag) -> Iterator[str]:
    """The best first. Where a script loads an image, `src` is only a placeholder."""
    yield from (attribute(image, name) for name in _LAZY_SOURCES)
    fallback = image.find_next_sibling()
    if fallback and fallback.name == "noscript":
        yield attribute(fallback.find("img"), "src")
    picture = image.find_parent("picture")
    tags = [image, *(picture.find_all("source") if picture else ())]
    yield from (_last_in(attribute(tag, name)) for tag in tags for name in _LAZY_SETS)
    if not _PLACEHOLDER.search(attribute(image, "src")):
        yield attribute(image, "src")
    yield from (_last_in(attribute(tag, "srcset")) for tag in tags)
    yield attribute(image, "src")


def _last_in(source_set: str) -> str:
    """The largest, as a rule."""
    return next(iter(re.split(r",\s+|(?<=\d[wx]),", source_set.strip(", "))[-1].split()), "")


def simplify(tag: Tag) -> None:
    """Give an element the name of the one that it stands for."""
    names = classes(tag)
    if tag.name in ("aside", "details", "div") and not _CALLOUTS.isdisjoint(names):
        tag.name = "blockquote"
    elif tag.name in ("td", "th"):  # those of a table with data are on one line already
        tag.name = "div"
    elif "tabbed-content" in names:
        _label_tabs(tag)


def is_caption(tag: Tag) -> bool:
    is_title = not {"admonition-title", "rubric", "okf-alert__title"}.isdisjoint(classes(tag))
    return is_title or tag.name in ("caption", "legend", "summary")


def is_signature(tag: Tag) -> bool:
    """Sphinx spells one with dozens of styled spans."""
    return tag.name == "dt" and "sig" in classes(tag)


def _label_tabs(content: Tag) -> None:
    """Material puts the labels of content tabs together, before the tabs."""
    labels = content.find_previous_sibling()
    if labels is None or "tabbed-labels" not in classes(labels):
        return
    tabs = content.find_all("div", recursive=False)
    for label, tab in zip(labels.find_all("label"), tabs, strict=False):
        label.name = "legend"
        tab.insert(0, label)
