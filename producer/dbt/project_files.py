"""Reads what only a dbt project's YAML files tell: its variables, and where `env_var` is used."""

from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from mkdocs_okf.errors import UserError

PROJECT_FILE = "dbt_project.yml"


class ProjectFiles:
    """The files in the folder that holds dbt's `target`. Its methods raise UserError.

    Variables count only if the folder is the project's. The rest is read in any case, since it only
    tells what to hold back.
    """

    def __init__(self, folder: Path, project_name: str) -> None:
        self._folder = folder
        settings = _load(folder / PROJECT_FILE)
        self.settings: dict[str, Any] = settings if isinstance(settings, dict) else {}
        self.is_found = self.settings.get("name") == project_name
        self._project_name = project_name

    @property
    def variables(self) -> dict[str, Any] | None:
        found = self.settings.get("vars")
        return (found if isinstance(found, dict) else {}) if self.is_found else None

    def is_edited_after(self, time: datetime | None) -> bool:
        file = self._folder / PROJECT_FILE
        return self.is_found and time is not None and file.stat().st_mtime > time.timestamp()

    def properties(self, package: str, path: str) -> Any:
        """The content of a YAML file of the project, or of a package that it has installed."""
        installed = str(self.settings.get("packages-install-path", "dbt_packages"))
        home = () if package == self._project_name else (installed, package)
        return _load(self._folder.joinpath(*home, path.replace("\\", "/")))


def _load(file: Path) -> Any:
    if file.suffix not in (".yml", ".yaml") or not file.is_file():
        return None
    try:
        return yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())[:300]
        raise UserError(
            f"{file}: It can't be read ({cause}); check it with `dbt parse`."
        ) from error
