"""`okf check`"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import click

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding, Level, printable, quoted, validate_rules
from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.cli.arguments import read_actor, read_instant
from mkdocs_okf.cli.project_options import announced, config_options, open_project, tracked_option
from mkdocs_okf.cli.terminal import counted, print_json, say, shown
from mkdocs_okf.computations.check import code_findings
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.history.git import HistoryError, checkout_of
from mkdocs_okf.project.new_findings import introduced
from mkdocs_okf.trust.changed_trust import StandsBehind
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.conformance import CLAUSES, LATEST_RELEASE, nonconformities

_SHOWN_OF_A_KIND = 20
_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.NOTE: "cyan"}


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
@click.option(
    "--written-by",
    metavar="ACTOR",
    multiple=True,
    help="With --since and no list of reviewers, fail on a new review by any other person.",
)
@click.option(
    "--github-event",
    metavar="FILE",
    help="For a workflow: likewise, for those who opened or approved the pull request.",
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
    written_by: tuple[str, ...],
    github_event: str | None,
    conformance: bool,
    tracked: bool,
    verbose: bool,
) -> None:
    """List what is wrong with BUNDLE, and how to mend it."""
    project, given = open_project(bundle, tracked=tracked), _read_rules(rules)
    if conformance and (since or rules):
        raise UsageError("--conformance judges by the specification; leave out --since and --rule.")
    if (written_by or github_event) and since is None:
        raise UsageError("--written-by and --github-event are about a change; add --since.")
    clock = None if now is None else read_instant("--now", now)
    judged = announced(project.judged(clock, history=not conformance))
    loaded, levels = judged.bundle, {**project.settings.rules, **given}
    if conformance:
        findings = _conformance_findings(loaded)
    elif since is None:
        findings = all_findings(loaded, judged.verdicts, levels, code_findings(loaded))
    else:
        try:
            people = _people_behind(written_by, github_event)
            findings = introduced(judged, since, levels, project.leaves_out, code_findings, people)
        except HistoryError as error:
            raise UsageError(f"--since: {error}") from error
    if format_ == "json":
        _print_json(findings)
    elif format_ == "github":
        _print_annotations(findings, project.root)
    else:
        _print_text(findings, bundle, len(loaded.documents), since, verbose=verbose)
    fails = any(found.level in (Level.ERROR, Level(fail_on)) for found in findings)
    if conformance and format_ != "json":
        declared = "" if loaded.version else ", the latest release, since it declares no version"
        verb = "does not conform" if fails else "conforms"
        say(f"The bundle {verb} to OKF {loaded.version or LATEST_RELEASE}{declared}.")
    if fails:
        raise SystemExit(1)


def _people_behind(actors: Sequence[str], event_file: str | None) -> StandsBehind | None:
    named = {read_actor(each, "--written-by").casefold() for each in actors}
    if event_file is None:
        return (lambda actor: actor.casefold() in named) if named else None
    from mkdocs_okf.github.api import GitHub  # slow to import
    from mkdocs_okf.github.events import PullRequestChanged, read_event
    from mkdocs_okf.github.permissions import stands_behind

    event = read_event(event_file)
    if not isinstance(event, PullRequestChanged):
        raise UsageError(f"'{event_file}' is no pull request's event; run the check on one.")
    github = GitHub(event.repository)
    return lambda actor: actor.casefold() in named or stands_behind(github, event.pull, actor)


def _conformance_findings(bundle: Bundle) -> list[Finding]:
    """With notes on the demands that the conformance section leaves out."""
    version = bundle.version or LATEST_RELEASE
    if version not in CLAUSES:
        raise UserError(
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
            raise UsageError(f"--rule is '{rule}'; write it as NAME=LEVEL, like broken-link=error.")
        levels[name.strip()] = level.strip()
    try:
        validate_rules(levels)
    except ValueError as error:
        raise UsageError(f"--rule: {error}.") from error
    return levels


def _print_text(
    findings: Sequence[Finding], bundle: str, files: int, since: str | None, *, verbose: bool
) -> None:
    for (level, name), each in groupby(_by_kind(findings), lambda f: (f.level, f.name)):
        group = list(each)
        say(f"{level}: {name} ({len(group):,})", colour=_COLOURS[level], bold=True)
        listed = group if verbose else group[:_SHOWN_OF_A_KIND]
        for found in listed:
            say(f"  {shown(bundle, found.file)}:{found.line}: {found.message}")
        if len(listed) < len(group):
            say(f"  and {len(group) - len(listed):,} more; --verbose lists them all.")
        say()
    scope = counted(files, "file") + (f", since {since}" if since else "")
    say(f"{_totals(findings)} in {scope}.", bold=True)


def _print_json(findings: Sequence[Finding]) -> None:
    rows = [
        {"name": f.name, "level": f.level, "file": f.file, "line": f.line, "message": f.message}
        for f in findings
    ]
    print_json(findings=rows)


def _print_annotations(findings: Sequence[Finding], root: Path) -> None:
    """GitHub wants paths from the top of the checkout, wherever the step runs."""
    folder = Path(way_to(root, checkout_of(root) or Path.cwd()) or root)
    for found in _by_kind(findings):
        path = (folder / found.file).as_posix()
        text = _data(f"{path}:{found.line}: {found.message}")  # the job's log shows only this
        file = _data(path).replace(":", "%3A").replace(",", "%2C")
        command = "notice" if found.level is Level.NOTE else found.level
        say(f"::{command} file={file},line={found.line},title={found.name}::{text}")
    say(f"{_totals(findings)}.")


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _by_kind(findings: Sequence[Finding]) -> list[Finding]:
    order = list(Level)
    return sorted(findings, key=lambda found: (order.index(found.level), found.name))


def _totals(findings: Sequence[Finding]) -> str:
    counts = Counter(found.level for found in findings)
    return ", ".join(counted(counts[each], each) for each in Level if counts[each]) or "No findings"
