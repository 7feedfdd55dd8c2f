"""Decides whether two texts are the same query."""

import re
from itertools import zip_longest

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.computations.runtimes import Runtime
from mkdocs_okf.databases.statements import SqlError, parse_query, read_tokens

_QUOTED = re.compile(r"""[\w&]*['"`$\[]""")
_COMMENT = re.compile(r"(?:--|#(?!legacySQL))[^\r\n]*|/\*.*?\*/", re.DOTALL | re.IGNORECASE)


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
    theirs, ours = map(_named, differing[0])
    return f"it has {theirs} where the computation has {ours}"


def _named(word: str) -> str:
    if word.startswith("'"):
        return f"the text {quoted(word[1:-1])}"
    return quoted(word) if word else "nothing more"


def _words(sql: str, runtime: Runtime) -> list[str]:
    words, position = [], 0
    for token in read_tokens(sql, runtime):
        if token.token_type is TokenType.HINT:
            continue
        words += _unread(sql[position : token.start], runtime)
        text, position = sql[token.start : token.end + 1], token.end + 1
        if _QUOTED.match(text):
            words.append(text)
        elif token.token_type is not TokenType.SEMICOLON:
            words += _COMMENT.sub(" ", text).split() or [text]  # GROUP BY is one token
    return words + _unread(sql[position:], runtime)


def _unread(gap: str, runtime: Runtime) -> list[str]:
    """A job's text is evidence, so what sqlglot skips must be a comment to BigQuery as well."""
    return _COMMENT.sub(" ", gap).split() if runtime is Runtime.BIGQUERY else []


def _folded(word: str) -> str:
    return word.upper() if word.isascii() and not _QUOTED.match(word) else word


def _cased_names(query: exp.Query, runtime: Runtime) -> list[str]:
    """BigQuery heeds case in datasets, tables, stored functions and the fields of JSON."""
    if runtime is not Runtime.BIGQUERY:
        return [node.name for node in query.find_all(exp.Parameter, exp.Placeholder)]
    return [
        node.name
        for node in query.walk()
        if isinstance(node, exp.Identifier | exp.Parameter)
        or (isinstance(node, exp.Anonymous) and isinstance(node.parent, exp.Dot | exp.Table))
    ]
