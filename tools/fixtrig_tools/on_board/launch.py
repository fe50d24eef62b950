"""Starting the user's script, and saying how it ended. It runs on the board, from its visit."""

import builtins
import os
import sys

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOME = __file__.rpartition("/")[0]
IS_FOLDER = 0x4000
TRACEBACK_BYTES = 256  # kept back, so that a script that fills the heap is told where
CLOCK_STEP_S = 2  # FAT's, the coarsest in which a file's time is kept

names: dict[str, object] = {}  # the script's globals
real_open = open


def unlock_heap() -> None:
    """A script may end with the heap locked, and nothing more could run."""
    micropython.heap_lock()  # one unlock too many would lock it for good
    while micropython.heap_unlock():
        pass


def report(end: str, function: "Any", arguments: tuple[object, ...]) -> None:
    """Call a function, and print `end` and then (None, its result) or (exit status, message)."""
    outcome: tuple[int | None, object]
    try:
        try:
            result = function(*arguments)
        finally:
            unlock_heap()
        outcome = None, result
    except SystemExit as stop:  # the raw REPL would drop the status
        code = stop.args[0] if len(stop.args) == 1 else stop.args or None
        if code is None or isinstance(code, (int, bool)):
            outcome = int(code or 0) & 0xFF, None
        else:
            outcome = 1, str(code)
    except BaseException:
        print(end)
        raise
    print(end + repr(outcome))


def forbid_threads() -> None:
    try:
        sys.modules["_thread"] = __import__("_fixtrig_one_core")
    except ImportError:  # this firmware has no threads
        pass


def offer(data: list[str]) -> None:
    """Let `open` find the data files by their names, though they are not in the board's folder."""
    here = os.getcwd().rstrip("/") + "/"
    spellings = {prefix + name: name for name in data for prefix in ("", "./", here)}

    def open_data(file: str, mode: str = "r", *rest: "Any", **options: "Any") -> object:
        name = spellings.get(file)
        if name in data:
            brought = HOME + "/.data/" + name
            if mode.strip("bt") == "r":
                file = brought
            else:  # what the script writes stays, so from now on the name is the board's
                if "w" not in mode:
                    if exists(file):
                        raise OSError("%s is on the board and is data too; rename one" % name)
                    os.rename(brought, file)
                data.remove(name)
        return real_open(file, mode, *rest, **options)

    builtins.open = open_data  # type: ignore[assignment]


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def make_folders(folders: list[str]) -> list[str]:
    """Return the whole paths of those that were missing, innermost first."""
    made: list[str] = []
    for folder in folders:
        try:
            os.mkdir(folder)
            made.insert(0, os.getcwd().rstrip("/") + "/" + folder)
        except OSError:  # it is there, or nothing can be written
            pass
    return made


def remove_if_empty(folders: list[str]) -> None:
    unlock_heap()
    for folder in folders:
        try:
            os.rmdir(folder)
        except (OSError, MemoryError):
            pass


def start(
    module: str,
    as_typed: tuple[str, str, str] | None,
    emulated: bool,
    brought: dict[str, bool],
    folders: list[str],
) -> None:
    """Run the script. For source, `as_typed` is its name in tracebacks, __name__ and __file__.

    `brought` says of each data file whether the board's own comes first. Any of the `folders` that
    is missing is made, and goes again if it is still empty.
    """
    global names
    if hasattr(micropython, "alloc_emergency_exception_buf"):
        micropython.alloc_emergency_exception_buf(TRACEBACK_BYTES)
    if emulated:
        forbid_threads()
    data = [name for name, is_optional in brought.items() if not (is_optional and exists(name))]
    if data:
        offer(data)
    made = make_folders(folders)
    try:
        if as_typed is None:
            names = __import__(module).__dict__
        else:
            shown, name, path = as_typed
            with real_open("%s/%s.py" % (HOME, module)) as file:
                code = compile(file.read(), shown, "exec")
            if name == "__main__":
                names.update(__import__(name).__dict__)  # what boot.py left
            names.update(__name__=name, __file__=path)
            exec(code, names)
    finally:
        if brought:
            builtins.open = real_open
        if not emulated:
            remove_if_empty(made)


def list_files(skipped: str, folder: str = "") -> None:
    """Print each file's path, size and time. A file that is written later will differ in one."""
    stamp = os.stat(__file__)[8]  # about now
    for name in os.listdir(folder.rstrip("/")) if folder else os.listdir():
        status = os.stat(folder + name)
        if not status[0] & IS_FOLDER:
            print(repr((folder + name, (status[6], status[8]))))
            if stamp and 0 <= stamp - status[8] < CLOCK_STEP_S:
                __import__("time").sleep(CLOCK_STEP_S)
                stamp = 0
        elif name != skipped and folder + name != "lib/fixtrig":
            list_files(skipped, folder + name + "/")
