"""What the CI job that runs `okf produce` each night is filled in with."""

import re
import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath

from mkdocs_okf.errors import UsageError, UserError

_SOURCES = ("sql", "bigquery", "dbt", "web")
_VARIABLE = re.compile(r"\$\w+|\$\{\w+\}")
_PASSWORD = re.compile(r"://[^/@\s]*:[^/@\s]+@|password=", re.I)
_DRIVERS = {"sql": "psycopg[binary] pymysql duckdb", "bigquery": "google-cloud-bigquery"}


def nightly_values(arguments: str, top: Path) -> dict[str, str]:
    """For a workflow's template. `arguments` are those of `okf produce`, without `--out`."""
    try:
        words = shlex.split(arguments)
    except ValueError as error:
        raise UsageError(f"--produce can't be read ({error}); check its quotes.") from error
    if not words[1:] or words[0] not in _SOURCES or "--out" in words:
        raise UsageError(
            "--produce takes the arguments of `okf produce` without --out; write it like "
            "--produce 'sql $DATABASE_URL'."
        )
    if _PASSWORD.search(arguments) or "${{" in arguments or not arguments.isprintable():
        raise UsageError(
            "--produce is written into the repository, so it may hold no password or expression; "
            "keep the URL in a secret, and write --produce 'sql $DATABASE_URL'."
        )
    quoted = (f'"{word}"' if _VARIABLE.fullmatch(word) else shlex.quote(word) for word in words)
    drivers = _DRIVERS.get(words[0], "") + (" google-genai" if "gemini" in arguments else "")
    command = f'okf produce {" ".join(quoted)} --out "$OKF_BUNDLE" --config "$OKF_CONFIG"'
    return {
        "PRODUCE": command,
        "PRODUCE_AND_KEEP_STATUS": f"{command} || status=$?",
        "DRIVERS": drivers.strip(),
        **(_dbt_values(top, words[1]) if words[0] == "dbt" else {}),
    }


def _dbt_values(top: Path, target: str) -> dict[str, str]:
    """Empty for files that dbt wrote elsewhere, since the job has no project to build."""
    from producer.dbt.artifacts import read_artifacts  # slow to import
    from producer.dbt.project_files import PROJECT_FILE

    given, packages = PurePosixPath(target), ["dbt-core"]
    folder = next(
        (f for f in (given, *given.parents[:2]) if (top / f / PROJECT_FILE).is_file()), None
    )
    with suppress(UserError):  # dbt has not run here yet
        about = read_artifacts(top / target).manifest.metadata
        if folder is None:
            return {}
        if found := re.fullmatch(
            r"(1\.\d+)\.\S+ (\w+)", f"{about.dbt_version} {about.adapter_type}"
        ):
            packages = [f"dbt-core~={found[1]}.0", f"dbt-{found[2]}"]
    return {"DBT_PROJECT": str(folder or given.parent), "DBT_PACKAGES": " ".join(packages)}
