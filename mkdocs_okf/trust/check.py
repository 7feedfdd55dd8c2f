"""Gathers every finding about a bundle: those from loading it, and those from its verdicts."""

from collections.abc import Iterable, Iterator, Mapping

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.document import OverlayReader
from mkdocs_okf.bundle.findings import Finding, Report, apply_rules, finding, quoted
from mkdocs_okf.bundle.frontmatter.keys import DISAGREES
from mkdocs_okf.bundle.model import Document, Role, TargetKind
from mkdocs_okf.trust.conformance import off_spec_notes
from mkdocs_okf.trust.reliance import Reachability
from mkdocs_okf.trust.verdicts import Freshness, Lapse, Verdict

_LAPSES = {
    Lapse.CHANGED: "is older than `generated.at`",
    Lapse.EDITED: "was for content that has been edited since",
    Lapse.SAME_DAY: "has no time of day, so it may be older than `generated.at`",
    Lapse.FUTURE: "is dated in the future",
    Lapse.UNDATED: "can't be placed in time, since a date is unreadable",
    Lapse.UNKNOWN_DIGEST: "carries a digest of an unknown version",
}


def all_findings(
    bundle: Bundle,
    verdicts: Mapping[str, Verdict],
    rules: Mapping[str, str],
    more: Iterable[Finding] = (),
) -> list[Finding]:
    findings = [*bundle.findings, *more, *_succession_findings(bundle)]
    if not isinstance(
        bundle.reader, OverlayReader
    ):  # a site's own pages don't claim to be a bundle
        findings += off_spec_notes(bundle)
    if gap := bundle.history.gap:
        message = f"Edits after a review with no digest, and to sources, may go unnoticed: {gap}"
        findings.append(finding("unread-history", ".", 1, message))
    for id_, concept in bundle.concepts.items():
        _report_verdict(concept, verdicts[id_], Report(concept.path, findings))
    return sorted(apply_rules(dict.fromkeys(findings), rules))


def _report_verdict(concept: Document, verdict: Verdict, report: Report) -> None:
    for verification, lapse in verdict.lapsed:
        if lapse is Lapse.FUTURE:
            message = f"{quoted(verification.at.text)} is in the future; correct the date."
            report.add("future-verification", verification.at.line, message)
    if concept.is_deprecated:
        return  # nobody needs to review or refresh what is retired
    if verdict.outdated_review:
        review, lapse = verdict.outdated_review
        message = f"The review by {quoted(review.by)} {_LAPSES[lapse]}; have it reviewed again."
        report.add("review-outdated", review.at.line, message)
    if verdict.freshness is Freshness.STALE and (due := concept.meta.stale_after):
        message = f"It has been stale since {due.text}; check it, then move `stale_after` on."
        report.add("stale", due.line, message)
    for name in verdict.changed_source_names:
        message = f"Its source {quoted(name)} changed after the review; check it against that."
        report.add("source-changed", verdict.current[0].at.line, message, name)
    for each in verdict.disagreements:
        has = quoted(" ".join(each.source.split())) if each.source else "nothing"
        message = (
            f"For {each.part}, the source now has {has}; copy its version from `{DISAGREES}` into "
            "the page, or sign off the page as it is."
        )
        report.add("source-disagrees", each.line, message)
    for name in concept.meta.failed_tests:
        report.add("failed-test", 1, f"The test {quoted(name)} failed; mend the data or the test.")
    if weak := verdict.causes_of("relies-on-deprecated") + verdict.causes_of("relies-on-stale"):
        message = (
            f"It relies on {quoted(weak[0])}, which is stale or deprecated; "
            "refresh that, or rely on its successor."
        )
        report.add("weak-foundation", 1, message, weak[0])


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
        elif path not in replaced and target.kind is not TargetKind.MISSING:
            message = "names no concept; give the path of a Markdown file with a `type`"
        elif not concept.is_deprecated:
            message = "counts only on a deprecated concept; set `status: deprecated`, or remove it"
        else:
            continue
        yield finding("invalid-successor", path, reference.line, f"`superseded_by` {message}.")
