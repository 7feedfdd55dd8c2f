"""`okf reviewers`"""

from datetime import UTC, datetime
from pathlib import Path

import click

from mkdocs_okf.bundle.actors import HUMAN, respelled
from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, read_reviewers
from mkdocs_okf.bundle.proof.signatures import PublicKey
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.cli.editing import changing
from mkdocs_okf.cli.project_options import config_options, open_project
from mkdocs_okf.cli.terminal import counted, fail_with_all, say, shown
from mkdocs_okf.edit.reviewers import add_reviewer, remove_reviewer
from mkdocs_okf.edit.signing import public_key_in
from mkdocs_okf.errors import UsageError
from mkdocs_okf.trust.verdicts import Tier


@click.group()
def reviewers() -> None:
    """Keep the list of SSH keys that may sign reviews. With it, no other review counts."""


@reviewers.command()
@click.argument("bundle")
@click.argument("actor")
@click.argument("key_file", metavar="PUBLIC-KEY-FILE")
@config_options
def add(bundle: str, actor: str, key_file: str) -> None:
    """Let a key sign as ACTOR, such as human:lead, or as any person with 'human:*'.

    The first key starts the list. Reviews that are there by then count until their pages change.
    """
    project, actors, key = open_project(bundle), _read_actors(actor), _read_key(key_file)
    with changing(project, dry_run=False) as writer:
        judged = project.judged_files(writer.now, with_excluded=True)
        is_new = add_reviewer(writer, judged.bundle, judged.verdicts, actors, key)
        writer.commit()
    file = shown(bundle, REVIEWERS_FILE)
    if not is_new:
        say(f"No change: {file} has that key for {actors} already.")
        return
    say(f"Added {key.fingerprint} for {actors} to {file}. Commit that file.")
    if judged.bundle.reviewers is None:
        say("From now on, a person's review counts only if a listed key has signed it.")
        if kept := sum(each.tier is Tier.HUMAN_REVIEWED for each in judged.verdicts.values()):
            say(f"Earlier reviews count until their pages change: {counted(kept, 'page')}.")


@reviewers.command("list")
@click.argument("bundle")
@config_options
def list_(bundle: str) -> None:
    """Print who may sign, and with which keys."""
    report = Report(shown(bundle, REVIEWERS_FILE))
    listed = read_reviewers(open_project(bundle).root, report)
    fail_with_all([f"{each.file}:{each.line}: {each.message}" for each in report.findings])
    if listed is None:
        say("There is no list, so any review counts. `okf reviewers add` starts one.")
        return
    for each in listed.lines:
        words = [each.actors, each.key.type, each.key.fingerprint]
        if each.valid_after:
            words.append(f"from {rfc_3339(each.valid_after)}")
        if end := each.valid_before:
            words.append(f"{'ended' if end <= datetime.now(UTC) else 'ends'} {rfc_3339(end)}")
        if not (each.is_for_reviews and each.key.is_supported):
            words.append("signs no review")
        say("  ".join(words))
    if not listed.lines:
        say("The list has no key, so nobody can sign.")


@reviewers.command()
@click.argument("bundle")
@click.argument("actor")
@click.argument("key_file", metavar="[PUBLIC-KEY-FILE]", required=False)
@config_options
def remove(bundle: str, actor: str, key_file: str | None) -> None:
    """End ACTOR's keys, or one of them. What they have signed stays proven."""
    project, actors = open_project(bundle), _read_actors(actor)
    key = _read_key(key_file) if key_file else None
    with changing(project, dry_run=False) as writer:
        loaded = project.scan().bundle()
        ended = remove_reviewer(writer, loaded, actors, key)
        writer.commit()
    say(f"Ended {counted(ended, 'key')} of {actors}. Commit {shown(bundle, REVIEWERS_FILE)}.")
    for each in loaded.reviewers.of(actors, writer.now) if loaded.reviewers else ():
        if each.signs_for_others and each.actors != actors:
            say(f"The key for {each.actors} still signs for them if they may write on the forge.")


def _read_actors(text: str) -> str:
    """One actor or pattern, or several as the list has them."""
    names = [" ".join(name.split()) for name in text.split(",")]
    actors = [name if name.startswith("!") else respelled(name) for name in names]
    are_people = all(each.removeprefix("!").startswith(HUMAN) for each in actors)
    if not (are_people and text.isprintable()) or '"' in text:
        raise UsageError(f"'{text}' is no person; write human:ID, or 'human:*' for a workflow.")
    return ",".join(actors)


def _read_key(file: str) -> PublicKey:
    key = public_key_in(Path(file))
    if key is None:
        cause = "holds no public SSH key" if Path(file).is_file() else "is no file"
        raise UsageError(f"'{file}' {cause}; give one such as ~/.ssh/id_ed25519.pub.")
    if not key.is_supported:
        raise UsageError(f"'{file}' is of the type {key.type}; give an Ed25519, ECDSA or RSA key.")
    return key
