"""Gathers every finding about a bundle: those from loading it, and those from its verdicts."""

from collections.abc import Iterable, Iterator, Mapping

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding, Report, apply_rules, finding, quoted
from mkdocs_okf.bundle.frontmatter.keys import DISAGREES
from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.sources.reliance import Reachability
from mkdocs_okf.trust.conformance import off_spec_notes
from mkdocs_okf.trust.lapses import Lapse
from mkdocs_okf.trust.verdicts import Freshness, Verdict
from mkdocs_okf.trust.warnings import Cause

_LAPSES = {
    Lapse.CHANGED: "is older than `generated.at`",
    Lapse.EDITED: "was for content that has been edited since",
    Lapse.SAME_DAY: "has no time of day, so it may be older than `generated.at`",
    Lapse.FUTURE: "is dated in the future",
    Lapse.UNDATED: "can't be placed in time, since a date is unreadable",
    Lapse.POSTPONED: "was signed with an earlier `stale_after`",
    Lapse.UNKNOWN_DIGEST: "carries a digest of an unknown version",
}
_TROUBLES = {
    "relies-on-deprecated": "is deprecated; rely on its successor",
    "relies-on-disputed": "is disputed; mend that",
    "relies-on-failing": "is failing; mend that",
    "relies-on-stale": "is stale; refresh that",
}


def all_findings(
    bundle: Bundle,
    verdicts: Mapping[str, Verdict],
    rules: Mapping[str, str],
    more: Iterable[Finding] = (),
) -> list[Finding]:
    findings = [*bundle.findings, *more, *_succession_findings(bundle)]
    if not bundle.is_overlay:  # a site's own pages don't claim to be a bundle
        findings += off_spec_notes(bundle)
    if gap := bundle.history.gap:
        message = (
            "A review with no digest can't count without its commit, and a source's change may go "
            f"unnoticed: {gap} To go by dates alone, set `history: false`."
        )
        findings.append(finding("unread-history", ".", 1, message))
    for id_, concept in bundle.concepts.items():
        _report_verdict(bundle, concept, verdicts[id_], Report(concept.path, findings))
    return sorted(apply_rules(dict.fromkeys(findings), rules))


def _report_verdict(bundle: Bundle, concept: Document, verdict: Verdict, report: Report) -> None:
    if verdict.is_written_in_future and (written := concept.meta.generated_at):
        message = (
            f"`generated.at` is {quoted(written.text)}, which is in the future, so no review can "
            "count; set it to the real time."
        )
        report.add("future-date", written.line, message)
    for verification, lapse in verdict.lapsed:
        if lapse is Lapse.FUTURE:
            message = f"{quoted(verification.at.text)} is in the future; correct the date."
            report.add("future-verification", verification.at.line, message)
    if concept.is_deprecated:
        return  # nobody needs to review or refresh what is retired
    for dispute in concept.meta.disputes[-1:] if "disputed" in verdict.warnings else ():
        message = f"It is disputed: {quoted(dispute.reason)}. Mend it, and have it signed off."
        report.add("disputed", dispute.line, message)
    if verdict.review_outdated and verdict.lapsed_review:
        review, lapse = verdict.lapsed_review
        message = f"The review by {quoted(review.by)} {_LAPSES[lapse]}; have it reviewed again."
        report.add("review-outdated", review.at.line, message)
    if verdict.freshness is Freshness.STALE and (due := concept.meta.stale_after):
        message = f"It has been stale since {due.text}; check it, then move `stale_after` on."
        report.add("stale", due.line, message)
    changed = (*verdict.causes_of("source-changed"), *verdict.causes_of("relies-on-changed"))
    report.findings += (change_finding(bundle, concept, verdict, cause) for cause in changed)
    for each in verdict.disagreements:
        has = quoted(" ".join(each.source.split())) if each.source else "nothing"
        message = (
            f"For {each.part}, the source now has {has}; copy its version from `{DISAGREES}` into "
            "the page, or sign off the page as it is."
        )
        report.add("source-disagrees", each.line, message)
    for name in concept.meta.failed_tests:
        report.add("failed-test", 1, f"The test {quoted(name)} failed; mend the data or the test.")
    for name in verdict.lost_columns:
        message = (
            f"It uses the column {quoted(name)}, which its table no longer has; mend the query."
        )
        report.add("lost-column", 1, message)
    for name, trouble in _TROUBLES.items():
        for cause in verdict.causes_of(name)[:1]:
            message = f"It relies on {quoted(cause.path)}, which {trouble}."
            report.add("weak-foundation", 1, message, cause.path)


def change_finding(bundle: Bundle, concept: Document, verdict: Verdict, cause: Cause) -> Finding:
    """On the line that names the source, or the first page on the way to it."""
    change, check = cause.change, verdict.last_check
    source = change.source if change else None
    when = (
        "it was last edited" if check is None else "its review" if check.is_human else "its check"
    )
    verb = "was deleted" if change and change.is_gone else "changed"
    name = quoted(source.name) if source else "one of several files and pages"
    if cause.via:
        message = f"Further up, it relies on {name}, which {verb} after {when}"
    else:
        message = f"{'Its source ' + name if source else 'One of its sources'} {verb} after {when}"
    first = (s for s in bundle.dependencies.get(concept.path, ()) if s.path in cause.via[:1])
    line = named.reference.line if (named := next(first, source)) else 1
    # What lies further up may be named only by a hidden page.
    is_page = cause.path in bundle.documents
    about = source.origin if source and cause.via and not is_page else cause.path
    kind = "weak-foundation" if cause.via else "source-changed"
    return finding(kind, concept.path, line, f"{message}; check it against that.", about or None)


def _succession_findings(bundle: Bundle) -> Iterator[Finding]:
    replaced = bundle.superseded_by
    chains = Reachability({path: [other] for path, other in replaced.items()}, list(replaced))
    for concept in bundle.concepts.values():
        if concept.meta.superseded_by is None:
            continue
        path = concept.path
        reference, target = next(x for x in bundle.links[path] if x[0].role is Role.SUCCESSOR)
        if target.path == path or chains.of(path) & chains.bits([path]):
            message = "leads back to this concept; end the chain at a current one"
        elif not concept.is_deprecated:
            message = "counts only on a deprecated concept; set `status: deprecated`, or remove it"
        else:
            continue
        yield finding("invalid-successor", path, reference.line, f"`superseded_by` {message}.")
