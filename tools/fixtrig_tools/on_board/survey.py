"""What deploy.py needs to know about a board. It runs there, on any build."""

import os
import sys

# Every import from here on must load the library afresh, even if boot.py has imported it.
for loaded in list(sys.modules):
    if loaded.split(".")[0] == "fixtrig":
        del sys.modules[loaded]


def has_viper() -> bool:
    try:
        exec("@micropython.viper\ndef f(): pass", {})
    except SyntaxError:
        return False
    return True


def lib_folder() -> str:
    folders = [folder for folder in sys.path if folder.endswith("/lib")]
    return folders[0] if folders else "/lib"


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
    except ImportError:
        return False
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


def digest(path: str) -> str:
    try:
        from binascii import hexlify
        from hashlib import sha256
    except ImportError:
        return ""  # so the file is copied again
    total = sha256()
    with open(path, "rb") as file:
        while chunk := file.read(2048):
            total.update(chunk)
    return hexlify(total.digest()).decode()


def listing(folder: str, prefix: str = "") -> dict[str, tuple[int, str]]:
    """The size and SHA-256 of each file under a folder."""
    files = {}
    for name in os.listdir(folder) if exists(folder) else ():
        path = folder + "/" + name
        status = os.stat(path)
        if status[0] & 0x4000:  # a folder
            files.update(listing(path, prefix + name + "/"))
        else:
            files[prefix + name] = (status[6], digest(path))
    return files


def make_folder(path: str) -> None:
    if not exists(path):
        os.mkdir(path)
