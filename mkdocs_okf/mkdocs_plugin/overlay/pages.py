"""Adds the banner, the sources and the backlinks to a page that MkDocs has rendered."""

import re

from mkdocs.structure.pages import Page

from mkdocs_okf.mkdocs_plugin.pages import PageContext
from mkdocs_okf.site.views.view import View

_OPENING_TITLE = re.compile(r"(?:(?!<h[1-6]\b).)*+<h1\b.*?</h1>", re.S)
_ADDITION = re.compile(r'<section class="okf-overlay".*?</section><!-- okf -->', re.S)


def with_trust(html: str, page: Page, view: View, context: PageContext) -> str:
    """The banner goes under the page's title, or else at its top."""
    title = _OPENING_TITLE.match(html)
    cut = title.end() if title else 0
    return context.templates.render(
        view,
        context.templates.body(view, ""),
        before=html[:cut],
        after=html[cut:],
        report_url=context.repo_links.report_url(view, page.canonical_url),
        markdown_url=context.markdown_url(view),
        sign_off=context.repo_links.sign_off(view, context.signs_as),
    ).html


def without_trust(html: str) -> str:
    return _ADDITION.sub("", html)
