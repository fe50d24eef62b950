"""CRC-8/DVB-S2."""

from fixtrig.fast import fast

POLYNOMIAL = 0xD5


@fast
def crc8(crc: int, byte: int) -> int:
    crc ^= byte
    for _ in range(8):
        crc = (crc << 1 ^ POLYNOMIAL if crc & 0x80 else crc << 1) & 0xFF
    return crc
