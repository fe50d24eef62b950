"""A model aircraft's receiver: CRSF bytes from a UART in, servo pulses out."""

from .frames import Parser

CHANNELS_FRAME = 0x16
CHANNEL_BITS = 11
CENTRE = 992


def to_microseconds(ticks: int) -> int:
    return 1500 + (ticks - CENTRE) * 5 // 8


class Receiver:
    def __init__(self) -> None:
        self.parser = Parser()
        self.pulses = [1500] * 16
        self.frames = 0

    def feed(self, data: bytes) -> None:
        for byte in data:
            if self.parser.take(byte) and self.parser.body[0] == CHANNELS_FRAME:
                self.unpack(self.parser.body)
                self.frames += 1

    def unpack(self, body: bytearray) -> None:
        bits = count = 0
        at = 1
        for channel in range(len(self.pulses)):
            while count < CHANNEL_BITS:
                bits |= body[at] << count
                at += 1
                count += 8
            self.pulses[channel] = to_microseconds(bits & 0x7FF)
            bits >>= CHANNEL_BITS
            count -= CHANNEL_BITS
