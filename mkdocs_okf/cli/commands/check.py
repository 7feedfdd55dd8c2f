"""`okf check`"""

import click

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding, Level, quoted, validate_rules
from mkdocs_okf.cli.arguments import read_instant
from mkdocs_okf.cli.findings_report import as_annotations, as_json, as_text
from mkdocs_okf.cli.project_options import (
    announced,
    config_options,
    open_project,
    tracked_option,
)
from mkdocs_okf.cli.terminal import Failure, WrongUsage, say
from mkdocs_okf.computations.check import code_findings
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.project.new_findings import introduced
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.conformance import CLAUSES, LATEST_RELEASE, nonconformities


@click.command()
@click.argument("bundle")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="`github` annotates a pull request from GitHub Actions.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    default="error",
    show_default=True,
    help="The lowest level that fails the check.",
)
@click.option(
    "--rule",
    "rules",
    metavar="NAME=LEVEL",
    multiple=True,
    help="Set a finding to error, warning, note or ignore. May be repeated.",
)
@click.option("--now", metavar="TIME", help="Judge the bundle at this date or time.")
@click.option(
    "--since",
    metavar="GIT_REF",
    help="Report only what was introduced since this branch parted from GIT_REF.",
)
@config_options
@click.option(
    "--conformance",
    is_flag=True,
    help="Pass or fail the bundle by the specification's conformance section, and nothing else.",
)
@tracked_option
@click.option("-v", "--verbose", is_flag=True, help="List every finding, however many of a kind.")
def check(
    bundle: str,
    format_: str,
    fail_on: str,
    rules: tuple[str, ...],
    now: str | None,
    since: str | None,
    conformance: bool,
    tracked: bool,
    verbose: bool,
) -> None:
    """List what is wrong with BUNDLE, and how to mend it."""
    project, given = open_project(bundle, tracked=tracked), _read_rules(rules)
    if conformance and (since or rules):
        raise WrongUsage("--conformance judges by the specification; leave out --since and --rule.")
    clock = None if now is None else read_instant("--now", now)
    judged = announced(project.judged(clock, history=not conformance))
    loaded, levels = judged.bundle, {**project.settings.rules, **given}
    if conformance:
        findings = _conformance_findings(loaded)
    elif since is None:
        findings = all_findings(loaded, judged.verdicts, levels, code_findings(loaded))
    else:
        try:
            findings = introduced(judged, since, levels, project.leaves_out, code_findings)
        except HistoryError as error:
            raise WrongUsage(f"--since: {error}") from error
    if format_ == "json":
        as_json(findings)
    elif format_ == "github":
        as_annotations(findings, project.root)
    else:
        as_text(findings, bundle, len(loaded.documents), since, verbose=verbose)
    fails = any(found.level in (Level.ERROR, Level(fail_on)) for found in findings)
    if conformance and format_ != "json":
        declared = "" if loaded.version else ", the latest release, since it declares no version"
        verb = "does not conform" if fails else "conforms"
        say(f"The bundle {verb} to OKF {loaded.version or LATEST_RELEASE}{declared}.")
    if fails:
        raise SystemExit(1)


def _conformance_findings(bundle: Bundle) -> list[Finding]:
    """With notes on the demands that the conformance section leaves out."""
    version = bundle.version or LATEST_RELEASE
    if version not in CLAUSES:
        raise Failure(
            f"index.md: `okf_version` is {quoted(version)}, whose rules this release doesn't know; "
            f"declare one of {', '.join(CLAUSES)}, or upgrade mkdocs-okf."
        )
    notes = (found for found in bundle.findings if found.name == "off-spec")
    return sorted((*nonconformities(bundle, version), *notes))


def _read_rules(rules: tuple[str, ...]) -> dict[str, str]:
    levels = {}
    for rule in rules:
        name, equals, level = rule.partition("=")
        if not equals:
            raise WrongUsage(f"--rule is '{rule}'; write it as NAME=LEVEL, like broken-link=error.")
        levels[name.strip()] = level.strip()
    try:
        validate_rules(levels)
    except ValueError as error:
        raise WrongUsage(f"--rule: {error}.") from error
    return levels
