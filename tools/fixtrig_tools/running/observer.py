"""The computer's side of on_board/observe.py: taking a recorder's rows, and ending the run."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError

_PROGRESS_INTERVAL_S = 10
_INTERRUPT_INTERVAL_S = 3  # time for a script's own handler of Ctrl-C
_MOST_INTERRUPTS = 4


class Observer:
    """Watches one run of a script on a `board`.

    It stops the script at Ctrl-C, when the board says that the time is up, or after `seconds` by
    our own clock. `rows` are the recorder's, and are all there once it `is_complete`.
    """

    def __init__(self, board: Board, seconds: float | None) -> None:
        self.rows: list[Any] = []
        self.is_complete = False
        self.is_stopping = False
        self._board = board
        self._clock = board.emulator.seconds if board.emulator else time.monotonic
        self._seconds = seconds
        self._started = self._clock()
        self._next_progress = time.monotonic() + _PROGRESS_INTERVAL_S
        self._next_interrupt = 0.0
        self._interrupts = 0
        self._has_ended = False

    @contextmanager
    def taking_ctrl_c(self) -> Iterator[None]:
        """Have the user's first Ctrl-C stop the script, and only a second one the command."""

        def stop(*_: object) -> None:
            self.is_stopping = True
            signal.signal(signal.SIGINT, usual)

        usual = signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)

    def on_message(self, message: object) -> None:
        """Take a row; or, after the last, whether the script is still running."""
        if isinstance(message, bool):
            self.is_complete = True
            self.is_stopping |= message
            self._has_ended = not message
        else:
            self.rows.append(message)

    def poll(self) -> None:
        """Do whatever is due. It raises ToolError if the script will not stop."""
        now, elapsed = time.monotonic(), self._clock() - self._started
        if self._seconds is not None and elapsed >= self._seconds:
            self.is_stopping = True
        is_sending = self.rows and not self.is_complete
        if self._has_ended or is_sending:
            return
        if self.is_stopping and now >= self._next_interrupt:
            if self._interrupts == _MOST_INTERRUPTS:
                raise ToolError(
                    "the script did not stop at Ctrl-C; "
                    "look for an `except:` that catches KeyboardInterrupt, and give --seconds"
                )
            self._board.press_ctrl_c()
            self._interrupts += 1
            self._next_interrupt = now + _INTERRUPT_INTERVAL_S
        if now >= self._next_progress and not self.is_stopping:
            say(f"Watched {elapsed:.2f} s of the board's time so far; Ctrl-C ends it, and reports")
            self._next_progress = now + _PROGRESS_INTERVAL_S
