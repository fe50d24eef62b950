"""Reading the emulated chip's memory, at addresses that may be junk."""

from typing import Any

WORD = 4
ROM = range(0x4000)
FLASH = range(0x1000_0000, 0x1100_0000)
RAM = range(0x2000_0000, 0x2004_2000)


class BadAddressError(Exception):
    """There is no memory there. A peripheral may be, and to read that could change it."""


class Memory:
    """The RAM, the flash and the ROM of an rp2040py chip."""

    def __init__(self, mcu: Any) -> None:
        self._mcu = mcu

    @staticmethod
    def has(address: int) -> bool:
        """Whether there is memory at an address."""
        return address in RAM or address in FLASH or address in ROM

    def word(self, address: int) -> int:
        """32 bits, unsigned."""
        if address % WORD or not self.has(address):
            raise BadAddressError(address)
        return int(self._mcu.read_uint32(address))

    def half_word(self, address: int) -> int:
        """16 bits, unsigned."""
        if address % 2 or not self.has(address):
            raise BadAddressError(address)
        return int(self._mcu.read_uint16(address))

    def data(self, address: int, size: int) -> bytearray:
        """A copy of so many bytes of the RAM or the flash, or of all that are left there."""
        for region, contents in (RAM, self._mcu.sram), (FLASH, self._mcu.flash):
            if address in region:
                offset = address - region.start
                return bytearray(contents[offset : offset + size])
        raise BadAddressError(address)

    def patch(self, address: int, data: bytes) -> None:
        """Change some of the RAM or the flash."""
        if address in RAM:
            offset, contents = address - RAM.start, self._mcu.sram
        else:
            offset, contents = address - FLASH.start, self._mcu.flash
        contents[offset : offset + len(data)] = data
