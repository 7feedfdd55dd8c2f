"""Renders a body with no site around it."""

import lxml.html

from mkdocs_okf.render.body import render_body
from mkdocs_okf.render.links import Destination
from mkdocs_okf.render.safety import is_safe_link
from mkdocs_okf.site.text import THEME_DIR, load_text

LABELS = load_text([str(THEME_DIR)], "en")["page"]["body"]


def destination(reference):
    is_usable = reference.text.isalpha() or is_safe_link(reference.text)
    return Destination(reference.text if is_usable else None, is_image=True)


def rendered(markdown, title="Title"):
    body = render_body(markdown, title=title, sources=(), destination=destination, words=LABELS)
    return lxml.html.fragment_fromstring(body.html, create_parent="main")
