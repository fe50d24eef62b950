"""Putting the library into a board's /lib, and losing nothing that is there."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.console import progress
from fixtrig_tools.device import cross, released, space
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.disk import RECORD, STAGED, Disk, Found, folders_of
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import Record, digest

# While files change, this stands in for the package's __init__.py. A .py hides a .mpy, and every
# import of the package runs it first, so no mix of two versions can be imported.
_INIT = "__init__.py"
GUARD = b"raise ImportError('fixtrig is half deployed; run fixtrig deploy again')\n"
_ORIGIN = "fixtrig"  # of every file in the record
_ESP32_C2 = re.compile(r"ESP32-?C2|ESP8684", re.IGNORECASE)


class FrozenCopyError(ToolError):
    """The firmware has fixtrig frozen in, and that copy is the one that imports."""


@dataclass(frozen=True)
class Deployed:
    """What a deploy did. `architecture` is None if the board was given source."""

    folder: str
    architecture: str | None
    copied: int
    unchanged: int
    removed: int


def architecture_of(board: Board) -> str | None:
    """The -march for a board, or None if our mpy-cross does not match its firmware."""
    return cross.matching_architecture(
        board.value("getattr(__import__('sys').implementation, '_mpy', 0)")
    )


def _check_release(board: Board) -> None:
    release = board.value("__import__('sys').implementation.version[:2]")
    if release < project.OLDEST_MICROPYTHON:
        has, needed = ("{}.{}".format(*pair) for pair in (release, project.OLDEST_MICROPYTHON))
        raise ToolError(
            f"{board.name} has MicroPython {has}, and fixtrig needs {needed} or later; "
            "flash a newer firmware from micropython.org/download"
        )


def _check_board(board: Board) -> None:
    if _ESP32_C2.search(board.value("getattr(__import__('sys').implementation, '_machine', '')")):
        raise ToolError(
            f"{board.name} is an ESP32-C2, where MicroPython puts native code in RAM that cannot "
            "run it, so fixtrig would crash; use another chip, such as the ESP32-C3 or C6"
        )
    if not board.value("has_viper()"):
        raise ToolError(
            f"the firmware on {board.name} has no native emitter, which fixtrig needs; "
            "flash a build that supports @micropython.viper"
        )
    in_front = board.value("copy_in_front()")
    if in_front == ".frozen":
        raise FrozenCopyError(
            f"the firmware on {board.name} has fixtrig frozen in, which would hide a deployed "
            "copy; to update it, flash a new image from `fixtrig firmware`"
        )
    if in_front:
        raise ToolError(f"{in_front} on {board.name} would hide a deployed copy; move it away")


@dataclass(frozen=True)
class _Plan:
    """The changes that bring a board up to date."""

    files: dict[str, bytes]  # to write
    outdated: list[str]  # ours and unchanged, to remove or replace
    in_the_way: list[str]  # the user's, to keep under another name


def _plan(wanted: dict[str, bytes], record: Record, found: Found) -> _Plan:
    """A file that we cannot show to be ours is the user's, and moves only if it is in the way."""
    present = {name: known for name, (_, known) in found.items()}
    current = {name for name, data in wanted.items() if present.get(name) == digest(data)}
    ours = {
        name
        for name, known in present.items()
        if record.owns(name, known)
        or released.is_ours(name, known)
        or (name, known) == (_INIT, digest(GUARD))
    }
    hiding = {name.removesuffix(".mpy") + ".py" for name in wanted if name.endswith(".mpy")}
    needed = {name.lower() for name in (*wanted, *hiding, *folders_of(wanted))}  # as FAT sees them
    users = present.keys() - ours - current
    clashing = {name for name in users if name.lower() in needed}
    modules = {name.rpartition(".")[0] for name in wanted}  # a folder of such a name hides one
    return _Plan(
        files={name: data for name, data in wanted.items() if name not in current},
        outdated=sorted(ours - current),
        in_the_way=sorted(clashing | modules.intersection(folders_of(users))),
    )


def _was_cut_off(disk: Disk, record: Record, found: Found) -> bool:
    """Whether an earlier deploy began to change the package, and did not finish."""
    if STAGED in found or not record.is_finished:
        return True
    if _INIT in found:
        return found[_INIT][1] == digest(GUARD)
    return not found and disk.exists(".")


