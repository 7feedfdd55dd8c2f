"""Reads SQL: whether it is one read-only query, and where its `@name` parameters stand."""

import logging
import re
from bisect import bisect_right
from dataclasses import dataclass

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, SqlglotError, TokenError
from sqlglot.optimizer.scope import traverse_scope
from sqlglot.tokenizer_core import Token, TokenType

# It warns of what it can't read, quoting the text. We raise instead.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL + 1)

_PARAMETER = re.compile(r"(?<!@)@([^\W\d]\w*)")
_OPERATOR = re.compile(r"[^\w\s'\"`$\[]+")
_WRITES = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.NextValueFor)
# Built-in functions that act. A read-only transaction stops only some of them.
_ACTS = re.compile(
    r"nextval|setval|set_config|setseed|load_extension|writefile|dblink(_\w+)?"
    r"|lo_(import|export|unlink|create?|put|from_bytea|truncate)"
    r"|pg_(terminate_backend|cancel_backend|reload_conf|rotate_logfile|promote|notify|switch_wal"
    r"|logical_emit_message|stat_reset\w*|(try_)?advisory_\w+|(create|drop|copy)_\w*slot)"
    r"|load_file|get_lock|release_(all_)?locks?|sys_(exec|eval)"
    r"|query|(force_)?checkpoint|(en|dis)able_(logging|profiling)|json_execute_serialized_sql",
    re.IGNORECASE,
)
_MYSQL_COMMENTS = re.compile(
    r"(?:\s|(?:#|--(?=\s|\Z))[^\n]*+|/\*(?!M?!|\+)(?s:.*?)\*/)*+", re.ASCII
)


class SqlError(ValueError):
    """The message is one line that completes "the SQL …". `line` counts from the SQL's first."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


@dataclass(frozen=True, slots=True)
class Mark:
    """An `@name`, which is `sql[start:end]`."""

    name: str
    start: int
    end: int


def parse_query(sql: str, dialect: str) -> exp.Query:
    """Exactly one query that changes nothing. `dialect` is one of sqlglot's."""
    statements = [each for each in _parse(sql, dialect) if not isinstance(each, exp.Semicolon)]
    if not statements:
        raise SqlError("is empty")
    if len(statements) > 1:
        raise SqlError(f"holds {len(statements)} statements, not one")
    if dialect == "mysql":
        _refuse_what_only_mysql_reads(sql)
    query = statements[0]
    if not isinstance(query, exp.Query):
        word = read_tokens(sql, dialect)[0].text.upper()[:30]
        if word == "WITH":
            word = query.key.upper()
        raise SqlError(f"is not a read-only query: it is {word}, not SELECT")
    for node in query.walk():
        if isinstance(node, _WRITES):
            what = "a row lock" if isinstance(node, exp.Lock) else node.key.upper()
            raise SqlError(f"is not a read-only query: it holds {what}")
        if isinstance(node, exp.Anonymous) and _ACTS.fullmatch(node.name):
            raise SqlError(f"is not a read-only query: it calls {node.name}")
        if isinstance(node, exp.Select) and not node.expressions and not node.args.get("from_"):
            raise SqlError("does not parse: a SELECT selects nothing")
    return query


def tables_read(sql: str, dialect: str) -> list[tuple[str, ...]]:
    """The dotted parts of each name, in order and once. Empty if the query can't be read."""
    try:
        tables = tables_of(parse_query(sql, dialect))
    except (SqlError, SqlglotError):
        return []
    return sorted({tuple(part.name for part in table.parts) for table in tables})


def tables_of(query: exp.Query) -> list[exp.Table]:
    """Without the names that the query defines itself, and without table functions."""
    return [
        source
        for scope in traverse_scope(query)
        for source in scope.sources.values()
        if isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier | exp.Dot)
    ]


def find_marks(sql: str, dialect: str) -> list[Mark]:
    """Not those in strings, quoted names and comments. `a<@b` is read as `a < @b`."""
    tokens = _tokenize(sql, dialect) if "@" in sql else []
    starts = [token.start for token in tokens]
    marks = []
    for match in _PARAMETER.finditer(sql):
        at = match.start()
        index = bisect_right(starts, at) - 1
        if index < 0 or at > tokens[index].end:
            continue
        token = tokens[index]
        if token.start == at or _OPERATOR.fullmatch(sql, token.start, token.end + 1):
            marks.append(Mark(match[1], at, match.end()))
    return marks


def with_strict_names(sql: str) -> str:
    """SQLite takes an unknown "name" for a string, and never does that to a `name`."""
    parts, done = [], 0
    for token in _tokenize(sql, "sqlite"):
        if token.token_type is TokenType.IDENTIFIER and sql[token.start] == '"':
            parts += [sql[done : token.start], "`", token.text.replace("`", "``"), "`"]
            done = token.end + 1
    return "".join(parts) + sql[done:]


def read_tokens(sql: str, dialect: str) -> list[Token]:
    """With each `@name` as a parameter, also where the dialect would read `@` as an operator."""
    marks = {mark.start + 1: mark for mark in find_marks(sql, dialect)}
    masked = list(sql)
    for mark in marks.values():
        masked[mark.start : mark.end] = " " + "_" * len(mark.name)
    tokens = []
    for token in _tokenize("".join(masked), dialect):
        if found := marks.get(token.start):
            place = (token.line, token.col)
            tokens.append(Token(TokenType.PARAMETER, "$", *place, found.start, found.start))
            tokens.append(Token(TokenType.VAR, found.name, *place, token.start, token.end))
        else:
            tokens.append(token)
    return tokens


def _refuse_what_only_mysql_reads(sql: str) -> None:
    """It runs the text of `/*! … */` and heeds `/*+ … */`, which sqlglot passes over."""
    tokens = [each for each in _tokenize(sql, "mysql") if each.token_type is not TokenType.HINT]
    ends, starts = [0, *(each.end + 1 for each in tokens)], [*(t.start for t in tokens), len(sql)]
    for end, start in zip(ends, starts, strict=True):
        if not _MYSQL_COMMENTS.fullmatch(sql, end, start):
            raise SqlError("has a comment that MySQL would act on", sql.count("\n", 0, end) + 1)
    if any(each.token_type is TokenType.COLON_EQ for each in tokens):
        raise SqlError("is not a read-only query: it sets a variable")


def _tokenize(sql: str, dialect: str) -> list[Token]:
    try:
        return Dialect.get_or_raise(dialect).tokenize(sql)
    except TokenError as error:
        raise SqlError("does not parse: a quote or a comment is never closed") from error


def _parse(sql: str, dialect: str) -> list[exp.Expr]:
    tokens = read_tokens(sql, dialect)
    try:
        return [each for each in Dialect.get_or_raise(dialect).parser().parse(tokens, sql) if each]
    except ParseError as error:
        if isinstance(error.__cause__, RecursionError):
            raise SqlError("is nested too deeply") from error
        first = error.errors[0] if error.errors else {}
        near = " ".join(str(first.get("highlight") or "").split())[:40]
        where = f" near '{near}'" if near else ""
        raise SqlError(f"does not parse{where}", first.get("line")) from error
    except Exception as error:  # on odd input, sqlglot's builders raise what Python does
        raise SqlError("does not parse") from error
