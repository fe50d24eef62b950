"""Writes the table by which `deploy` knows a release's files on a board that has no record."""

import io
import json
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from fixtrig_tools import board_files, cross, project
from fixtrig_tools.device import released
from fixtrig_tools.device.deploy import GUARD
from fixtrig_tools.record import digest

# Add each new release here, for the copies that mip and people make of its source.
RELEASES = ["80ea9a3", "f41da67"]
# These also deployed with no record, so the table has what they compiled, with this mpy-cross.
_UNRECORDED = ["80ea9a3", "f41da67"]
_THEIR_COMPILER = (1, 29)
_THEIR_HOST_ONLY = ("_host/", "_compiler/")
_THEIR_STAGED = "_staged.py"  # where __init__.py was written before it took its name


def sources(commit: str) -> dict[str, bytes]:
    """Every file of a commit's library, by its path in the package. It needs git's history."""
    archive = ["archive", "--format=zip", f"{commit}:lib/fixtrig"]
    zipped = subprocess.check_output(["git", "-C", str(project.CHECKOUT), *archive])
    with zipfile.ZipFile(io.BytesIO(zipped)) as files:
        return {name: files.read(name) for name in files.namelist() if not name.endswith("/")}


def _deployed(files: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """What a deploy with no record may have left on any board, apart from plain source."""
    for staged in (b"", GUARD.contents, *released.as_checked_out(files["__init__.py"])):
        yield _THEIR_STAGED, staged
    for name, source in files.items():
        if not name.endswith(".py") or name.startswith(_THEIR_HOST_ONLY):
            continue
        for architecture in cross.ARCHITECTURES.values():
            if board_files.has_thumb(architecture) or not name.endswith("_thumb.py"):
                mpy = cross.compile_source(source, f"fixtrig/{name}", architecture)
                yield name.removesuffix(".py") + ".mpy", mpy


def table() -> str:
    """The text of the table: for each file's name, the start of each digest that it has had."""
    digests = defaultdict(set)
    for commit in RELEASES:
        files = sources(commit)
        versions = [
            (name, data) for name in files for data in released.as_checked_out(files[name])
        ]
        if commit in _UNRECORDED:
            versions += _deployed(files)
        for name, data in versions:
            digests[name].add(digest(data)[: released.DIGITS])
    rows = {name: " ".join(sorted(known)) for name, known in sorted(digests.items())}
    return json.dumps(rows, indent=0) + "\n"


if __name__ == "__main__":
    if cross.release() != _THEIR_COMPILER:
        sys.exit("run this with the releases' compiler: pip install 'mpy-cross==1.29.*'")
    released.TABLE.write_text(table(), encoding="utf-8")
