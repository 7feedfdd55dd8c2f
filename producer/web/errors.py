"""Why a URL gave no page. A message is the cause and the remedy, without the URL."""


class PageError(Exception):
    """Something that may work next time, such as a timeout. It fails the run."""


class UnreachableError(PageError):
    """The server gave no complete answer."""


class SkippedError(PageError):
    """Something that will be the same tomorrow, so it fails the run only for a seed."""


class NotAPageError(SkippedError):
    """A download, or a page without text."""


class GoneError(SkippedError):
    """404 or 410."""
