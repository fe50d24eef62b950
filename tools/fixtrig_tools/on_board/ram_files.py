"""A file system in RAM, to read from, for a board that has no other. It runs on the board."""

import io

import vfs


class RamFiles:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files

    def mount(self, readonly: bool, mkfs: bool) -> None:
        pass

    def stat(self, path: str) -> tuple[int, ...]:
        if path in self.files:
            return (0x8000,) + (0,) * 9
        if any(name.startswith(path + "/") for name in self.files):
            return (0x4000,) + (0,) * 9
        raise OSError(2)  # ENOENT

    def open(self, path: str, mode: str) -> object:
        self.stat(path)
        return (io.BytesIO if "b" in mode else io.StringIO)(self.files[path])


def mount(folder: str, files: dict[str, bytes]) -> None:
    vfs.mount(RamFiles(files), folder)
