"""Taking a frame for a Thumb kernel's arguments. fixtrig._frames_thumb has the layout."""

from fixtrig._host import Pointer, ptr32

_CORE_ID = 0  # the places of the words that come before the frames
_NEXT_FRAME = 1
_FIRST_FRAME = 3
_FRAME_WORDS = 8
_FRAMES_END = _FIRST_FRAME + 6 * _FRAME_WORDS  # for each core: a call, and two that interrupt


def take_frame(words: Pointer) -> tuple[int, int]:
    """A frame's index, which is _FRAMES_END or more if none is left, and where to put it back.

    An interrupt between the read and the write does no harm, as it puts back what it found.
    """
    mark = _NEXT_FRAME
    if words[_CORE_ID]:
        mark += ptr32(words[_CORE_ID])[0]
    frame = words[mark]
    words[mark] = frame + 2 * _FRAME_WORDS
    return frame, mark
