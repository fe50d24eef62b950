"""The one rule for which of the library's files go to a board, however they get there.

manifest.py runs this file by its path, from MicroPython's build, so it imports nothing of ours.
"""

from pathlib import Path

_HOST_ONLY = ("_host",)  # in the library, but for CPython alone


def has_thumb(architecture: str) -> bool:
    """Whether the Thumb kernels assemble for this -march."""
    return architecture.startswith(("armv6m", "armv7"))


def modules(library: Path, thumb: bool) -> "dict[str, Path]":
    """The sources that go to a board, by their path in the package less ".py": "doom/_sine".

    Without `thumb`, the kernels that assemble for ARM alone are left out.
    """
    return {
        path.relative_to(library).with_suffix("").as_posix(): path
        for path in sorted(library.rglob("*.py"))
        if path.relative_to(library).parts[0] not in _HOST_ONLY
        and (thumb or not path.stem.endswith("_thumb"))
    }
