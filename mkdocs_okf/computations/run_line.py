"""The `okf run` line that a computation's page offers, safe to paste into any common shell."""

import re

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.computations.parameters import type_named
from mkdocs_okf.computations.runtimes import Runtime, runtime_of

_BARE = re.compile(r"[\w./:=-]+")
# What sh, fish, PowerShell or cmd still acts on between double quotes. They share no escape.
_ACTIVE = re.compile(r'["$`\\!%^“”„]')


def run_line(concept: Document) -> str | None:
    """From the bundle's folder, with capitals for what the reader supplies."""
    runtime, contract = runtime_of(concept), concept.meta.contract
    if runtime is None or contract is None:
        return None
    words = ["okf", "run", ".", _concept_word(concept.id)]
    for parameter in contract.parameters:
        type_ = type_named(parameter.type)
        if type_ is None or not parameter.name.isidentifier():
            return None  # `okf run` would refuse
        if parameter.required:
            words += ["--param", f"{parameter.name}={type_.placeholder}"]
    if runtime is not Runtime.BIGQUERY:
        words += ["--db", "FILE" if runtime in (Runtime.SQLITE, Runtime.DUCKDB) else "URL"]
    return " ".join(words)


def _concept_word(id_: str) -> str:
    if _ACTIVE.search(id_) or not id_.isprintable():
        return "CONCEPT"
    word = id_ if id_[:1].isalnum() else f"./{id_}"  # so that it is never an option
    return word if _BARE.fullmatch(word) else f'"{word}"'
