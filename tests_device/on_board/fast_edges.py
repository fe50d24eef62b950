"""The edges of 32 and 64 bits, for the cases that try them."""

from fast_expect import attempt, refuses

TOP_32, TOP_64 = (1 << 31) - 1, (1 << 63) - 1
ANY_SIZE = None
WORDS = [0, 1, -1, 7, -46341, 65536, (1 << 30) - 1, 1 << 30, -1 << 30, TOP_32, ~TOP_32]
DOUBLES = WORDS + [1 << 31, (1 << 32) - 1, -1 << 32, 3037000500, -1 << 62, TOP_64, ~TOP_64]
LONGS = [1 << 63, (-1 << 63) - 1, (1 << 64) + 5, -(3**90)]


def exact_or_refused(function, reference, top, *arguments):
    """The function gives the reference's result if that fits, and otherwise OverflowError.

    `top` is the largest that fits, or ANY_SIZE for a function that promises nothing.
    """
    expected = attempt(reference, *arguments)
    if top is ANY_SIZE or isinstance(expected, str) or ~top <= expected <= top:
        got = attempt(function, *arguments)  # which may be too long for repr(), and so for same()
        assert type(got) is type(expected) and got == expected, (arguments, got, expected)
    else:
        refuses(OverflowError, function, *arguments)
