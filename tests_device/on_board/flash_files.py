"""Just enough file system to import from: `files` gives each one's address and length."""

import io
import sys

import uctypes
import vfs

files = {}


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
        return io.BytesIO(uctypes.bytes_at(*files[path]))


vfs.mount(FlashFiles(), "/flash")
sys.path[:] = ["/flash"]
