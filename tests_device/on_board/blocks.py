"""Runs block calls between guard items. CPython runs this too, to give the expected results."""

from array import array
from binascii import crc32

try:
    from micropython import heap_lock, heap_unlock
except ImportError:
    heap_lock = heap_unlock = int

NOISE = b""  # the test sets this


class Guards:
    """Makes buffers of noise with more on both sides, and checks later that it is untouched."""

    def __init__(self, leads):
        self.leads = leads  # a bit for each buffer: whether it starts off a word boundary
        self.made = []

    def guarded(self, code, count, shrink=0):
        lead = 2 + (self.leads >> len(self.made) & 1)
        start = (self.leads + 17 * len(self.made)) % 64
        end = start + lead + count + 2
        whole = array(code, NOISE * (4 * end // len(NOISE) + 1))[start:end]
        items = memoryview(whole)[lead:-2]
        for at in range(count if shrink else 0):
            items[at] >>= shrink
        self.made.append((whole, whole[:lead], whole[-2:]))
        return items

    def checksums(self):
        for whole, before, after in self.made:
            assert whole[: len(before)] == before and whole[-2:] == after, "a guard was written"
        return [crc32(whole) for whole, _, _ in self.made]


def locked(trial, row):
    """A checksum of what a trial gives, when any allocation in its calls would raise."""
    guards = Guards(row[0])
    _, _, result = trial(guards.guarded, heap_lock, heap_unlock, *row[1:])
    return crc32(repr(guards.checksums() + result).encode())


def bytes_allocated(trial, row):
    from gc import collect, mem_alloc

    collect()
    before, after, _ = trial(Guards(row[0]).guarded, mem_alloc, mem_alloc, *row[1:])
    return after - before
