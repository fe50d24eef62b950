"""Deciding what a deploy must change on a board. Nothing here talks to the board."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from fixtrig_tools import search_path
from fixtrig_tools.device.disk import FOLDER, Found, folders_of
from fixtrig_tools.record import Origins, Record, digest


class Guard(NamedTuple):
    """A file that raises ImportError, and stands at `name` while the other files change.

    It takes the name of whatever runs first, so no mix of two versions can run.
    """

    name: str
    contents: bytes


@dataclass(frozen=True)
class Deployment:
    """What one folder of a board should hold: the library, or a user's project.

    `title` names it in messages, as in "the library".
    `files` has the contents of each file, by its path from that folder.
    `origins` has the files that come from each of the command's paths.
    `guard` is None if nothing runs first.
    `matches_a_release` says whether a name and a digest are of a file that we once shipped.
    `owns_folder` says that the folder is for this alone. Then it is searched whole, and any other
    file of ours there is stale, as is any empty folder.
    """

    title: str
    files: Mapping[str, bytes]
    origins: Origins
    guard: Guard | None
    matches_a_release: Callable[[str, str], bool] = lambda name, contents_digest: False
    owns_folder: bool = False

    def hiding_names(self) -> set[str]:
        """The names at which a file or a folder would hide one of the modules."""
        names = {other for name in self.files for other in search_path.found_before(name)}
        return names.difference(self.files, folders_of(self.files))

    def names_that_matter(self, record: Record) -> set[str]:
        """The names that a plan must know about, after the deploys in `record`."""
        stale = record.stale(self.origins)
        return {*self.files, *folders_of(self.files), *self.hiding_names(), *stale}

    def is_guard(self, name: str, contents_digest: str) -> bool:
        """Whether a file on the board is the guard, left by a deploy that was cut off."""
        if self.guard is None:
            return False
        return name == self.guard.name and contents_digest == digest(self.guard.contents)


@dataclass(frozen=True)
class Plan:
    """The changes that bring a board up to date."""

    changed: list[str]  # files that are missing, or differ
    written: list[str]  # those, and the file that the guard stands in for
    outdated: list[str]  # files of ours, to remove or replace
    emptied: list[str]  # folders that may hold nothing once those have gone, innermost first
    in_the_way: list[str]  # the user's, to keep under another name if they are still there then

    @property
    def is_empty(self) -> bool:
        """Whether the board's files are up to date already."""
        return not (self.written or self.outdated or self.in_the_way)


def plan_for(deployment: Deployment, record: Record, found: Found) -> Plan:
    """The changes for a board that has the files in `found`, after the deploys in `record`.

    A file that we cannot show to be ours is the user's, and moves only if it is in the way.
    """
    wanted, guard = deployment.files, deployment.guard
    present = {name: entry.digest for name, entry in found.items()}
    ours = {
        name
        for name, known in present.items()
        if record.owns(name, known)
        or deployment.matches_a_release(name, known)
        or deployment.is_guard(name, known)
    }
    folders = set(folders_of(wanted))
    # A file of ours that hides a module is from the deploy of another path, and is out of date.
    obstacles = deployment.hiding_names() & present.keys()
    obstacles |= {name for name in folders & present.keys() if present[name] != FOLDER}
    stale = record.stale(deployment.origins)
    if deployment.owns_folder:
        stale |= ours - wanted.keys()
    unwanted = ours & (stale | obstacles)

    # On FAT, names that differ only in case are one file, which must come back once it has gone.
    unwanted_in_any_case = {name.lower() for name in unwanted}
    changed = {
        name
        for name, data in wanted.items()
        if present.get(name) != digest(data) or name.lower() in unwanted_in_any_case
    }
    in_the_way = (obstacles | (changed & present.keys())) - ours
    outdated = unwanted | (ours & changed)

    written = set(changed)
    has_changes = bool(changed or outdated or in_the_way)
    if has_changes and guard and guard.name in wanted and guard.name not in changed:
        # Whoever put this file there, it comes back the same, so it needs no backup.
        written.add(guard.name)
        outdated.add(guard.name)
    return Plan(
        changed=sorted(changed),
        written=sorted(written),
        outdated=sorted(outdated),
        emptied=sorted(set(folders_of(stale)) - folders, reverse=True),
        in_the_way=sorted(in_the_way),
    )
