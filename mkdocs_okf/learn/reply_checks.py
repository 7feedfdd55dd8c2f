"""Finds what is wrong with a Maintainer's or a Proposer's reply, in words that it can act on."""

import re
from collections.abc import Collection, Iterable

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.learn.history import PERSONS
from mkdocs_okf.learn.schemas import MOST_SKILL, Patterns, Proposal, Reply, Skill
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.wiki.contents import Wiki

_FRONTMATTER = re.compile(r"\s*---\s*\n[\w-]+:")


def faults_of(reply: Reply, state: State, wiki: Wiki) -> list[str]:
    """The journal's objections, and then the wiki's, where people retire patterns."""
    known = {*state.patterns, *(each.id for each in state.standing_feedback())}
    if isinstance(reply, Patterns):
        faults = _pattern_faults(reply, state.patterns, known | state.training.keys())
        cited = [id_ for p in reply.patterns for id_ in (p.id, *p.sources) if id_]
    elif isinstance(reply, Proposal) and reply.action == "propose":
        faults, cited = _proposal_faults(reply, state.retained.skill, known), reply.sources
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
        if pattern.id in pattern.sources:
            faults.append(f"{quoted(pattern.title)} cites itself; remove that source.")
        faults += _unknown(pattern.sources, known, "training run, feedback or pattern")
    return faults


def _proposal_faults(reply: Proposal, incumbent: Skill, known: Collection[str]) -> list[str]:
    faults = _unknown(reply.sources, known, "pattern or feedback")
    for key, text, most in (("title", reply.title, 200), ("description", reply.description, 1024)):
        if not 0 < len(text.strip()) <= most:
            faults.append(f"`{key}` needs 1 to {most} characters.")
    try:
        text = reply.applied_to(incumbent.text)
    except ValueError as error:
        return [*faults, str(error)]
    if not 0 < len(text.strip()) <= MOST_SKILL:
        faults.append(f"The patched skill needs 1 to {MOST_SKILL:,} characters.")
    elif text.split() == incumbent.text.split():
        faults.append("`skill` is the present skill; change it, or set `action` to no_action.")
    elif _FRONTMATTER.match(text):
        faults.append("`skill` starts with frontmatter; leave that out.")
    return faults


def _unknown(sources: Iterable[str], known: Collection[str], kinds: str) -> list[str]:
    return [
        f"The source {quoted(id_)} is no {kinds}; copy an `id` from the request."
        for id_ in sources
        if id_ not in known and not id_.startswith(PERSONS)
    ]
