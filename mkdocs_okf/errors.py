"""What a user can mend. A command, the plugin and the MCP server show it as one line."""


class UserError(Exception):
    """The message names the file, the cause and the remedy. A command exits with 1."""


class UsageError(UserError):
    """The command was asked for something that makes no sense, and exits with 2."""
