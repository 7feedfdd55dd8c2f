"""The tools that run a computation's approved query, and attest its result."""

import json
from collections import OrderedDict
from itertools import count
from typing import Any

from mcp.types import CallToolResult

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.computations import attester
from mkdocs_okf.computations.running import RunLimits, run_computation
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.errors import UserError
from mkdocs_okf.mcp.server import BundleServer, refusal, result
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.query.published import PublishedBundle, clipped
from mkdocs_okf.trust.verdicts import Tier

_MOST_CHARACTERS = 6_000
_MOST_KEPT = 50


def add_computation_tools(
    server: BundleServer, access: Access, limits: RunLimits, *, agent_writes: bool
) -> None:
    kept: OrderedDict[str, str] = OrderedDict()
    """Receipts that were too long to send, by the names that were sent instead."""
    numbers = count(1)

    def computation(id_: str) -> tuple[PublishedBundle, JudgedBundle, Document]:
        with server.bundle() as published:
            judged, (page, _) = server.judged, published.find(id_)
        if page.path not in published.publication.computations:
            raise refusal(
                f"{quoted(page.id)} has no computation; search for an Attested Computation."
            )
        if agent_writes and published.publication.verdicts[page.path].tier is Tier.UNVERIFIED:
            raise refusal(  # or it could have any SQL of its own run and attested
                f"Nobody has confirmed this version of {quoted(page.id)}; ask for a sign-off."
            )
        return published, judged, page

    @server.tool
    def run(
        id: str, parameters: dict[str, str | int | float | bool] | None = None
    ) -> CallToolResult:
        """Run an Attested Computation's approved query, read-only, and get its rows in a receipt.

        get_concept gives its parameters. Pass the receipt to `attest` before you report a figure.
        """
        (published, judged, page), notices = computation(id), list[str]()
        values = {
            k: v if isinstance(v, str) else json.dumps(v) for k, v in (parameters or {}).items()
        }
        try:
            receipt = run_computation(judged, page.path, values, access, limits, notices.append)
        except UserError as error:
            raise refusal(error) from error
        answer = published.about(page) | {"notices": notices[:12]}
        compact = json.dumps(json.loads(receipt), ensure_ascii=False, separators=(",", ":"))
        if len(compact) <= _MOST_CHARACTERS:
            return result(answer | {"receipt": json.loads(receipt)})
        name = f"receipt-{next(numbers)}"
        kept[name] = receipt
        if len(kept) > _MOST_KEPT:
            kept.popitem(last=False)
        rows = json.dumps(json.loads(receipt)["result"], ensure_ascii=False, separators=(",", ":"))
        return result(answer | {"receipt": name, "result_start": clipped(rows, _MOST_CHARACTERS)})

    @server.tool
    def attest(id: str, receipt: dict[str, Any] | str, value: str | None = None) -> CallToolResult:
        """Check with the database that a receipt came from the approved query.

        `value` is the figure that you will report. Report it only if the verdict is "attested".
        """
        published, judged, page = computation(id)
        text = kept.get(receipt, receipt) if isinstance(receipt, str) else json.dumps(receipt)
        claim = attester.Claim(text.encode(errors="replace"), "The receipt", value)
        verdict = attester.attest(judged, page.path, claim, access)
        return result(published.about(page) | {"attestation": json.loads(verdict.as_json())})
