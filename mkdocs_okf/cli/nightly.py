"""The command that a workflow's nightly job runs, and what it must install for that."""

import re
import shlex

from mkdocs_okf.cli.terminal import WrongUsage

_SOURCES = ("sql", "bigquery", "dbt", "web")
_VARIABLE = re.compile(r"\$\w+|\$\{\w+\}")
_PASSWORD = re.compile(r"://[^/@\s]*:[^/@\s]+@|password=", re.I)
_DRIVERS = {"sql": "psycopg[binary] pymysql duckdb", "bigquery": "google-cloud-bigquery"}


def nightly_values(arguments: str) -> dict[str, str]:
    """For a workflow's template. `arguments` are those of `okf produce`, without `--out`."""
    try:
        words = shlex.split(arguments)
    except ValueError as error:
        raise WrongUsage(f"--produce can't be read ({error}); check its quotes.") from error
    if not words[1:] or words[0] not in _SOURCES or "--out" in words:
        raise WrongUsage(
            "--produce takes the arguments of `okf produce` without --out; write it like "
            "--produce 'sql $DATABASE_URL'."
        )
    if _PASSWORD.search(arguments) or "${{" in arguments or not arguments.isprintable():
        raise WrongUsage(
            "--produce is written into the repository, so it may hold no password or expression; "
            "keep the URL in a secret, and write --produce 'sql $DATABASE_URL'."
        )
    quoted = (f'"{word}"' if _VARIABLE.fullmatch(word) else shlex.quote(word) for word in words)
    drivers = f"{_DRIVERS.get(words[0], '')} {'google-genai' * ('gemini' in arguments)}"
    return {
        "PRODUCE": f'okf produce {" ".join(quoted)} --out "$OKF_BUNDLE" --config "$OKF_CONFIG"',
        "DRIVERS": drivers.strip(),
    }
