"""The exceptions that end the command without a traceback."""


class ToolError(Exception):
    """Something the user can put right. The message is one line: the cause, then the next step."""


class ScriptEndedError(Exception):
    """The user's code raised or exited, and anything that it had to say has been shown."""

    def __init__(self, status: int) -> None:
        self.status = status
