"""Finds what is wrong with a Maintainer's or a Proposer's reply, in words that it can act on."""

import re
from collections.abc import Collection, Iterable, Iterator

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.paths import ancestors, folded
from mkdocs_okf.learn.history import PERSONS
from mkdocs_okf.learn.schemas import MOST_SKILL, SKILL_FILE, Patterns, Proposal, Reply
from mkdocs_okf.learn.skills.versions import Version
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.traces import must_read_traces, traced_runs
from mkdocs_okf.learn.wiki.contents import Wiki

FRONTMATTER = r"^\s*---\s*\n[\w-]+:"
MOST_CHARACTERS = {"title": 200, "description": 1024, "purpose": 1024}


def faults_of(reply: Reply, state: State, wiki: Wiki) -> list[str]:
    """The journal's objections, and then the wiki's, where people retire patterns."""
    known = {*state.patterns, *(each.id for each in state.standing_feedback())}
    if isinstance(reply, Patterns):
        faults = _pattern_faults(reply, state.patterns, known | state.training.keys())
        cited = [id_ for p in reply.patterns for id_ in (p.id, *p.sources) if id_]
    elif isinstance(reply, Proposal) and reply.action != "no_action":
        faults = _unknown(reply.sources, known, "pattern or feedback")
        faults += [*_trace_faults(reply, state), *_proposal_faults(reply, state.retained)]
        cited = reply.sources
    elif isinstance(reply, Proposal):
        return [*_trace_faults(reply, state)]
    else:
        return []
    return faults or [
        f"{quoted(id_)} is no current pattern; use only ids from the request."
        for id_ in dict.fromkeys(cited)
        if id_ not in state.training and id_ not in state.feedback and not wiki.is_pattern(id_)
    ]


def _pattern_faults(
    reply: Patterns, revisable: Collection[str], known: Collection[str]
) -> list[str]:
    faults = []
    revised = [pattern.id for pattern in reply.patterns if pattern.id]
    for id_ in dict.fromkeys(revised):
        if id_ not in revisable:
            faults.append(f"{quoted(id_)} is no pattern to revise; a new pattern's `id` is null.")
        elif revised.count(id_) > 1:
            faults.append(f"{quoted(id_)} is revised twice; merge the two.")
    for pattern in reply.patterns:
        faults += _unknown(pattern.sources, known, "training run, feedback or pattern")
    return faults


def needed_keys(*, is_new: bool, has_others: bool) -> list[str]:
    """Those of MOST_CHARACTERS that a proposal must fill."""
    if not is_new:
        return ["title"]
    return ["title", "description", "purpose"] if has_others else ["title", "description"]


def _trace_faults(reply: Proposal, state: State) -> Iterator[str]:
    given = [run.id for run in traced_runs(state)]
    for id_ in reply.traces:
        if id_ not in given:
            yield f"You were given no trace of {quoted(id_)}; name only those of the request."
    if reply.action != "no_action" and not reply.traces and must_read_traces(state):
        yield "Tasks failed, and `traces` is empty; read their traces, and name those you read."


def _proposal_faults(reply: Proposal, incumbent: Version) -> Iterator[str]:
    if reply.skill.strip() and any(patch.file == SKILL_FILE for patch in reply.patches):
        yield f"It has both `skill` and `patches` of {SKILL_FILE}, and may have only one."
        return
    try:
        name, candidate = incumbent.name_in(reply), incumbent.after(reply, 0)
    except ValueError as error:
        yield str(error)
        return
    old, new = incumbent.skills.get(name), candidate.skills.get(name)
    needed = needed_keys(is_new=old is None, has_others=bool(incumbent.skills))
    for key, most in MOST_CHARACTERS.items():
        if len(text := getattr(reply, key)) > most or (key in needed and not text.strip()):
            yield f"`{key}` needs 1 to {most} characters."
    if new is None:
        return
    paths = [folded(path) for path in (SKILL_FILE, *new.skill.files)]
    if not (reply.skill.strip() or reply.patches or reply.files):
        yield "It proposes nothing, as `skill` is empty; give that, `patches` or `files`."
    elif not new.skill.text.strip() or len(new.skill.text) > MOST_SKILL:
        yield f"The patched skill needs 1 to {MOST_SKILL:,} characters."
    elif re.match(FRONTMATTER, new.skill.text):
        yield "`skill` starts with frontmatter; leave that out."
    elif len(set(paths)) < len(paths) or any(f in paths for p in paths for f in ancestors(p)):
        yield "A path in `files` clashes with another file of the skill; rename it."


def _unknown(sources: Iterable[str], known: Collection[str], kinds: str) -> list[str]:
    return [
        f"The source {quoted(id_)} is no {kinds}; copy an `id` from the request."
        for id_ in sources
        if id_ not in known and not id_.startswith(PERSONS)
    ]
