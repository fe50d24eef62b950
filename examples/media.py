"""Stands in for a display and a speaker, by saving files that any viewer or player opens.

`fixtrig run examples/wireframe.py --out shots` brings them back from the board.
"""

import struct
from array import array

import framebuf

_DARK, _LIT = 0x080C14, 0x8CD7FF  # as on a blue OLED
_BMP_HEADER = "<2sI4xI" + "IiiHH24x" + "II"  # file, picture and palette
_WAV_HEADER = "<4sI4s" + "4sIHHIIHH" + "4sI"  # file, format and data


def save_picture(name: str, screen: framebuf.FrameBuffer, width: int, height: int) -> None:
    """Save a one-bit frame buffer, in any layout, as a BMP."""
    stride = (width + 31) & ~31  # a row is a whole number of 32-bit words
    rows = bytearray(stride // 8 * height)
    framebuf.FrameBuffer(rows, width, height, framebuf.MONO_HLSB, stride).blit(screen, 0, 0)
    start = struct.calcsize(_BMP_HEADER)
    # The picture's header has 40 bytes, one plane and one bit. Its height is negated to say that
    # the top row comes first.
    fields = (b"BM", start + len(rows), start, 40, width, -height, 1, 1, _DARK, _LIT)
    with open(name, "wb") as file:
        file.write(struct.pack(_BMP_HEADER, *fields))
        file.write(rows)


def save_sound(name: str, samples: "array[int] | bytearray", sample_rate: int) -> None:
    """Save signed 16-bit mono samples as a WAV: an array("h"), or a bytearray as I2S takes."""
    size = len(samples) if isinstance(samples, bytearray) else 2 * len(samples)
    after_size = struct.calcsize(_WAV_HEADER) - 8 + size
    # The format has 16 bytes: PCM, one channel, its two rates, and 2 bytes or 16 bits a sample.
    pcm = (b"fmt ", 16, 1, 1, sample_rate, 2 * sample_rate, 2, 16)
    with open(name, "wb") as file:
        file.write(struct.pack(_WAV_HEADER, b"RIFF", after_size, b"WAVE", *pcm, b"data", size))
        file.write(samples)
