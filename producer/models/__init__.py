"""Asks language models for structured data. An error's message is one line, and holds no key."""

from mkdocs_okf.errors import UserError


class ModelError(UserError):
    """No further call would help. The message has the cause and the remedy."""


class BudgetSpentError(ModelError):
    """The run has made all the calls that it may."""


class BusyError(ModelError):
    """The same call may pass in a moment. The client tries a few times before it lets this out."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds
        """How long the service asked us to wait."""


class RateLimitError(BusyError):
    """Such limits are by the minute, so the client waits for longer."""


class DeclinedError(Exception):
    """This question gets no reply, though others may. The client makes it a fault of the answer."""
