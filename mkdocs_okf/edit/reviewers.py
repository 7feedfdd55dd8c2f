"""Adds a key to the list of reviewers, or ends one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import V3, Shown
from mkdocs_okf.bundle.proof.reviewers import EARLIER_REVIEW, FORMAT_LINE, REVIEWERS_FILE, Reviewer
from mkdocs_okf.bundle.proof.reviews import id_of
from mkdocs_okf.bundle.proof.signatures import PublicKey
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.signing import require_readable
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.verdicts import Verdict

_OPENING = f"""{FORMAT_LINE}
# Only a review that one of these keys has signed counts. `okf reviewers` changes this list.
"""
_EARLIER = "\n# These reviews are from before the list. Each counts until its page changes.\n"


def add_reviewer(
    writer: Writer, bundle: Bundle, verdicts: Mapping[str, Verdict], actors: str, key: PublicKey
) -> bool:
    """False if it is listed already. A new list also records the reviews that there are."""
    draft, new = _list(writer), Reviewer(actors, key)
    if bundle.reviewers is None:
        earlier = "".join(sorted(set(_earlier_reviews(bundle, verdicts))))
        text = f"{_OPENING}{new}\n{_EARLIER + earlier if earlier else ''}"
        return writer.stage_file(draft.spliced(Splice(0, 0, text)))
    require_readable(bundle.reviewers)
    lines = bundle.reviewers.lines
    if new in lines:
        return False
    end = _span(draft, lines[-1].line)[1] if lines else len(draft.text)
    return writer.stage_file(draft.spliced(Splice(end, end, f"\n{new}")))


def remove_reviewer(writer: Writer, bundle: Bundle, actors: str, key: PublicKey | None) -> int:
    """Ends that key, or else all of theirs, and says how many. What they signed stays proven."""
    if bundle.reviewers is None:
        raise RefusedError(REVIEWERS_FILE, "There is none; start it with `okf reviewers add`.")
    require_readable(bundle.reviewers)
    draft, now, splices = _list(writer), writer.now.replace(microsecond=0), []
    for each in bundle.reviewers.lines:
        is_theirs = each.actors == actors or actors in each.actors.split(",")
        is_open = each.is_for_reviews and (each.valid_before is None or each.valid_before > now)
        if is_theirs and is_open and key in (None, each.key):
            others = ",".join(a for a in each.actors.split(",") if a not in actors.split(","))
            lines = [replace(each, actors=others)] if others else []
            lines.append(replace(each, actors=actors, valid_before=now))
            splices.append(Splice(*_span(draft, each.line), "\n".join(map(str, lines))))
    if not splices:
        what = "that key" if key else "a key"
        message = f"No line gives {actors} {what} that can still sign; see `okf reviewers list`."
        raise RefusedError(REVIEWERS_FILE, message)
    writer.stage_file(draft.spliced(*splices))
    return len(splices)


def _list(writer: Writer) -> Draft:
    return Draft.of(REVIEWERS_FILE, disk.read(writer.root, REVIEWERS_FILE))


def _span(draft: Draft, number: int) -> tuple[int, int]:
    """Of a line, without its end."""
    lines = draft.text.split("\n")
    start = sum(len(line) + 1 for line in lines[: number - 1])
    return start, start + len(lines[number - 1])


def _earlier_reviews(bundle: Bundle, verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    """A review that has lapsed is recorded too, so that it is not taken for a claim."""
    for id_, concept in bundle.concepts.items():
        lapsed = {each for each, lapse in verdicts[id_].lapsed if not lapse.is_unchecked}
        for review in (each for each in concept.meta.verified if each.is_human):
            if review.version == V3:
                digest = (review.digest or "").lower().split()[0]
            else:
                digest = "" if review in lapsed else Shown(bundle.tree, concept).digest()
            yield f"{EARLIER_REVIEW} {id_of(review)} {digest}".rstrip() + "\n"
