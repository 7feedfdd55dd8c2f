"""Reads what only the text of a CREATE statement holds: comments, rules and a view's query."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import Dialect
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

_CONSTRAINTS = frozenset({"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "CHECK"})
_CAST = re.compile(r"""('(?:[^']|'')*'|NULL)::[\w ."]+""")
_FURTHER_LINE = re.compile(r"\r?\n([ \t]*)--+ ?([^\r\n]*)")


def query_of_view(definition: str, dialect: str) -> str:
    """Some databases give the whole statement, and others only the query."""
    tokens = list(_with_depth(definition, dialect))
    if tokens and tokens[0][0].token_type is TokenType.CREATE:
        for number, (token, depth) in enumerate(tokens[:-1]):
            if depth == 0 and token.token_type is TokenType.ALIAS:
                return definition[tokens[number + 1][0].start :].strip().removesuffix(";")
    return definition.strip().removesuffix(";")


def plain_default(expression: str | None) -> str:
    """Without a text's cast. A sequence only numbers the rows, so it is left out."""
    text = cast[1] if (cast := _CAST.fullmatch(expression or "")) else expression or ""
    return "" if text.upper() == "NULL" or text.startswith("nextval(") else text


def rules_of(statement: str, dialect: str) -> tuple[list[str], dict[str, str]]:
    """A table's CHECK constraints, and the expressions of its generated columns."""
    checks: list[str] = []
    formulas: dict[str, str] = {}
    column, opener, start = "", "", 0
    if not re.search(r"\b(?:CHECK|AS)\s*\(", statement, re.I):
        return checks, formulas
    for (before, level), (token, depth) in pairwise(_with_depth(statement, dialect)):
        if level == 0 and before.token_type is TokenType.ALIAS:
            break  # it is a view
        if (level, before.token_type) in ((0, TokenType.L_PAREN), (1, TokenType.COMMA)):
            column = token.text
        elif (depth, token.token_type) == (1, TokenType.L_PAREN):
            opener, start = before.text.upper(), token.end + 1
        elif (depth, token.token_type) == (1, TokenType.R_PAREN):
            expression = _without_comments(statement[start : before.end + 1], dialect)
            if opener == "CHECK":
                checks.append(expression)
            elif opener == "AS":
                formulas[column] = expression
    return checks, formulas


def sqlite_comments(statement: str) -> tuple[str, dict[str, str]]:
    """Of the table and of its columns.

    The table's stands before its first column, on the line of the opening bracket or of a view's
    AS. A column's stands above it, or on its line and perhaps the lines below.
    """
    if "--" not in statement and "/*" not in statement:
        return "", {}
    own: list[str] = []
    columns: dict[str, list[str]] = {}
    current: list[str] | None = own
    for token, depth in _with_depth(_with_comments_on_one_line(statement), "sqlite"):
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


def _with_comments_on_one_line(statement: str) -> str:
    """The lines under a comment at a line's end continue it, unless they head the next column."""
    pieces, done = [], 0
    for (before, _), (after, _) in pairwise(_with_depth(statement, "sqlite")):
        gap = statement[before.end + 1 : after.start]
        if not (first := re.match(r"[ \t]*--[^\r\n]*", gap)):
            continue
        indent, end, text = len(gap.rpartition("\n")[2].expandtabs()), first.end(), first[0]
        while line := _FURTHER_LINE.match(gap, end):
            stands_apart = re.search(r"\n\s*\n", gap[line.end() :])
            if not (len(line[1].expandtabs()) > indent or line[2][:1].islower() or stands_apart):
                break
            end, text = line.end(), f"{text} {line[2]}"
        pieces += [statement[done : before.end + 1], text]
        done = before.end + 1 + end
    return "".join(pieces) + statement[done:]


def _without_comments(sql: str, dialect: str) -> str:
    tokens = [token for token, _ in _with_depth(sql, dialect)]
    gaps = ["", *(" " if b.start > a.end + 1 else "" for a, b in pairwise(tokens))]
    return "".join(gap + sql[t.start : t.end + 1] for gap, t in zip(gaps, tokens, strict=False))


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
