"""What a deploy needs to know about a board, and do to it. It runs there, on any build."""

import os
import sys

EROFS = 30  # which the errno module leaves out
IS_FOLDER = 0x4000
CHUNK_BYTES = 2048

# Every import from here on must load the library afresh, even if boot.py has imported it.
for loaded in list(sys.modules):
    if loaded.split(".")[0] == "fixtrig":
        del sys.modules[loaded]


def has_viper() -> bool:
    try:
        exec("@micropython.viper\ndef f(): pass", {})
    except SyntaxError:
        return False
    except MemoryError:  # it has no room for native code, which the import will report
        pass
    return True


def is_read_only(folder: str) -> bool:
    """Ask to remove something that is not there, so that nothing changes."""
    try:
        os.rmdir(folder + "/.fixtrig-absent")
    except AttributeError:  # a ROMFS has no such call
        return True
    except OSError as error:
        return bool(error.args[0] == EROFS)
    return False


def lib_folder() -> str:
    """The first lib in sys.path that can be written to. A ROMFS puts its own ahead of that."""
    for folder in sys.path:
        if folder.endswith("/lib") and folder != "/rom/lib" and not is_read_only(folder):
            return folder
    return "/lib"


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def is_frozen() -> bool:
    path = sys.path[:]
    sys.path[:] = [".frozen"]
    try:
        __import__("fixtrig")
    except ImportError as error:
        return "manifest" in str(error)  # it is there, but refuses to run
    finally:
        sys.path[:] = path
    return True


def copy_in_front() -> str:
    """The path of a copy that `import fixtrig` would find before ours, or ""."""
    for folder in sys.path:
        if folder == lib_folder():
            break
        if folder == ".frozen" and is_frozen():
            return folder
        for name in ("fixtrig", "fixtrig.py", "fixtrig.mpy"):
            path = (folder or os.getcwd()).rstrip("/") + "/" + name
            if exists(path):
                return path
    return ""


def heartbeat() -> None:
    """Show the computer that long work goes on. It ignores spaces before a value."""
    print(end=" ")


def digest(path: str) -> str:
    try:
        from binascii import hexlify
        from hashlib import sha256
    except ImportError:
        return ""  # so the computer reads the file
    total = sha256()
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            total.update(chunk)
            heartbeat()
    return hexlify(total.digest()).decode()


def listing(folder: str, prefix: str = "") -> dict[str, tuple[int, str]]:
    """The size and SHA-256 of each file under a folder."""
    files = {}
    for name in os.listdir(folder) if exists(folder) else ():
        path = folder + "/" + name
        status = os.stat(path)
        heartbeat()
        if status[0] & IS_FOLDER:
            files.update(listing(path, prefix + name + "/"))
        else:
            files[prefix + name] = (status[6], digest(path))
    return files


def describe(path: str) -> "tuple[int, str | None]":
    """A file's size and SHA-256. A folder has None for that."""
    status = os.stat(path)
    return status[6], None if status[0] & IS_FOLDER else digest(path)


def contains(path: str, wanted: bytes) -> bool:
    with open(path, "rb") as file:
        overlap = b""
        while chunk := file.read(CHUNK_BYTES):
            heartbeat()
            if wanted in overlap + chunk:
                return True
            overlap = chunk[-len(wanted) :]
    return False


def modules_with(wanted: bytes, root: str) -> list[str]:
    """The path from `root` of each .mpy, or backup of one, that contains these bytes."""
    top = root.rstrip("/") + "/"
    found = []
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            for entry in os.ilistdir((top + folder).rstrip("/") or "/"):
                heartbeat()
                name = folder + entry[0]
                if entry[1] & IS_FOLDER:
                    if name != "lib/fixtrig":
                        folders.append(name + "/")
                elif ".mpy" in entry[0] and contains(top + name, wanted):
                    found.append(name)
        except OSError:  # such as a card that is mounted, but has been taken out
            pass
    return found


def make_folder(path: str) -> None:
    if not exists(path):
        os.mkdir(path)


def remove_if_empty(folder: str) -> None:
    if exists(folder) and os.stat(folder)[0] & IS_FOLDER and not os.listdir(folder):
        os.rmdir(folder)


def remove_empty_folders(within: str) -> None:
    for name in os.listdir(within):
        path = within + "/" + name
        if os.stat(path)[0] & IS_FOLDER:
            remove_empty_folders(path)
            remove_if_empty(path)
