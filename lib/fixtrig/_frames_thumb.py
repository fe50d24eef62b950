"""Room for the arguments of a Thumb kernel that has more than the assembler's limit of four.

The caller takes a frame of words, fills it, calls `kernel(FRAMES, frame)`, and puts it back.
Frames are stacked, so a call that interrupts another gets its own. Each core has a stack.
"""

import sys
from array import array

if sys.implementation.name != "micropython":
    from fixtrig._host import const

# generated: constants
_CORE_ID = const(0)  # the places of the words that come before the frames
_NEXT_FRAME = const(1)
_FIRST_FRAME = const(3)
_FRAME_WORDS = const(8)
_FRAMES_END = const(
    _FIRST_FRAME + 6 * _FRAME_WORDS
)  # for each core: a call, and two that interrupt
# end of generated
_RP2_CPUID = const(0xD000_0000)  # a register that reads 0 on one core and 1 on the other

if sys.platform == "linux":  # other ports run one thread at a time, or one on each core
    raise ImportError("threads would share a frame")

FRAMES = array("I", bytes(4 * _FRAMES_END))
FRAMES[_CORE_ID] = _RP2_CPUID if sys.platform == "rp2" else 0
FRAMES[_NEXT_FRAME] = _FIRST_FRAME
FRAMES[_NEXT_FRAME + 1] = _FIRST_FRAME + _FRAME_WORDS  # the two cores' frames alternate