def _check_space(disk: Disk, plan: _Plan, found: Found, records: list[Record]) -> None:
    lib = disk.root.parent
    folders = [str(lib), str(disk.root), *map(disk.path, folders_of(plan.files))]
    missing = disk.board.value(f"[not exists(path) for path in {folders}]")
    space.check(
        disk.board,
        "fixtrig",
        str(lib.parent),
        written=[*map(len, plan.files.values()), *(len(record.dump()) for record in records)],
        freed=[found[name][0] for name in plan.outdated],
        # statvfs counts a littlefs folder twice. So does this for the lib, so that the answer is
        # the same after a deploy that was cut off as soon as it had made that.
        folders=sum(missing) + missing[0],
    )


def _carry_out(disk: Disk, plan: _Plan, during: Record, init: bytes | None) -> None:
    """Change the files behind the guard, which then gives way to `init`."""
    reason = "it is yours or has been edited, and the library needs its name"
    with progress(f"Copying the library to {disk.board.name}") as show:
        for folder in (disk.root.parent, disk.root):
            disk.board.run(f"make_folder({str(folder)!r})")
        if _INIT in plan.in_the_way:
            disk.keep_aside(_INIT, reason)
        disk.put(_INIT, GUARD)
        for name in plan.outdated:
            if name != _INIT:
                disk.call("os.remove", name)
        for name in plan.in_the_way:
            if name != _INIT:
                disk.keep_aside(name, reason)
        # An empty folder takes two blocks, and would hide a module of its name.
        disk.call("remove_empty_folders", ".")
        disk.put(RECORD, during.dump())
        for folder_name in folders_of(plan.files):
            disk.call("make_folder", folder_name)
        for done, (name, data) in enumerate(plan.files.items()):
            show(f"{done + 1} of {len(plan.files)}: {name}")
            if name != _INIT:
                disk.put(name, data)
        if init is not None:
            disk.put(_INIT, init)
        else:  # the package is compiled
            disk.call("os.remove", _INIT)


def _check_import(board: Board, lib: str) -> None:
    try:
        board.run("import fixtrig\nassert fixtrig.sin(fixtrig.QUARTER_TURN) == fixtrig.ONE")
    except BoardError as error:
        if "for native code" in str(error):  # an ESP8266, which keeps it apart from the heap
            advice = "this firmware has too little room for native code, so use another board"
        elif "MemoryError" in str(error):
            advice = (
                "it has too little room for native code, so see that boot.py leaves some RAM, "
                "or freeze fixtrig in the firmware"
            )
        elif "ImportError" in str(error):
            advice = f"check that {lib} is in sys.path"
        else:
            advice = "report this as a bug, with the board's name and its MicroPython version"
        raise ToolError(
            f"fixtrig is in {lib}/fixtrig but does not import: {error}; {advice}"
        ) from None


def deploy(board: Board) -> Deployed:
    """Bring the board's copy up to date, prove that it imports, and leave a fresh interpreter."""
    _check_release(board)
    board.run(project.board_script("survey"))
    _check_board(board)
    lib = board.value("lib_folder()")
    disk = Disk(board, PurePosixPath(lib, "fixtrig"))
    architecture = architecture_of(board)
    wanted = cross.library_files(architecture)
    found, record = disk.look_at_all(), disk.record()
    plan = _plan(wanted, record, found)

    was_cut_off = _was_cut_off(disk, record, found)
    if plan.files or plan.outdated or plan.in_the_way or was_cut_off:
        origins = {_ORIGIN: list(wanted)}
        during = record.during(origins, {name: [data] for name, data in wanted.items()})
        after = record.after(origins, wanted)
        # The estimate has margins, which a deploy that was cut off has already spent. That one
        # passed it, and left no working copy to lose, so the disk alone decides.
        if not was_cut_off:
            _check_space(disk, plan, found, [during, after])
        with space.filling(board):
            _carry_out(disk, plan, during, wanted.get(_INIT))
            disk.put(RECORD, after.dump())

    _check_import(board, lib)
    board.reset()
    copied = len(plan.files)
    removed = sum(name not in wanted for name in plan.outdated)
    return Deployed(str(disk.root), architecture, copied, len(wanted) - copied, removed)
