"""The runtimes that we can run and attest, and how they are reached."""

from dataclasses import dataclass
from enum import StrEnum

from mkdocs_okf.bundle.model import Document

BUILT_IN_ATTESTER = "mkdocs-okf:builtin"


class Runtime(StrEnum):
    """Each value is also the name of sqlglot's dialect."""

    BIGQUERY = "bigquery"
    DUCKDB = "duckdb"
    MYSQL = "mysql"
    POSTGRES = "postgres"
    SQLITE = "sqlite"


@dataclass(frozen=True, slots=True)
class Access:
    """Where to look. It comes from whoever attests, and never from the receipt."""

    database: str | None
    project: str | None
    endpoint: str | None
    seconds: float
    location: str | None
    """BigQuery's, for a receipt that gives none."""


_BY_NAME = {each.value: each for each in Runtime}
_BY_NAME |= {"postgresql": Runtime.POSTGRES, "mariadb": Runtime.MYSQL}


def runtime_of(concept: Document) -> Runtime | None:
    """None unless it is an Attested Computation in one of ours."""
    contract = concept.meta.contract
    if contract is None or not concept.meta.is_computation:
        return None
    return _BY_NAME.get((contract.runtime or "").lower())
