"""Hides a workspace and its tasks from an agent's command, with bubblewrap."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.events import Started
from mkdocs_okf.learn.journal import JOURNAL
from mkdocs_okf.learn.process import CommandError, output_of

_OPTION = "--isolate"
_PROBE = 'for file; do if [ -s "$file" ]; then echo "$file"; fi; done'


class Isolation:
    """The agent keeps the rest of the machine and the network, which it needs for its model."""

    def __init__(self, root: Path, batches: Sequence[Started], more: Sequence[str]) -> None:
        """`more` are further paths to hide."""
        if (program := shutil.which("bwrap")) is None:
            raise RefusedError(_OPTION, "It needs bubblewrap, which is for Linux; install that.")
        lost = [path for path in batches[-1].private if not os.path.exists(path)]
        if not more and (lost or not batches[-1].private):
            cause = (
                f"'{lost[0]}' is gone" if lost else "This workspace doesn't say where it is from"
            )
            raise RefusedError(_OPTION, f"{cause}; name the tasks' present place with --hide PATH.")
        paths = {root, *map(Path, more), *(Path(path) for b in batches for path in b.private)}
        real = {path.resolve() for path in paths if path.exists()}
        self._hidden = sorted(path for path in real if real.isdisjoint(path.parents))
        self._program, self._journal = program, root.resolve() / JOURNAL

    def around(self, command: Sequence[str], folder: Path) -> list[str]:
        """The folders beside `folder` are those of other requests, so they are hidden too."""
        words = [self._program, "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc"]
        words += ["--cap-drop", "ALL", "--die-with-parent"]
        for path in (*self._hidden, folder.parent):
            words += (
                ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
            )
        return [*words, "--bind", str(folder), str(folder), "--chdir", str(folder), "--", *command]

    def prove(self, folder: Path, needed: Sequence[str]) -> None:
        """A probe in an empty `folder` must see its own file and those `needed`, and no secret."""
        (own := folder / "probe").write_text("seen")
        inside = (next(filter(Path.is_file, path.rglob("*")), path) for path in self._hidden)
        secrets = [self._journal, f"/proc/{os.getpid()}/root{self._journal}"]
        secrets += [each for each in inside if each.is_file()]
        probe = ["/bin/sh", "-c", _PROBE, "probe", str(own), *needed, *map(str, secrets)]
        try:
            seen = output_of(self.around(probe, folder), str(folder), b"", 60).splitlines()
        except CommandError as error:
            remedy = "allow user namespaces on this machine, or leave the option out"
            raise RefusedError(
                _OPTION, f"bubblewrap can't work here: {error}; {remedy}."
            ) from error
        if leaked := [path for path in seen if path not in (str(own), *needed)]:
            raise RefusedError(_OPTION, f"The probe could read '{leaked[0]}'; check bubblewrap.")
        if missing := [path for path in (str(own), *needed) if path not in seen]:
            raise RefusedError(
                _OPTION, f"It would hide '{missing[0]}', which the agent needs; move it."
            )
