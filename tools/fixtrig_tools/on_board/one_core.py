"""Takes the place of `_thread` on the emulator, where starting the second core would never end."""

from _thread import *  # noqa: F403


def start_new_thread(*arguments: object) -> None:  # type: ignore[no-redef]
    raise OSError("the emulator has one core, so _thread cannot start a thread")
