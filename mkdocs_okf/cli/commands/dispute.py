"""`okf dispute`"""

import click

from mkdocs_okf.cli.arguments import find_concept, read_actor, with_pages_as_concepts
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.edit.dispute import dispute as stage_dispute
from mkdocs_okf.edit.dispute import withdraw as stage_withdrawal
from mkdocs_okf.errors import UsageError


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--by", metavar="ACTOR", help="Who says so: human:ID, or an agent's name/version.")
@click.option("--reason", metavar="TEXT", help="What is wrong. Readers see it in the banner.")
@click.option("--quote", metavar="TEXT", default="", help="The words that are wrong, to be marked.")
@click.option("--withdraw", is_flag=True, help="Take back your own dispute.")
@click.option(
    "--github-event",
    metavar="FILE",
    help="For a workflow: take it all from a report that someone with write access has accepted.",
)
@config_options
@dry_run_option
def dispute(
    bundle: str,
    concept: str | None,
    by: str | None,
    reason: str | None,
    quote: str,
    withdraw: bool,
    github_event: str | None,
    dry_run: bool,
) -> None:
    """Say that CONCEPT is wrong. Its banner warns until a person signs it off.

    A person's dispute also cancels the reviews before it.
    """
    project = open_project(bundle)
    if github_event:
        if concept or by or reason or quote or withdraw:
            raise UsageError("The event says what to dispute; give only --github-event.")
        from mkdocs_okf.github.reports import accepted_report  # slow to import

        if (report := accepted_report(github_event, say)) is None:
            return
        concept, by, reason = report
    if not (concept and by) or withdraw == (reason is not None) or (withdraw and quote):
        raise UsageError("Give CONCEPT and --by, with either --reason or --withdraw.")
    actor, is_new = read_actor(by), True
    with changing(project, dry_run=dry_run) as writer:
        judged = announced(project.judged_files(writer.now))
        page = find_concept(with_pages_as_concepts(judged.bundle, [concept]), concept)
        if reason is None:
            stage_withdrawal(writer, page, actor)
        else:
            is_new = stage_dispute(writer, page, actor, reason, quote, is_logged=not github_event)
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
    elif withdraw:
        say(f"Withdrew the dispute of {page.id} by {actor}.")
    else:
        say(f"Disputed {page.id} as {actor}." if is_new else f"No change: {actor} has said so.")
