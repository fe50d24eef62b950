"""The sine table as the Thumb kernel reads it."""

import struct
from itertools import pairwise

from fixtrig_compiler.kernels.tables import SINE_BULGE
from fixtrig_dev.tables import thumb_words


def thumb_sine() -> list[str]:
    """The knots of SINE_BULGE, a word to a step: the sine in Q18, then 12 bits of its rise."""
    bulges = struct.unpack_from("<257H", SINE_BULGE)
    sines = [bulge + (i << 10) for i, bulge in enumerate(bulges)]
    return thumb_words(low << 12 | (high - low) for low, high in pairwise(sines))
