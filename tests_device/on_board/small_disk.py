"""Gives the unix port a board's file system, kept in a file of the host's."""

import os
import sys

import vfs

BLOCK = 4096


class Flash:
    def __init__(self, path, blocks):
        self.file = open(path, "r+b")  # noqa: SIM115
        self.blocks = blocks

    def readblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self.file.seek(block * BLOCK + offset)
        self.file.write(buffer)

    def ioctl(self, request, argument):
        return {4: self.blocks, 5: BLOCK}.get(request, 0)


def mount_as_root(path, blocks, is_new):
    flash = Flash(path, blocks)
    if is_new:
        vfs.VfsLfs2.mkfs(flash, progsize=256)  # as on a Pico
    vfs.umount("/")
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")
    os.chdir("/")
    sys.path[:] = ["", "/lib"]
