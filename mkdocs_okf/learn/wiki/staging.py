"""Writes one of the journal's entries to the wiki. Doing so twice changes nothing."""

from mkdocs_okf.bundle.paths import index_of
from mkdocs_okf.edit.deprecate import deprecate
from mkdocs_okf.edit.index import END, START, update_indexes
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.verify import plan_sign_off, stage_sign_offs
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.learn.history import Feedback, Lesson, Round, Study
from mkdocs_okf.learn.skills.versions import Version
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.wiki.contents import Wiki
from mkdocs_okf.learn.wiki.pages import PROCESS, Pages, summary
from mkdocs_okf.trust.verdicts import judge
from producer.merge.page import Page
from producer.merge.staging import Result, stage_page

_HOME = f"""\
---
okf_version: "0.2"
---
# Lessons and skills

This is what an agent learned from its tasks, and the skills that were tried.

Patterns are drawn from training runs and feedback, and skills are proposed from patterns. A skill
is admitted only if it passes a gate on tasks that took no part in training.

{START}
{END}
"""


def stage_home(writer: Writer) -> None:
    home = writer.read(index_of(""))
    if home.original is None:
        writer.stage(home.appended(_HOME))


def stage_entry(writer: Writer, wiki: Wiki, state: State, number: int) -> None:
    """`number` starts at 1."""

    def put(page: Page, note: Note | None = None) -> bool:
        result = stage_page(writer, page, note).result
        wiki.remember(writer.read(page.path).document)
        return result is Result.CREATED

    pages = Pages(wiki, number)
    match entry := state.entries[number - 1]:
        case Version():
            for revision in entry.skills.values():
                put(pages.starting_skill(revision))
        case Feedback():
            put(pages.feedback(entry, is_withdrawn=entry.id in state.withdrawn))
        case Lesson():
            for id_ in entry.pattern.sources:
                if id_ in state.training and id_ not in wiki.pages:
                    put(pages.run(state.training[id_]))
            put(pages.pattern(entry))
        case Study():
            put(pages.study(entry))
        case Round():
            if entry.verdict:
                for id_ in entry.proposal.traces:
                    if id_ in state.training and id_ not in wiki.pages:
                        put(pages.run(state.training[id_]))
                page = pages.candidate(entry)
                is_new = put(page, Note("Creation", f"was {entry.result}."))
                if entry.verdict.is_admitted:
                    _admit(writer, wiki, entry, is_new=is_new)
            put(pages.round(entry), Note("Round", summary(entry)))
    # An index that can't be updated must not stop learning. `okf index` says what is wrong.
    update_indexes(writer, wiki.bundle())


def _admit(writer: Writer, wiki: Wiki, ended: Round, *, is_new: bool) -> None:
    (old, revision), new = ended.change, ended.page_id
    if is_new:  # a page that was there already may hold edits, which no gate has seen
        bundle, skill = wiki.bundle(), wiki.pages[new]
        verdict = judge(bundle, writer.now)[skill.id]
        sign_off = plan_sign_off(writer, bundle, skill, verdict, PROCESS, watch=None)
        stage_sign_offs(writer, bundle, [sign_off])
        wiki.remember(writer.read(wiki.pages[new].path).document)
    if old and old.id in wiki.pages:
        successor = wiki.pages[new] if revision else None
        deprecate(writer, wiki.bundle(), wiki.pages[old.id], successor)
        wiki.remember(writer.read(wiki.pages[old.id].path).document)
