"""The steps of a real FFT, in viper. They define the bits that _fft_thumb.py must give.

The even and odd samples are the real and imaginary parts of size / 2 points. `gather` and
`combine` transform those in place, by decimation in time, and `split` turns the result into the
bins of the real signal. Each pass divides by its radix, so no point is ever further from 0 than
the samples were: sqrt(2) * 2^15.

A part of a point has a word, with 14 binary places. It is rounded to a whole number only to be
multiplied, since the product must fit a word too, and sums keep every place. Until `split`, each
word also holds a half, so that a shift rounds it. Here, but not in Thumb, it holds _LIFT as well,
because a 64-bit port reads a word as unsigned.

The work space has size / 2 + 2 points. The steps check nothing, and viper makes them give an int.
"""

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr8, ptr16, ptr32

# generated: constants
_HALF = const(1 << 15)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_LOW_HALF = const(0xFFFF)
_BYTE = const(8)
_PLACES = const(14)  # a part of a point is a sample with this many binary places
_ROUNDER = const(1 << (_PLACES - 1))
_POWERS_OF_4 = const(0x5555)  # the sizes for which radix 4 leaves a radix-2 pass
_LIFT = const(3 << 28)  # more than any part, which is at most sqrt(2) * 2^29
_SIGNED = const(-1)  # in place of the centre of unsigned samples
_CHANNEL = const(0)  # for `gather`, the places of these among the work space's spare words
_CHANNELS = const(1)
# end of generated


@micropython.viper
def gather(work: object, samples: object, size: int, centre: int) -> int:
    """Put the points in bit-reversed order, and do a radix-2 pass if radix 4 would leave one.

    The words past the points say which channel to take. Samples are read by the byte, since
    `bytes` may sit at an odd address. The result is 1 if any was clipped, and else 0.
    """
    words = ptr32(work)
    source = ptr8(samples)
    place = words[size + _CHANNEL] << 1
    stride = words[size + _CHANNELS] << 1
    flip = _HALF if centre == _SIGNED else 0
    rise = 0 if flip else _HALF - centre
    clipped = 0
    end = place + size * stride
    reverse = 0
    while place ^ end:  # quicker than a comparison
        sample = (((source[place + 1] << _BYTE) | source[place]) ^ flip) + rise  # 2^15 is silence
        place += stride
        if sample >> 16:
            sample = 0 if sample >> _SIGN else _LOW_HALF
            clipped = 1
        words[reverse] = (sample << _PLACES) + (_LIFT + _ROUNDER - (_HALF << _PLACES))
        reverse ^= 1
        if not reverse & 1:  # on to the next point: add 1 at the top bit, and carry downwards
            bit = size >> 1
            while reverse & bit:
                reverse ^= bit
                bit >>= 1
            reverse |= bit
    if size & _POWERS_OF_4:
        at = 0
        while at < size:
            half_gap = (words[at] - words[at + 2]) >> 1
            words[at] -= half_gap
            words[at + 2] = half_gap + (_LIFT + _ROUNDER)
            at += 3 if at & 1 else 1
    return clipped


@micropython.viper
def combine(work: object, twiddles: object, size: int, span: int) -> int:
    """Join transforms of `span` points in fours, and those in fours, until there is one.

    The four are in bit-reversed order, so for the twiddle w of a butterfly's place, its legs
    are a, b times w², c times w and d times w³. The table's sign makes b, c and d negative.
    """
    words = ptr32(work)
    table = ptr16(twiddles)
    leg = span << 1  # in words
    first = 0
    while leg < size:
        last = first + 3 * leg
        entry = first
        at = 0
        while at < size:
            at_b = at + leg
            at_c = at_b + leg
            at_d = at_c + leg
            # generated: d_re, d_im = twiddled_point(words, at_d, table, entry)
            x = (words[at_d] >> _PLACES) - (_LIFT >> _PLACES)
            y = (words[at_d + 1] >> _PLACES) - (_LIFT >> _PLACES)
            c = (table[entry] ^ _HALF) - _HALF
            s = (table[entry + 1] ^ _HALF) - _HALF
            d_re, d_im = (x * c + y * s) >> 3, (y * c - x * s) >> 3
            # end of generated
            # generated: c_re, c_im = twiddled_point(words, at_c, table, entry + 2)
            x = (words[at_c] >> _PLACES) - (_LIFT >> _PLACES)
            y = (words[at_c + 1] >> _PLACES) - (_LIFT >> _PLACES)
            c = (table[entry + 2] ^ _HALF) - _HALF
            s = (table[entry + 2 + 1] ^ _HALF) - _HALF
            c_re, c_im = (x * c + y * s) >> 3, (y * c - x * s) >> 3
            # end of generated
            # generated: b_re, b_im = twiddled_point(words, at_b, table, entry + 4)
            x = (words[at_b] >> _PLACES) - (_LIFT >> _PLACES)
            y = (words[at_b + 1] >> _PLACES) - (_LIFT >> _PLACES)
            c = (table[entry + 4] ^ _HALF) - _HALF
            s = (table[entry + 4 + 1] ^ _HALF) - _HALF
            b_re, b_im = (x * c + y * s) >> 3, (y * c - x * s) >> 3
            # end of generated
            # A quarter of a has only a quarter of the lift and the half, so it gets the rest.
            a = (words[at] >> 2) + 3 * ((_LIFT + _ROUNDER) >> 2)
            words[at] = a - b_re - c_re - d_re
            words[at_b] = a + b_re - c_im + d_im
            words[at_c] = a - b_re + c_re + d_re
            words[at_d] = a + b_re + c_im - d_im
            a = (words[at + 1] >> 2) + 3 * ((_LIFT + _ROUNDER) >> 2)
            words[at + 1] = a - b_im - c_im - d_im
            words[at_b + 1] = a + b_im + c_re - d_re
            words[at_c + 1] = a - b_im + c_im + d_im
            words[at_d + 1] = a + b_im - c_re + d_re
            at += 2
            entry += 6
            if entry == last:
                entry = first
                at = at_d + 2
        first = last
        leg <<= 2
    return 0


