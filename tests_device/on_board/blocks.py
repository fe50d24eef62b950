"""Runs block calls between guard items. CPython runs this too, to give the expected results."""

from array import array
from binascii import crc32

from fixtrig import points
from fixtrig.wave import Oscillator

try:
    from micropython import heap_lock, heap_unlock
except ImportError:
    heap_lock = heap_unlock = int

noise = array("h")  # the test fills this


class Guarded:
    """Some noise, as `items`, with more on both sides. An odd `lead` is off a word boundary."""

    def __init__(self, lead, length):
        self.whole = noise[lead : 2 * lead + length + 2]
        self.lead = lead
        self.items = memoryview(self.whole)[lead : lead + length]

    def checksum(self):
        lead = self.lead
        assert self.whole[:lead] == noise[lead : 2 * lead]
        assert self.whole[-2:] == noise[lead + len(self.whole) - 2 : lead + len(self.whole)]
        return crc32(self.whole)


def wave(lead, frames, channel, channels, hz, amplitude, offset, phase):
    tone = Oscillator(hz, 44100, amplitude, offset)
    filled = Guarded(lead, frames * channels)
    mixed = Guarded(lead + 1, frames * channels)
    raw = bytearray(bytes(mixed.items))
    heap_lock()
    try:
        tone.phase = phase
        tone.fill(filled.items, channel, channels)
        sample = tone.next()
        tone.mix(mixed.items, channel=channel, channels=channels)
        tone.amplitude = amplitude >> 1
        tone.mix(raw, channel, channels)
        phase = tone.phase
    finally:
        heap_unlock()
    return [filled.checksum(), sample, mixed.checksum(), crc32(raw), phase, tone.amplitude]


def rotate(lead, length, count, shrink, angle, scale, dx, dy):
    src = Guarded(lead, 2 * length)
    for at in range(2 * length):
        src.items[at] >>= shrink
    dst = Guarded(lead + 3, 2 * length + 1)
    heap_lock()
    try:
        points.rotate(dst.items, src.items, angle, scale, dx, dy, count)
        points.rotate(src.items, src.items, angle, scale=scale, dx=dy, dy=dx)
    finally:
        heap_unlock()
    return [dst.checksum(), src.checksum()]


def polar(lead, length, count, shrink, per_turn):
    xy = Guarded(lead, 2 * length)
    radii = Guarded(lead + 1, length)
    angles = Guarded(lead + 4, length)
    heap_lock()
    try:
        points.from_polar(xy.items, radii.items, angles.items, per_turn, count)
    finally:
        heap_unlock()
    cartesian = xy.checksum()
    for at in range(2 * length):
        xy.items[at] >>= shrink
    heap_lock()
    try:
        points.to_polar(radii.items, angles.items, xy.items, per_turn=per_turn, count=count)
    finally:
        heap_unlock()
    return [cartesian, radii.checksum(), angles.checksum()]
