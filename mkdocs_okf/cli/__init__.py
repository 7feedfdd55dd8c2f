"""The `okf` command. A subcommand's module is imported only when it is called."""

import click

from mkdocs_okf.cli.lazy_group import LazyGroup

_COMMANDS = {
    "serve": "Serve a bundle as a site, and reload it on each change.",
    "build": "Build a bundle into a static site.",
    "init": "Write a mkdocs.yml for a bundle, and a workflow that publishes it.",
    "search": "Find the pages that answer a question, each with its verdict.",
    "show": "Print a page or one section, with its verdict first.",
    "mcp": "Let an agent search and read a bundle, over the Model Context Protocol.",
    "check": "List what is wrong with a bundle, or what a change introduced.",
    "review": "Show what needs a review, or what changed since a sign-off.",
    "verify": "Sign off concepts as they now are.",
    "dispute": "Say that a concept is wrong.",
    "restore": "Put back the version of a concept that was last signed off.",
    "reviewers": "List the SSH keys that may sign reviews, so that a review is proven.",
    "deprecate": "Retire a concept.",
    "move": "Move a page or a folder, and keep its links and reviews.",
    "index": "Bring each folder's index.md up to date.",
    "export": "Write a bundle as one HTML file, or as a plain docs folder.",
    "catalog": "Copy a bundle to Google's Knowledge Catalog, or back.",
    "produce": "Write a bundle from a database, dbt or web pages, and keep it current.",
    "run": "Run an Attested Computation, and print its receipt.",
    "attest": "Check that a receipt's result came from the sanctioned query.",
    "learn": "Turn an agent's experience into a bundle of lessons and skills.",
}


@click.group(
    cls=LazyGroup,
    package="mkdocs_okf.cli.commands",
    summaries=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-okf")
def main() -> None:
    """Publish Open Knowledge Format bundles as a site that says how far to trust each page."""
