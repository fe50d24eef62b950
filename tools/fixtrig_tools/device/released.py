"""Knowing our own files in a copy of the library that has no record.

mip and a plain copy leave none, and nor did the deploy of the first two releases.
"""

import json
from functools import cache
from pathlib import Path

from fixtrig_tools import project
from fixtrig_tools.record import digest

TABLE = Path(__file__).with_name("released.json")  # `python -m fixtrig_dev.releases` writes it
DIGITS = 16  # of each digest in the table, which no edit will match by chance


def as_checked_out(source: bytes) -> set[bytes]:
    """A text file with each system's line ends, since git on Windows changes them."""
    unix = source.replace(b"\r\n", b"\n")
    return {unix, unix.replace(b"\n", b"\r\n")}


@cache
def _table() -> dict[str, str]:
    table: dict[str, str] = json.loads(TABLE.read_bytes())
    return table


def is_ours(name: str, contents_digest: str) -> bool:
    """Whether a file, named from the package, is just as a release or today's source has it."""
    if contents_digest[:DIGITS] in _table().get(name, "").split():
        return True
    today = project.LIBRARY / name
    return today.is_file() and contents_digest in map(digest, as_checked_out(today.read_bytes()))
