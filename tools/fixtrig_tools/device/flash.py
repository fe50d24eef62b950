"""The emulated Pico's file system, made on the host: its serial line would take minutes."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from fixtrig_tools.errors import ToolError

try:
    from littlefs import LittleFS, LittleFSError, UserContext

    _HAS_LITTLEFS = True
except ModuleNotFoundError:  # it has no wheel for some computers, and only the emulator needs it
    _HAS_LITTLEFS = False

# As MicroPython formats a Pico's flash.
_BLOCK_BYTES = 4096
_BLOCKS = 352
CAPACITY = _BLOCKS * _BLOCK_BYTES


def _volume(flash: bytes) -> "LittleFS":
    """Mount a copy of an image, which is formatted first if it is blank."""
    if not _HAS_LITTLEFS:
        raise ToolError(
            "the emulated Pico needs littlefs-python; run `pip install littlefs-python`, which "
            "may need a C compiler, or give --port to use a real board"
        )
    context = UserContext(buffer=bytearray(flash))
    # Writing whole blocks makes littlefs compact a folder's log at each change. The board reads
    # all of that log for each file that it looks for, which is much of what an import costs.
    return LittleFS(context, block_size=_BLOCK_BYTES, block_count=_BLOCKS, prog_size=_BLOCK_BYTES)


def image(files: Mapping[str, bytes]) -> bytes:
    """A littlefs image that holds these files, by their absolute paths."""
    volume = _volume(b"\xff" * CAPACITY)
    try:
        for path, data in files.items():
            volume.makedirs(str(PurePosixPath(path).parent), exist_ok=True)
            with volume.open(path, "wb") as file:
                file.write(data)
    except LittleFSError as error:
        if error.code != LittleFSError.Error.LFS_ERR_NOSPC:
            raise ToolError(
                f"the emulated Pico cannot hold {path} ({error.name}); give it another name"
            ) from None
        raise ToolError(
            f"too little space on the emulated Pico: with the library, the files come to "
            f"{sum(map(len, files.values())) >> 10} KB, and its flash holds {CAPACITY >> 10} KB "
            f"in blocks of {_BLOCK_BYTES >> 10}; bring fewer or smaller files"
        ) from None
    return bytes(volume.context.buffer)


def files(flash: bytes) -> dict[str, bytes]:
    """The files in a littlefs image, by their paths from its root."""
    volume = _volume(flash)
    found = {}
    for folder, _, names in volume.walk("/"):
        for name in names:
            path = PurePosixPath(folder, name)
            with volume.open(str(path), "rb") as file:
                found[str(path).lstrip("/")] = file.read()
    return found
