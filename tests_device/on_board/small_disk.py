"""A file system like a Pico's, kept in any open file, for a target that has none."""

import os
import sys

import vfs

BLOCK = 4096


class Flash:
    def __init__(self, file, blocks):
        self.file = file
        self.blocks = blocks

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def ioctl(self, request, argument):
        return {4: self.blocks, 5: BLOCK}.get(request, 0)


def mount_as_root(file, blocks, is_new):
    flash = Flash(file, blocks)
    if is_new:
        vfs.VfsLfs2.mkfs(flash, progsize=256)  # as on a Pico
    if sys.platform != "qemu":
        vfs.umount("/")
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")
    os.chdir("/")
    sys.path[:] = ["", "/lib"]
