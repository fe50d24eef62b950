"""Passing on what the user's code prints, for as long as it runs."""

import ast
import math
import os
import time
from typing import Any, BinaryIO

from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError
from fixtrig_tools.running.observer import Observer

# The raw REPL ends output with byte 4, which a script may print too. So the code that is relayed
# ends with this longer mark, and then a line that holds its result.
END = "\x1e<the script has ended>"
_END = END.encode()
MESSAGE = "\x1e<for the computer>"  # starts a line that holds a literal for an `Observer`
_MESSAGE = MESSAGE.encode()
_BOARDS_LINE_END = b"\r\n"
_LONG_SILENCE_S = 30
_POLL_INTERVAL_S = 0.01
_FRESH_PROMPT = b'Type "help()" for more information.\r\n>>> '


def _next_byte(board: Board, observer: Observer | None) -> bytes:
    """A script may rightly be silent for ever, so this waits; but it says that it does."""
    warn_at = time.monotonic() + _LONG_SILENCE_S
    while True:
        if observer:  # which shows progress itself
            observer.poll()
        elif time.monotonic() > warn_at:
            say(
                f"Nothing from {board.name} for {_LONG_SILENCE_S} s: the script is busy, stuck, "
                "or waiting for input, which it will not get. Ctrl-C stops it."
            )
            warn_at = math.inf
        if byte := board.read():
            return byte
        time.sleep(_POLL_INTERVAL_S)


def _take_message(board: Board, observer: Observer) -> None:
    line = b""
    while not line.endswith(_BOARDS_LINE_END):
        line += _next_byte(board, observer)
    observer.on_message(ast.literal_eval(line.decode()))


def run(board: Board, code: str, output: BinaryIO, observer: Observer | None = None) -> Any:
    """Run code, copy its output to `output`, and return its result; BoardError if it raises."""
    board.start(code)
    marks = [_END, _BOARDS_LINE_END, _MESSAGE] if observer else [_END, _BOARDS_LINE_END]
    held = b""  # what may be the start of one of those
    recent = b""  # the last bytes, to tell a restart by
    while held != _END:
        byte = _next_byte(board, observer)
        held += byte
        while not any(mark.startswith(held) for mark in marks):
            output.write(held[:1])
            held = held[1:]
        if observer and held == _MESSAGE:
            _take_message(board, observer)
            held = b""
        if held == _BOARDS_LINE_END:
            output.write(os.linesep.encode())
            held = b""
        output.flush()
        recent = (recent + byte)[-len(_FRESH_PROMPT) :]
        if recent == _FRESH_PROMPT:  # a board behind a UART stays connected as it restarts
            raise ToolError(f"{board.name} restarted; look for a reset or a watchdog in the code")
    return ast.literal_eval(board.finish().partition("\n")[0])
