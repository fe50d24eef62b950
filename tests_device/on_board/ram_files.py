"""Just enough file system to import from. A file can be opened once, which frees its RAM."""

import io
import sys

import vfs

files = {}


class RamFiles:
    def mount(self, readonly, mkfs):
        pass

    def stat(self, path):
        if path in files:
            return (0x8000,) + (0,) * 9
        if any(name.startswith(path + "/") for name in files):
            return (0x4000,) + (0,) * 9
        raise OSError(2)

    def open(self, path, mode):
        return io.BytesIO(files.pop(path))


vfs.mount(RamFiles(), "/ram")
sys.path[:] = ["/ram"]
