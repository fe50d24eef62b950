"""Checking that a board can load a .mpy that someone else built, as py/persistentcode.c does."""

from collections.abc import Collection, Iterable
from pathlib import Path

from fixtrig_tools import cross
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

_HEADER_BYTES = 4
_SUB_VERSION_MASK = 0b11
_ARCHITECTURE_SHIFT, _ARCHITECTURE_MASK = 2, 0xF
_THUMB = ["armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"]  # each runs those before it
_CURE = "use its .py, or a .mpy for"


def _runs_on(built_for: str, architecture: str) -> bool:
    if built_for in _THUMB and architecture in _THUMB:
        return _THUMB.index(built_for) <= _THUMB.index(architecture)
    return built_for == architecture


def _fault(header: bytes, architecture: str | None) -> str | None:
    """Why a board cannot load a file. With no `architecture`, little is known of the board."""
    if header.startswith(b"C"):
        return f"is for CircuitPython, which MicroPython cannot load; {_CURE} MicroPython"
    if len(header) < _HEADER_BYTES or not header.startswith(b"M"):
        return "is not a compiled module, and may be a web page that was saved; fetch it again"
    if architecture is None:
        return None
    version, sub_version = header[1], header[2] & _SUB_VERSION_MASK
    number = header[2] >> _ARCHITECTURE_SHIFT & _ARCHITECTURE_MASK  # 0 if it has no machine code
    ours, our_sub_version = cross.mpy_version()
    if version != ours or (number and sub_version != our_sub_version):
        return (
            f"is for another version of MicroPython: it has format {version}.{sub_version}, and "
            f"not {ours}.{our_sub_version}; {_CURE} MicroPython 1.23 or later"
        )
    built_for = cross.ARCHITECTURES.get(number, "an unknown chip")
    if number and not _runs_on(built_for, architecture):
        return (
            f"has machine code for {built_for}, and this build is for {architecture}; "
            f"{_CURE} your chip, or give `fixtrig build` that chip's --arch"
        )
    return None


def check(files: Iterable[Path], certain: Collection[Path], architecture: str | None) -> None:
    """Name each .mpy that a board cannot load. ToolError if one is `certain` to be imported."""
    errors = []
    for path in sorted({path for path in files if path.suffix.lower() == ".mpy"}):
        with path.open("rb") as file:
            fault = _fault(file.read(_HEADER_BYTES), architecture)
        if fault and path in certain:
            errors.append(f"{path} {fault}")
        elif fault:
            say(f"{path} {fault}")
    if errors:
        raise ToolError("\n".join(errors))
