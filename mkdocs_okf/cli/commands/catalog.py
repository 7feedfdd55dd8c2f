"""`okf catalog`"""

import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec

import click

from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.progress import tracked
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import counted, fail_with_all, say
from mkdocs_okf.databases.bigquery import PROJECT, endpoint_url
from mkdocs_okf.dataplex.aspect_types import TEMPLATES
from mkdocs_okf.dataplex.entries import FIELDS, EntryRefusedError
from mkdocs_okf.dataplex.pages import WantedEntries
from mkdocs_okf.dataplex.pull import pull_entry
from mkdocs_okf.dataplex.push import Action, Step, plan_push
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.export.rendered_site import plan_alone

if TYPE_CHECKING:
    from mkdocs_okf.dataplex.client import Catalog

P = ParamSpec("P")

_GROUP = re.compile(rf"({PROJECT.pattern})\.([a-z0-9-]+)\.([a-z][a-z0-9_-]*)", PROJECT.flags)
_READERS = (
    "The catalog has no access control for single entries. Anyone who can view the project {} or "
    "this entry group will be able to read and export every page that is pushed."
)


@click.group()
def catalog() -> None:
    """Copy a bundle to an entry group of Google's Knowledge Catalog (Dataplex), or back."""


def _catalog_options(command: Callable[P, None]) -> Callable[P, None]:
    group = click.option(
        "--entry-group",
        required=True,
        metavar="PROJECT.LOCATION.ID",
        help="The bundle's own entry group.",
    )
    endpoint = click.option(
        "--endpoint", metavar="URL", help="An emulator's address. It is sent no credentials."
    )
    return click.argument("bundle")(group(endpoint(command)))


@catalog.command()
@_catalog_options
@click.option("--site-url", metavar="URL", help="Where the bundle is published, for links.")
@click.option("--prune", is_flag=True, help="Delete our entries whose files are gone.")
@click.option("--force", is_flag=True, help="Replace entries that others wrote or edited.")
@click.option("--dry-run", is_flag=True, help="List the changes, and make none.")
@config_options
def push(
    bundle: str,
    entry_group: str,
    endpoint: str | None,
    site_url: str | None,
    prune: bool,
    force: bool,
    dry_run: bool,
) -> None:
    """Send the pages of BUNDLE that changed. An entry that was edited in the catalog is left."""
    if site_url is not None and not re.fullmatch(r"https?://[^\s?#()<>]+", site_url):
        raise UsageError(f"--site-url is '{site_url}'; write it as https://example.com/kb/.")
    project = open_project(bundle)
    judged = announced(project.published())
    plan = plan_alone(judged, directory_urls=project.settings.directory_urls)
    client = _open_catalog(entry_group, endpoint)
    found, templates = client.entries(), {name: client.template(name) for name in TEMPLATES}
    pages = WantedEntries(judged, plan, client.group.name, site_url or project.url)
    wanted = pages.of_files(templates[FIELDS] or TEMPLATES[FIELDS], say)
    steps = plan_push(judged, wanted, found or {}, prune=prune, force=force)
    if not any(entry.is_ours for entry in (found or {}).values()):
        say(_READERS.format(client.group.project), colour="yellow")
        if sys.stdin.isatty() and not dry_run:
            click.confirm("Push them?", abort=True)
    if not dry_run:
        for name in (name for name, template in templates.items() if template is None):
            client.add_aspect_type(name)
        if found is None:
            client.add_group()
    fail_with_all(_carry_out(steps, client, dry_run))


@catalog.command()
@_catalog_options
@config_options
@dry_run_option
def pull(bundle: str, entry_group: str, endpoint: str | None, dry_run: bool) -> None:
    """Write the entries into BUNDLE, which may be new. A file with other content is left alone."""
    entries = _open_catalog(entry_group, endpoint).entries()
    if not entries:
        raise UserError(f"The entry group {entry_group} has no entries; check its name.")
    written, failures, root = 0, [], Path(bundle)
    if root.exists() and not root.is_dir():
        raise UsageError(f"'{bundle}' is a file; name the bundle's folder.")
    project = open_project(bundle, may_be_new=True)
    if not dry_run:
        root.mkdir(parents=True, exist_ok=True)
    with changing(project, dry_run=dry_run) as writer:
        for entry in entries.values():
            try:
                written += not entry.is_part and pull_entry(writer, entry, entries, dry_run=dry_run)
            except UserError as error:
                failures.append(error)
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
    else:
        say(f"Wrote {counted(written, 'file')} in {bundle}.")
    fail_with_all(failures)


def _carry_out(steps: list[Step], client: "Catalog", dry_run: bool) -> list[UserError]:
    counts, failures = Counter[Action](), []
    for step in tracked(steps, "Pushing", len(steps)):
        action, entry = step.action, step.entry
        try:
            if action is Action.LEAVE:
                failures.append(UserError(f"{entry.id}: {step.reason}"))
            elif not dry_run:
                client.apply(step)
        except EntryRefusedError as error:
            failures.append(error)
            continue
        counts[action] += not entry.is_part
        is_write = action in (Action.CREATE, Action.UPDATE)
        is_news = action in (Action.DELETE, Action.ORPHAN) or (dry_run and is_write)
        if is_news and not entry.is_part:
            say(f"{action.value.capitalize()} {entry.id}. {step.reason}".strip())
    figures = ", ".join(f"{counts[each]:,} {each.value}" for each in Action if counts[each])
    say(f"Entries in {client.group.id}: {figures}.", bold=True)
    if dry_run:
        say("This was a dry run, so nothing was sent.")
    return failures


def _open_catalog(entry_group: str, endpoint: str | None) -> "Catalog":
    if not (parts := _GROUP.fullmatch(entry_group)):
        example = "my-project.europe-west1.handbook"
        raise UsageError(f"--entry-group is '{entry_group}'; write it like {example}.")
    if endpoint is not None and not (endpoint := endpoint_url(endpoint)):
        raise UsageError("--endpoint is not a plain URL; write it like http://localhost:9050.")
    try:
        from mkdocs_okf.dataplex.client import Catalog, EntryGroup
    except ImportError as error:
        raise UserError(
            "Its client is missing; run `pip install google-cloud-dataplex`."
        ) from error
    return Catalog(EntryGroup(*parts.groups()), endpoint)
