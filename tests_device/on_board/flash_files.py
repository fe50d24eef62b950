"""Just enough file system to import from: `files` gives each one's address and length."""

import io
import sys

import uctypes
import vfs

files = {}


class Source(io.IOBase):
    """Read a little at a time, as from a real file system. A whole file may not fit the heap."""

    def __init__(self, address, length):
        self.data, self.position = uctypes.bytearray_at(address, length), 0

    def readinto(self, buffer):
        count = min(len(buffer), len(self.data) - self.position)
        for i in range(count):  # a slice would allocate
            buffer[i] = self.data[self.position + i]
        self.position += count
        return count

    def read(self):
        return bytes(self.data)

    def ioctl(self, request, argument):
        return 0


class FlashFiles:
    def mount(self, readonly, mkfs):
        pass

    def stat(self, path):
        if path in files:
            return (0x8000,) + (0,) * 9
        if any(name.startswith(path + "/") for name in files):
            return (0x4000,) + (0,) * 9
        raise OSError(2)

    def open(self, path, mode):
        if path.endswith(".py"):
            return Source(*files[path])
        return io.BytesIO(uctypes.bytes_at(*files[path]))


vfs.mount(FlashFiles(), "/flash")
sys.path[:] = ["/flash"]
