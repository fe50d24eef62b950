"""Stands in for MicroPython's `framebuf` on CPython, and draws nothing.

So a program's outputs may not depend on its pixels. Those are compared on the board: see
`Program.screen`.
"""

MONO_VLSB = 0


class FrameBuffer:
    """Takes the calls that the bench's programs make."""

    def __init__(self, buffer: bytearray, width: int, height: int, layout: int) -> None:
        pass

    def _ignore(self, *arguments: int | str) -> None:
        pass

    ellipse = fill = fill_rect = line = rect = text = _ignore
