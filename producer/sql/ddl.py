"""Reads what only the text of a CREATE statement holds: SQLite's comments, and a view's query."""

from collections.abc import Iterator

from sqlglot import Dialect
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

_CONSTRAINTS = frozenset({"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "CHECK"})


def query_of_view(definition: str, dialect: str) -> str:
    """Some databases give the whole statement, and others only the query."""
    tokens = list(_with_depth(definition, dialect))
    if tokens and tokens[0][0].token_type is TokenType.CREATE:
        for number, (token, depth) in enumerate(tokens[:-1]):
            if depth == 0 and token.token_type is TokenType.ALIAS:
                return definition[tokens[number + 1][0].start :].strip().removesuffix(";")
    return definition.strip().removesuffix(";")


def sqlite_comments(statement: str) -> tuple[str, dict[str, str]]:
    """Of the table and of its columns.

    The table's stands before its first column, on the line of the opening bracket or of a view's
    AS. A column's stands above it, or on its line.
    """
    if "--" not in statement and "/*" not in statement:
        return "", {}
    own: list[str] = []
    columns: dict[str, list[str]] = {}
    current: list[str] | None = own
    for token, depth in _with_depth(statement, "sqlite"):
        if current is None:
            is_quoted = token.token_type is TokenType.IDENTIFIER
            is_column = is_quoted or token.text.upper() not in _CONSTRAINTS
            current = columns.setdefault(token.text, []) if is_column else []
        if depth == 0 and token.token_type is TokenType.R_PAREN:
            break
        current += token.comments if depth < 2 else []
        if depth == 0 and token.token_type is TokenType.ALIAS:
            break
        if (depth, token.token_type) in ((0, TokenType.L_PAREN), (1, TokenType.COMMA)):
            current = None
    return _joined(own), {name: _joined(comments) for name, comments in columns.items()}


def _joined(comments: list[str]) -> str:
    return " ".join(" ".join(comments).split())


def _with_depth(sql: str, dialect: str) -> Iterator[tuple[Token, int]]:
    """A bracket has the depth of what surrounds it."""
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(sql)
    except SqlglotError:
        return
    depth = 0
    for token in tokens:
        depth -= token.token_type is TokenType.R_PAREN
        yield token, depth
        depth += token.token_type is TokenType.L_PAREN
