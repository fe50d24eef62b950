"""Bringing a folder of a board up to date, and losing nothing that is there.

The library and a project both go this way. A deploy may be cut off at any step: then no mix of
two versions can run, and the next deploy finishes the work.
"""

from dataclasses import replace
from pathlib import PurePosixPath

from fixtrig_tools import runtimes
from fixtrig_tools.console import progress
from fixtrig_tools.device import space
from fixtrig_tools.device.disk import FOLDER, RECORD, STAGED, Disk, Found, folders_of
from fixtrig_tools.device.plan import Deployment, Plan, plan_for
from fixtrig_tools.record import Record, digest


def update(disk: Disk, deployment: Deployment) -> Plan:
    """Make the folder at the root of `disk` hold `deployment`, and return what that took."""
    if disk.exists(STAGED):
        disk.call("os.remove", STAGED)
    record = disk.record()
    found = _survey(disk, deployment, record)
    plan = plan_for(deployment, record, found)
    if in_use := _runtimes_in_use(disk, deployment, plan):
        deployment = replace(deployment, origins=runtimes.keeping(deployment.origins, in_use))
        plan = plan_for(deployment, record, found)
    during, after = _records(deployment, plan, record)
    # A folder that is up to date and has no record is left so, as it may be full or read-only.
    is_record_outdated = record not in (after, Record())
    if plan.is_empty and not is_record_outdated:
        return plan

    missing_roots = disk.missing_roots()
    # A deploy that resumes skips the check for space. The first attempt passed that check and then
    # used up its margins, and there is no working copy left to protect.
    if missing_roots or not _was_cut_off(deployment, record, found):
        sizes = [len(deployment.files[name]) for name in plan.written]
        space.check(
            disk.board,
            deployment.title,
            str(missing_roots[0].parent if missing_roots else disk.root),
            written=[*sizes, len(during.dump()), len(after.dump())],
            freed=[found[name].size for name in plan.outdated],
            folders=_count_new_folders(deployment, found, missing_roots),
        )
    with space.filling(disk.board):
        for folder in missing_roots:
            disk.board.run(f"make_folder({str(folder)!r})")
        disk.put(RECORD, during.dump())
        if not plan.is_empty:
            _carry_out(disk, deployment, plan)
        disk.put(RECORD, after.dump())
    return plan


def _survey(disk: Disk, deployment: Deployment, record: Record) -> Found:
    found = disk.look_at_all() if deployment.owns_folder else {}
    # Asking by name also finds folders, and on FAT a file whose name is in another case.
    return found | disk.look_at(deployment.names_that_matter(record) - found.keys())


def _runtimes_in_use(disk: Disk, deployment: Deployment, plan: Plan) -> list[str]:
    """The runtimes that a plan would remove, though a module on the board still needs them."""
    missing = runtimes.missing_from(deployment.files)
    # The deployment speaks for its own files. One of the user's that it replaces stays, as a .bak.
    accounted_for = {*plan.outdated, *deployment.files}.difference(plan.in_the_way)

    def is_needed(name: str) -> bool:
        return name in missing or not accounted_for.issuperset(disk.modules_that_name(name))

    spare = [path for path in plan.outdated if runtimes.is_runtime(path)]
    return [path for path in spare if is_needed(runtimes.import_name(path))]


def _records(deployment: Deployment, plan: Plan, record: Record) -> tuple[Record, Record]:
    """The record for while the files change, and the record for when they have."""
    versions = {name: [deployment.files[name]] for name in plan.written}
    if deployment.guard and deployment.guard.name in versions:
        versions[deployment.guard.name].append(deployment.guard.contents)
    during = record.during(deployment.origins, versions)
    # A file of the user's that is already the same as the one that we would write is still theirs.
    ours = {
        name: data
        for name, data in deployment.files.items()
        if during.owns(name, digest(data)) or deployment.matches_a_release(name, digest(data))
    }
    return during, record.after(deployment.origins, ours)


def _was_cut_off(deployment: Deployment, record: Record, found: Found) -> bool:
    """Whether an earlier deploy began to change a folder that exists, and did not finish."""
    if not record.is_finished:
        return True
    if deployment.owns_folder and not found:  # it got no further than making the folder
        return True
    return any(deployment.is_guard(name, entry.digest) for name, entry in found.items())


def _count_new_folders(
    deployment: Deployment, found: Found, missing_roots: list[PurePosixPath]
) -> int:
    existing = {name for name, entry in found.items() if entry.digest == FOLDER}
    count = len(set(folders_of(deployment.files)) - existing) + len(missing_roots)
    if len(missing_roots) > 1:
        # statvfs counts a littlefs folder twice. Count the root's parent twice here too, so that
        # a deploy that is cut off just after making that parent gets the same answer next time.
        count += 1
    return count


def _carry_out(disk: Disk, deployment: Deployment, plan: Plan) -> None:
    """Change the files behind the guard. Every old file goes before any new one comes.

    A runtime goes last and comes first, so that no cut leaves a module without its own.
    """
    guard = deployment.guard
    guarded = guard.name if guard else None
    reason = f"it is yours or has been edited, and is in the way of {deployment.title}"
    with progress(f"Copying {deployment.title} to {disk.board.name}") as show:
        if guard:
            if guard.name in plan.in_the_way:
                disk.keep_aside(guard.name, reason)
            disk.put(guard.name, guard.contents)

        for name in sorted(plan.outdated, key=runtimes.is_runtime):
            if name != guarded:
                disk.call("os.remove", name)
        # An empty folder takes two blocks, and would hide a module of its name.
        if deployment.owns_folder:
            disk.call("remove_empty_folders", ".")
        else:
            for folder in plan.emptied:
                disk.call("remove_if_empty", folder)
        for name in plan.in_the_way:
            if name != guarded:
                disk.keep_aside(name, reason)

        for folder in folders_of(plan.written):
            disk.call("make_folder", folder)
        written = sorted(plan.written, key=runtimes.is_runtime, reverse=True)
        for number, name in enumerate(written, start=1):
            show(f"{number} of {len(written)}: {name}")
            if name != guarded:
                disk.put(name, deployment.files[name])

        if guard and guard.name in deployment.files:
            disk.put(guard.name, deployment.files[guard.name])
        elif guard:
            disk.call("os.remove", guard.name)
