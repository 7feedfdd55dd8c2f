"""Runs dbt on a copy of this project, and keeps what it wrote in `artifacts/`.

pip install 'dbt-core~=1.10.0' dbt-duckdb    # in an environment of its own
python examples/bakery/refresh.py
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
STEPS = [
    ("source freshness", {"sources": "sources"}),
    ("build", {"manifest": "manifest", "run_results": "run_results"}),
    ("docs generate --no-compile", {"catalog": "catalog"}),
    ("docs generate", {"run_results": "run_results_of_docs_generate"}),
]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        project = Path(shutil.copytree(HERE, Path(name, "bakery")))
        for command, kept in STEPS:
            environment = os.environ | {"DO_NOT_TRACK": "1"}
            subprocess.run(["dbt", *command.split()], cwd=project, env=environment, check=True)
            for written, wanted in kept.items():
                text = (project / "target" / f"{written}.json").read_text("utf-8")
                artifact = json.loads(text.replace(str(project), "."))
                for key in artifact.keys() & {"macros", "docs"}:  # dbt's own, and most of the file
                    artifact[key] = {}
                (HERE / "artifacts").mkdir(exist_ok=True)
                (HERE / "artifacts" / f"{wanted}.json").write_text(json.dumps(artifact) + "\n")


if __name__ == "__main__":
    main()
