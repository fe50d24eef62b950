"""Finding frames in a stream: a sync byte, a length, a body and its CRC."""

from fixtrig.fast import fast

from .crc import crc8

SYNC = 0xC8
LONGEST = 62
HUNTING, AT_LENGTH, IN_BODY, AT_CRC = range(4)


class Parser:
    def __init__(self) -> None:
        self.state = HUNTING
        self.body = bytearray(LONGEST)
        self.length = self.count = self.crc = self.errors = 0

    @fast
    def take(self, byte: int) -> bool:
        """Whether this byte ends a good frame."""
        if self.state == HUNTING:
            if byte == SYNC:
                self.state = AT_LENGTH
        elif self.state == AT_LENGTH:
            self.length = byte - 1
            self.count = self.crc = 0
            self.state = IN_BODY if 2 <= byte <= LONGEST else HUNTING
        elif self.state == IN_BODY:
            self.body[self.count] = byte
            self.count += 1
            self.crc = crc8(self.crc, byte)
            if self.count == self.length:
                self.state = AT_CRC
        else:
            self.state = HUNTING
            if byte == self.crc:
                return True
            self.errors += 1
        return False
