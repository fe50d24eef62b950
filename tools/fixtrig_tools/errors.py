"""The one exception that the command reports without a traceback."""


class ToolError(Exception):
    """Something the user can put right. The message is one line: the cause, then the next step."""
