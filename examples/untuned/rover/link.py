"""The motor board's protocol: a sync byte, a kind, the values, and a checksum."""

import struct

from fixtrig.fast import fast
from fixtrig.fixed import mul

from .errors import BadPacket, LinkLost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SYNC = 0xA5
MOTION, RANGES, POWER, DUTIES = 1, 2, 3, 4
FORMATS = {MOTION: "<hhh", RANGES: "<5H", POWER: "<HH", DUTIES: "<hh"}
FULL_DUTY = 1000
PATIENCE = 5  # frames with no packet


@fast
def checksum(data: bytes) -> int:
    total = 0
    for byte in data:
        total = (total + byte) & 0xFF
    return total ^ 0xFF


@fast
def encode(kind: int, *values: int) -> bytes:
    body = bytes([kind]) + struct.pack(FORMATS[kind], *values)
    return bytes([SYNC]) + body + bytes([checksum(body)])


class Link:
    def __init__(self, uart: "Any") -> None:
        self.uart = uart
        self.pending = b""
        self.errors = 0
        self.silence = 0

    @fast
    def take(self) -> "tuple[int, tuple[int, ...]] | None":
        """Remove the first packet from what is pending, if all of it has come."""
        if len(self.pending) < 2:
            return None
        kind = self.pending[1]
        if self.pending[0] != SYNC or kind not in FORMATS:
            raise BadPacket("no header")
        end = 2 + struct.calcsize(FORMATS[kind])
        if len(self.pending) <= end:
            return None
        if checksum(self.pending[1:end]) != self.pending[end]:
            raise BadPacket("wrong checksum")
        values = struct.unpack_from(FORMATS[kind], self.pending, 2)
        self.pending = self.pending[end + 1 :]
        return kind, values

    @fast
    def packets(self) -> "Iterator[tuple[int, tuple[int, ...]]]":
        """Each sound packet that has come since the last call."""
        self.pending += self.uart.read() or b""
        self.silence += 1
        while True:
            try:
                packet = self.take()
            except BadPacket:
                self.errors += 1
                start = self.pending.find(bytes([SYNC]), 1)
                self.pending = self.pending[start:] if start > 0 else b""
                continue
            if packet is None:
                return
            self.silence = 0
            yield packet

    @fast
    def check(self) -> None:
        if self.silence > PATIENCE:
            raise LinkLost

    @fast
    def send_duties(self, left: int, right: int) -> None:
        self.uart.write(encode(DUTIES, mul(left, FULL_DUTY), mul(right, FULL_DUTY)))
