"""How long to wait for a board: for as long as it makes progress, even on a busy computer."""

import time
from collections.abc import Callable
from typing import Any

# The seconds for which an emulator has worked, which pass more slowly on a busy computer.
Clock = Callable[[], float]
# A second of the board's counts as so many on that clock. It takes an idle computer about 35, so
# this is generous, and yet a board that hangs is reported within minutes.
SLOWDOWN = 10

_STOPPED_S = 60  # an emulator whose clock stands still for so long will not go on
_POLL_S = 0.05


class Deadline:
    """Passes after so many seconds, both of ours and of the emulator's `clock` if there is one."""

    def __init__(self, seconds: float, clock: Clock | None) -> None:
        self._clock = clock or time.monotonic
        self._moved_at, self._reading = time.monotonic(), self._clock()
        self._our_end, self._its_end = self._moved_at + seconds, self._reading + seconds

    def has_passed(self) -> bool:
        now, reading = time.monotonic(), self._clock()
        if reading != self._reading:
            self._moved_at, self._reading = now, reading
        has_stopped = now - self._moved_at >= _STOPPED_S
        return now >= self._our_end and (reading >= self._its_end or has_stopped)


def make_patient(transport: Any, reply_s: float, clock: Clock | None) -> None:
    """Replace the two ways in which mpremote's transport waits, so that both keep a Deadline.

    A read that names no time limit gets `reply_s`. mpremote's own would wait for ever.
    """
    transport.serial.timeout = _POLL_S
    poll = transport.serial.read

    def read(size: int = 1) -> bytes:
        data, deadline = b"", Deadline(reply_s, clock)
        while len(data) < size:
            data += poll(size - len(data))
            if deadline.has_passed():
                break
        return data

    def read_until(
        min_num_bytes: int,
        ending: bytes,
        timeout: float = reply_s,
        data_consumer: None = None,
        timeout_overall: float | None = None,
    ) -> bytes:
        data, silence = bytearray(), Deadline(timeout, clock)
        overall = None if timeout_overall is None else Deadline(timeout_overall, clock)
        while not data.endswith(ending):
            if byte := poll(1):
                data += byte
                silence = Deadline(timeout, clock)
            if silence.has_passed() or (overall and overall.has_passed()):
                break
        return bytes(data)

    transport.serial.read = read
    transport.read_until = read_until
