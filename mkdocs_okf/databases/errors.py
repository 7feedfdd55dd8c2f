"""Why a database gave no answer."""

from mkdocs_okf.errors import UserError


class WarehouseError(UserError):
    """The message is one line, with the cause and the remedy, and holds no password."""


class UnreachableError(WarehouseError):
    """No other request would fare better: the service is down, or the credentials are missing."""


class NotFoundError(WarehouseError):
    """The service says that the dataset, table, job or result doesn't exist."""
