"""Read Open Knowledge Format bundles and judge how far to trust them.

Only the names in `__all__` are public; `docs/python.md` lists their attributes.
"""

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.findings import Finding, Level
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.computations.check import check
from mkdocs_okf.project.project import load_bundle
from mkdocs_okf.trust.verdicts import Freshness, Tier, Verdict, judge

__all__ = [
    "Bundle",
    "BundleError",
    "Document",
    "Finding",
    "Freshness",
    "Level",
    "Tier",
    "Verdict",
    "check",
    "judge",
    "load_bundle",
]
