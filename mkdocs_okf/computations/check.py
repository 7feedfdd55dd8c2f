"""Every finding about a bundle, with those that take a diagram's drawing or its SQL's parsing."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.computations.runtimes import runtime_of
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.verdicts import judge


def check(
    bundle: Bundle, now: datetime | None = None, *, rules: Mapping[str, str] | None = None
) -> list[Finding]:
    """Every finding, by file and line.

    `rules` maps a finding's name to `error`, `warning`, `note` or `ignore`; a wrong rule raises
    ValueError.
    """
    return all_findings(bundle, judge(bundle, now), rules or {}, code_findings(bundle))


def code_findings(bundle: Bundle) -> Iterator[Finding]:
    """A site's build leaves out those about SQL."""
    from mkdocs_okf.render.diagram import diagram_findings  # every command imports this module

    yield from diagram_findings(bundle)
    for path, computation in bundle.computations.items():
        concept = bundle.documents[path]
        if runtime := runtime_of(concept):
            from mkdocs_okf.computations.approved_query import query_findings  # imports sqlglot

            yield from query_findings(concept, computation, runtime)
