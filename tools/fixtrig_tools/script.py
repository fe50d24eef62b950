"""Running a script of the user's on a board, for as long as it takes."""

import math
import re
import sys
import time
import tokenize

from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.errors import ToolError

_LONG_SILENCE_S = 30
_FRESH_PROMPT = b'Type "help()" for more information.\r\n>>> '
# The raw REPL ends output with byte 4, which a script may print too, and it drops an exit status.
# So the script runs inside this, which ends with a longer mark and then the status.
_END = b"\x1e<the script has ended>"
_WRAPPER = f"""
def _run(sources, print=print):
    status = None
    try:
        exec(sources.pop(), globals())
    except SystemExit as stop:
        status = stop.args and stop.args[0]
    finally:
        print({_END.decode()!r}, status or 0, end="")
_run(_sources)
"""


def read(file: str) -> str:
    """The source in a file; ToolError if there is none."""
    try:
        with tokenize.open(file) as script:
            source = script.read()
    except OSError as error:
        raise ToolError(f"cannot read {file} ({error.strerror}); check the path") from None
    except (SyntaxError, UnicodeDecodeError):
        source = "\0"
    if "\0" in source:
        raise ToolError(f"{file} is not UTF-8 text; give a .py script, saved as UTF-8")
    return source


def _next_byte(board: Board) -> bytes:
    """A script may rightly be silent for ever, so this waits; but it says that it does."""
    warn_at = time.monotonic() + _LONG_SILENCE_S
    while not (byte := board.read()):
        time.sleep(0.01)
        if time.monotonic() > warn_at:
            say(
                f"Nothing from {board.name} for {_LONG_SILENCE_S} s: the script is busy, stuck, "
                "or waiting for input, which it will not get. Ctrl-C stops it."
            )
            warn_at = math.inf
    return byte


def _relay_output(board: Board) -> None:
    held = recent = b""  # `held` may be the start of the end mark
    while held != _END:
        byte = _next_byte(board)
        held += byte
        while not _END.startswith(held):
            sys.stdout.buffer.write(held[:1])
            sys.stdout.buffer.flush()
            held = held[1:]
        recent = (recent + byte)[-len(_FRESH_PROMPT) :]
        if recent == _FRESH_PROMPT:  # a board behind a UART stays connected as it restarts
            raise ToolError(f"{board.name} restarted; look for a reset or a watchdog in the code")


def run(board: Board, source: str, file: str) -> int:
    """Run a script, showing its output and any traceback, and return its exit status."""
    board.run(f"_sources = [{source!r}]")
    board.start(_WRAPPER)
    _relay_output(board)
    try:
        status = board.finish().strip()
    except BoardError as error:
        without_wrapper = re.sub(r'  File "<stdin>".*\n', "", error.traceback)
        status = without_wrapper.replace('"<string>"', f'"{file}"')
    if status.isdecimal() and int(status) < 256:
        return int(status)
    print(status, file=sys.stderr)
    return 1