@micropython.viper
def split(work: object, twiddles: object, size: int) -> int:
    """Make bins 0 to size / 2 from the points, working inwards from both ends.

    A point and the conjugate of its mirror image have the even samples' transform as their mean,
    and i times the odd samples' as half their difference. A bin is the mean of the first and the
    twiddled second, and its mirror image is the conjugate of half their difference.
    """
    words = ptr32(work)
    table = ptr16(twiddles)
    low = 0
    high = size
    words[high] = words[0]
    words[high + 1] = words[1]
    while low <= high:
        low_re = words[low] - (_LIFT + 2 * _ROUNDER)  # which leaves no half in the sum,
        high_re = words[high] - _LIFT  # and one in half the difference
        low_im = words[low + 1] - _LIFT
        high_im = words[high + 1] - _LIFT
        x = (low_im + high_im) >> (_PLACES + 1)
        y = (high_re - low_re) >> (_PLACES + 1)
        # generated: odd_re, odd_im = twiddled(x, y, table, low, 2)
        c = (table[low] ^ _HALF) - _HALF
        s = (table[low + 1] ^ _HALF) - _HALF
        odd_re, odd_im = (x * c + y * s) >> 2, (y * c - x * s) >> 2
        # end of generated
        even_re = ((low_re + high_re) >> 2) + _LIFT
        even_im = (low_im - high_im) >> 2
        words[low] = even_re - odd_re
        words[low + 1] = _LIFT + even_im - odd_im
        words[high] = even_re + odd_re
        words[high + 1] = _LIFT - even_im - odd_im
        low += 2
        high -= 2
    return 0


@micropython.viper
def drop_mean(work: object) -> int:
    """Take the mean from the samples. That only empties bin 0, so it is exact, and clips none."""
    ptr32(work)[0] = _LIFT
    return 0


@micropython.viper
def hann(work: object, size: int) -> int:
    """Apply the window to the bins: each becomes half itself, less a quarter of each neighbour.

    That is exactly the periodic Hann window on the samples, but needs no table or multiply. Its
    mean is a half, so no result passes 2^14, and four times one fits a word. Past either end is
    the conjugate of the bin before that end.
    """
    words = ptr32(work)
    words[size + 2] = words[size - 2]
    words[size + 3] = _LIFT - words[size - 1] + _LIFT
    rise_re = words[0] - words[2]
    rise_im = words[3] - words[1]
    at = 0
    while at <= size:
        ahead = words[at + 2] - words[at]
        words[at] = ((rise_re - ahead) >> 2) + _LIFT
        rise_re = ahead
        ahead = words[at + 3] - words[at + 1]
        words[at + 1] = ((rise_im - ahead) >> 2) + _LIFT
        rise_im = ahead
        at += 2
    return 0


@micropython.viper
def write_pairs(out: object, work: object, size: int) -> int:
    """Round each part of each bin."""
    parts = ptr16(out)
    words = ptr32(work)
    at = 0
    while at < size + 2:
        parts[at] = (words[at] - (_LIFT - _ROUNDER)) >> _PLACES
        at += 1
    if parts[at - 2] == _HALF:  # only the last bin can reach 32767.5, and it cannot be -32768
        parts[at - 2] = _HALF - 1
    return 0


@micropython.viper
def write_amplitudes(out: object, work: object, size: int, doublings: int) -> int:
    """Write each bin's distance from 0, doubled so many times; or once less, at the two ends.

    Even with the window none passes sqrt(3) * 2^15, so it fits 16 bits, and its square 32.
    """
    amplitudes = ptr16(out)
    words = ptr32(work)
    words[0] = (words[0] >> 1) + (_LIFT >> 1)
    at = size
    words[at] = (words[at] >> 1) + (_LIFT >> 1)
    drop = _PLACES - 1 - doublings
    while at >= 0:
        x = (((words[at] - _LIFT) >> drop) + 1) >> 1
        y = (((words[at + 1] - _LIFT) >> drop) + 1) >> 1
        x *= x >> _SIGN | 1
        y *= y >> _SIGN | 1
        if y > x:
            x, y = y, x
        if y:
            # generated: x, excess = nearest_length(x, y)
            root = (y >> 1) - (x >> 3)
            if root >> _SIGN:
                root = 0
            root += x
            excess = x * x + y * y - root * root
            while ((root - excess) | (excess + root - 1)) >> _SIGN:
                step = (excess + root - 1) // (root << 1)
                excess -= ((root << 1) + step) * step
                root += step
            x = root
            # end of generated
        amplitudes[at >> 1] = x
        at -= 2
    return 0
