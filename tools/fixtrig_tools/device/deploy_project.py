"""Putting the user's built project on a board, and losing nothing that is there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.building.imports import importable
from fixtrig_tools.console import progress
from fixtrig_tools.device import space
from fixtrig_tools.device.board import Board
from fixtrig_tools.device.disk import FOLDER, RECORD, STAGED, Disk, folders_of
from fixtrig_tools.record import Origins, Record, digest

# While files change, this stands in for main.py, so that a board never starts half a program.
_MAIN = "main.py"
_GUARD = b"raise ImportError('this program is half deployed; run fixtrig deploy again')\n"


@dataclass(frozen=True)
class Deployed:
    """What a deploy of a project did."""

    folder: str
    copied: int
    unchanged: int
    removed: int


def _found_first(name: str) -> Iterator[str]:
    """What an import would take in place of a module's file, or of a folder on its way.

    A board looks in its top folder and then in lib, and in each for a folder, a .py and a .mpy.
    """
    stem, _, suffix = name.rpartition(".")
    if suffix in ("py", "mpy") and name not in (_MAIN, "boot.py"):
        yield from (stem, f"{stem}.py") if suffix == "mpy" else (stem,)
        if importable(name) != name:
            top = importable(stem).partition("/")[0]
            yield from (top, f"{top}.py", f"{top}.mpy")


@dataclass(frozen=True)
class _Plan:
    """The changes that bring a board up to date."""

    files: dict[str, bytes]  # to write
    outdated: list[str]  # ours, to remove or replace
    emptied: list[str]  # folders that may hold nothing once those have gone
    in_the_way: list[str]  # to keep under another name, if they are still there after that


def _plan(
    wanted: Mapping[str, bytes], stale: set[str], record: Record, present: Mapping[str, str]
) -> _Plan:
    """`present` has the digest of each name on the board that matters."""
    folders = set(folders_of(wanted))
    hiding = {other for name in wanted for other in _found_first(name)} - folders - wanted.keys()
    # A file of ours that hides a module is from the deploy of another path, and is out of date.
    ours = {name for name, found in present.items() if record.owns(name, found)}
    gone = ours & (stale | hiding | folders)
    in_the_way = (hiding & present.keys()) - ours
    in_the_way |= {name for name in folders - ours if present.get(name, FOLDER) != FOLDER}
    recased = {name.lower() for name in gone}  # on FAT, those are the same files
    changed = {
        name
        for name, data in wanted.items()
        if present.get(name) != digest(data) or name.lower() in recased
    }
    if _MAIN in wanted and (changed or gone or in_the_way):
        if _MAIN not in changed:  # whoever put it there, it comes back the same
            ours.add(_MAIN)
        changed.add(_MAIN)
    return _Plan(
        files={name: wanted[name] for name in sorted(changed, key=lambda n: (n == _MAIN, n))},
        outdated=sorted(gone | (ours & changed)),
        emptied=[folder for folder in folders_of(stale) if folder not in folders][::-1],
        in_the_way=sorted(in_the_way),
    )


def _carry_out(disk: Disk, plan: _Plan) -> None:
    """Every old file goes before any new one comes, so that two versions cannot mix."""
    replaced = "the project has one of that name"
    guarded = _MAIN if _MAIN in plan.files else None
    with progress(f"Copying the project to {disk.board.name}") as show:
        if guarded:
            if guarded not in plan.outdated:
                disk.keep_aside(guarded, replaced)
            disk.put(guarded, _GUARD)
        for name in plan.outdated:
            if name != guarded:
                disk.call("os.remove", name)
        for folder in plan.emptied:
            disk.call("remove_if_empty", folder)
        for name in plan.in_the_way:
            disk.keep_aside(name, "it is in the way of the project's code")
        for folder in folders_of(plan.files):
            disk.call("make_folder", folder)
        for done, (name, data) in enumerate(plan.files.items()):
            show(f"{done + 1} of {len(plan.files)}: {name}")
            if name != guarded:
                disk.keep_aside(name, replaced)
            disk.put(name, data)


def deploy_project(board: Board, wanted: Mapping[str, bytes], origins: Origins) -> Deployed:
    """Bring the project's files up to date, and leave a fresh interpreter."""
    board.run(project.board_script("survey"))
    disk = Disk(board, PurePosixPath(board.value("lib_folder()")).parent)
    if disk.exists(STAGED):
        disk.call("os.remove", STAGED)
    record = disk.record()
    stale = record.stale(origins)
    hiding = (other for name in wanted for other in _found_first(name))
    found = disk.look_at({*wanted, *stale, *hiding, *folders_of(wanted)})
    present = {name: known for name, (_, known) in found.items()}
    plan = _plan(wanted, stale, record, present)

    versions = {
        name: [data, _GUARD] if name == _MAIN else [data] for name, data in plan.files.items()
    }
    during = record.during(origins, versions)
    # A file of the user's that is already the same as the project's is still theirs.
    ours = {name: data for name, data in wanted.items() if during.owns(name, digest(data))}
    after = record.after(origins, ours)
    if plan.files or plan.outdated or plan.in_the_way or after != record:
        # A deploy that was cut off passed this check, and has spent its margins.
        if record.is_finished:
            space.check(
                board,
                "the project",
                str(disk.root),
                written=[*map(len, plan.files.values()), len(during.dump()), len(after.dump())],
                freed=[found[name][0] for name in plan.outdated],
                folders=sum(present.get(name) != FOLDER for name in folders_of(wanted)),
            )
        with space.filling(board):
            disk.put(RECORD, during.dump())
            _carry_out(disk, plan)
            disk.put(RECORD, after.dump())
    board.reset()
    removed = sum(name not in wanted for name in plan.outdated)
    return Deployed(str(disk.root), len(plan.files), len(wanted) - len(plan.files), removed)
