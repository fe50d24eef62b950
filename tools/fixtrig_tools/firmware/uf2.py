"""Telling RP2040 firmware from other files."""

import struct

FLASH_START = 0x1000_0000
FAMILIES = {
    "rp2040": 0xE48BFF56,
    "rp2350": 0xE48BFF59,
    "rp2350-arm-s": 0xE48BFF59,
    "rp2350-riscv": 0xE48BFF5A,
}
# A block: two magic words, flags, address, length, block number, block count, family; the payload.
_BLOCK = struct.Struct("<8s16xII480x")
_MAGIC = b"UF2\n\x57\x51\x5d\x9e"


def fault(image: bytes) -> str | None:
    """Why this is not a whole .uf2 for an RP2040, or None if it is one."""
    if not image.startswith(_MAGIC):
        return "is not a .uf2 file"
    if len(image) % _BLOCK.size:
        return "is cut short"
    blocks = list(_BLOCK.iter_unpack(image))
    if any(magic != _MAGIC for magic, _, _ in blocks):
        return "is damaged"
    _, count, family = blocks[0]
    if family != FAMILIES["rp2040"]:
        return "is for a chip other than the RP2040"
    return "is cut short" if len(blocks) < count else None
