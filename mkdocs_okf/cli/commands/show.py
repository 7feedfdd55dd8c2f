"""`okf show`"""

import json
from typing import Any

import click

from mkdocs_okf.cli.project_options import config_options, read_for_answers
from mkdocs_okf.cli.terminal import format_option, print_json, say
from mkdocs_okf.query.published import PublishedBundle
from mkdocs_okf.query.show import BUDGET
from mkdocs_okf.query.show import show as show_page


@click.command()
@click.argument("bundle")
@click.argument("concept", metavar="CONCEPT[#ANCHOR]")
@click.option(
    "--budget",
    metavar="N",
    type=click.IntRange(100),
    default=BUDGET,
    show_default=True,
    help="The most characters of text to print.",
)
@click.option(
    "--offset", metavar="N", type=click.IntRange(0), default=0, help="Go on from an earlier cut."
)
@format_option
@config_options
def show(bundle: str, concept: str, budget: int, offset: int, format_: str) -> None:
    """Print a page of BUNDLE, or one section, with its verdict first.

    CONCEPT is an id or a path from the bundle's root. A long text is cut, and the page's other
    sections are listed.
    """
    published = PublishedBundle(*read_for_answers(bundle))
    page: Any = show_page(published, concept, offset=offset, budget=budget)
    if format_ == "json":
        print_json(**page)
        return
    say(f"Verdict on {page['id']}: {page['verdict']}.", bold=True)
    for notice in page["notices"]:
        say(notice)
    for key, value in page["details"].items():
        say(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    say()
    for line in page["text"].split("\n"):
        say(line)
    if page["next_offset"] or page["other_sections"]:
        say()
    if page["next_offset"]:
        say(f"The text is cut here; --offset {page['next_offset']} goes on.", bold=True)
    if page["other_sections"]:
        say(f"Other sections: #{' #'.join(page['other_sections'])}")
