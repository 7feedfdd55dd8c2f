"""What `okf search` and `okf show` have in common."""

import click

from mkdocs_okf.cli.arguments import find_root, read_bundle
from mkdocs_okf.cli.site_config import find_settings
from mkdocs_okf.query.published import PublishedBundle
from mkdocs_okf.trust.verdicts import resolve_now

hiding_option = click.option(
    "--config", metavar="FILE", help="Leave out what this mkdocs.yml's site hides or excludes."
)


def read_published(bundle: str, config: str | None) -> PublishedBundle:
    root = find_root(bundle)
    settings = find_settings(config, root)
    loaded = read_bundle(root, settings, in_parallel=True)
    return PublishedBundle(loaded, settings, resolve_now(settings.now))
