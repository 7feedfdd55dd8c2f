"""`okf search`"""

from typing import Any

import click

from mkdocs_okf.cli.project_options import config_options, read_for_answers
from mkdocs_okf.cli.terminal import counted, format_option, print_json, say
from mkdocs_okf.query.published import PublishedBundle
from mkdocs_okf.query.search import Search
from mkdocs_okf.trust.verdicts import Tier


@click.command()
@click.argument("bundle")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="How many pages to list.",
)
@click.option("--type", metavar="TYPE", help="Only concepts of this type.")
@click.option("--tag", metavar="TAG", help="Only concepts with this tag.")
@click.option("--tier", type=click.Choice([tier.value for tier in Tier]), help="Only this tier.")
@click.option("--status", metavar="STATUS", help="Only pages with this status, such as draft.")
@click.option(
    "--freshness", type=click.Choice(["stale", "not-stale"]), help="Only pages that are, or aren't."
)
@click.option("--warning", metavar="NAME", help="Only pages with this warning, such as outdated.")
@format_option
@config_options
def search(
    bundle: str,
    query: tuple[str, ...],
    limit: int,
    format_: str,
    **filters: str | None,
) -> None:
    """List the pages of BUNDLE that best answer QUERY, each with its verdict and a passage.

    QUERY may be a question. Put double quotes inside it for an exact phrase.
    """
    published = PublishedBundle(*read_for_answers(bundle))
    answer: Any = Search().follow(published).answer(" ".join(query), filters, limit)
    if format_ == "json":
        print_json(**answer)
        return
    if answer["corrected"]:
        say(f"Showing results for: {answer['corrected']}")
    for result in answer["results"]:
        section = f"#{result['section']}" if result["section"] else ""
        successor = f"; use {result['superseded_by']}" if result["superseded_by"] else ""
        say(f"- {result['id']}{section}", bold=True)
        say(f"  {result['title']} ({result['verdict']}{successor})")
        for line in (result["passage"] or result["excerpt"]).splitlines():
            say(f"  {line}".rstrip())
    if more := answer["total"] - len(answer["results"]):
        say(f"And {counted(more, 'more page')}; --limit lists them.")
    elif not answer["total"]:
        say(
            "No page matches. Try other words"
            + (", or no filter." if any(filters.values()) else ".")
        )
