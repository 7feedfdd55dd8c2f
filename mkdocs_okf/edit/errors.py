"""Why a change was not made."""

from mkdocs_okf.errors import UserError


class RefusedError(UserError):
    """The message is one line: the file, the cause and the remedy."""

    def __init__(self, path: str, message: str, line: int | None = None) -> None:
        super().__init__(f"{path}:{line}: {message}" if line else f"{path}: {message}")
        self.path = path


class ChangedError(RefusedError):
    """The page is no longer the version that the person saw."""
