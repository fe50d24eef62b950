"""A stand-in for firmware."""

import struct

from fixtrig_tools.firmware import uf2


def image(blocks=2, family=uf2.FAMILIES["rp2040"]):
    """A well-formed .uf2 that holds nothing."""
    header = struct.Struct("<8I480x")
    return b"".join(
        header.pack(0x0A324655, 0x9E5D5157, 0x2000, uf2.FLASH_START, 256, at, blocks, family)
        for at in range(blocks)
    )
