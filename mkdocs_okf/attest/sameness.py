"""Decides whether two texts are the same query."""

from itertools import zip_longest

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from mkdocs_okf.attest.runtimes import Runtime
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.warehouse.statements import SqlError, parse_query, read_tokens

_QUOTES = frozenset("'\"`$[")


def sql_difference(ran: str, sanctioned: str, runtime: Runtime) -> str | None:
    """A clause that says how `ran` differs, in more than layout, comments and keyword case.

    Tokens are compared, since a syntax tree also forgets differences that an engine may heed.
    """
    try:
        query = parse_query(ran, runtime)
    except SqlError as error:
        return f"it {error}"
    pairs = list(zip_longest(_words(ran, runtime), _words(sanctioned, runtime), fillvalue=""))
    differing = [(theirs, ours) for theirs, ours in pairs if _folded(theirs) != _folded(ours)]
    if not differing:
        approved = _cased_names(parse_query(sanctioned, runtime), runtime)
        names = zip_longest(_cased_names(query, runtime), approved, fillvalue="")
        differing = [(theirs, ours) for theirs, ours in names if theirs != ours]
    if not differing:
        return None
    theirs, ours = (quoted(word) if word else "nothing more" for word in differing[0])
    return f"it has {theirs} where the computation has {ours}"


def _words(sql: str, runtime: Runtime) -> list[str]:
    words = []
    for token in read_tokens(sql, runtime):
        text = sql[token.start : token.end + 1]
        if token.token_type not in (TokenType.SEMICOLON, TokenType.HINT):
            words += [text] if _QUOTES.intersection(text) else text.split()  # as in GROUP BY
    return words


def _folded(word: str) -> str:
    return word.upper() if word.isascii() and not _QUOTES.intersection(word) else word


def _cased_names(query: exp.Query, runtime: Runtime) -> list[str]:
    """BigQuery heeds case in datasets, tables, stored functions and the fields of JSON."""
    if runtime is not Runtime.BIGQUERY:
        return [node.name for node in query.find_all(exp.Parameter)]
    return [
        node.name
        for node in query.walk()
        if isinstance(node, exp.Identifier | exp.Parameter)
        or (isinstance(node, exp.Anonymous) and isinstance(node.parent, exp.Dot | exp.Table))
    ]
