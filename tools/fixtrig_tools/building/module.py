"""Building one module."""

import re
from pathlib import Path

from fixtrig._compiler.translate import translate
from fixtrig_tools.building import line_tables, source
from fixtrig_tools.device import cross

_64_BIT = ("x64", "rv64imc")
# A .mpy can only be imported, so it takes a script's place itself, with boot.py's names.
_AS_MAIN = "from __main__ import *\n__import__('sys').modules['__main__'] = __import__(__name__)\n"


def translated(path: Path, wide: bool) -> tuple[str, str]:
    """The generated viper, in whole lines, and the user's text, line for line, to follow it.

    With `wide` it suits any chip and compiler; without, only our mpy-cross and a 32-bit board.
    """
    with source.parsing(path):
        preamble, body = translate(source.read(path), str(path), wide)
    return preamble and preamble.removesuffix("\n") + "\n", body


def _users_line(preamble: str, body: str, line: int) -> int | None:
    """The user's line for a line of both texts. In generated code, it is where that is bound."""
    generated = preamble.split("\n")[:-1]
    if line > len(generated):
        return line - len(generated)
    # A generated name ends in its line's number, unless it is a part of the function before it.
    for name in re.findall(r"^def (\w*\d|\w+)", "\n".join(generated[:line]), re.MULTILINE)[-1:]:
        if binding := re.search(rf"\b{name}\b", body):
            return body.count("\n", 0, binding.start()) + 1
    return None


def compiled(path: Path, preamble: str, body: str, architecture: str, name: str) -> bytes:
    """The .mpy for a translation of `path`. Its tracebacks give `name` and the lines of `body`."""
    try:
        mpy = cross.compile_source((preamble + body).encode(), name, architecture)
    except cross.CompileError as error:
        place = re.search(r'", line (\d+)', error.output)
        cause = error.output.strip().rpartition("\n")[2] or "mpy-cross crashed"
        raise source.mistake(
            path,
            _users_line(preamble, body, int(place[1])) if place else None,
            f"MicroPython cannot compile this for {architecture} ({cause}); write it another way",
        ) from None
    return line_tables.without_first_lines(mpy, preamble.count("\n"))


def build(path: Path, architecture: str, name: str | None = None, run_as: str = "") -> bytes:
    """The .mpy for a source file; ToolError, with the file and the line, if it cannot be built.

    Tracebacks call it `name`, by default the file's own. `run_as` is its `__name__`, if that is
    not to be the name under which the board imports it.
    """
    name = name or path.name
    preamble, body = translated(path, wide=architecture in _64_BIT)
    if run_as:
        preamble = f"__name__ = {run_as!r}\n__file__ = {path.name!r}\n{preamble}"
    if run_as == "__main__":
        preamble = _AS_MAIN + preamble
    return compiled(path, preamble, body, architecture, name)


def for_board(
    path: Path, architecture: str | None, name: str, shown: str | None = None
) -> dict[str, bytes]:
    """The one file that gives a board the module at `name`, such as "steps/leg.py".

    It is as typed if `architecture` is None. Otherwise tracebacks call it `shown`, or `name`.
    """
    if architecture is None:
        return {name: source.read(path).encode()}
    return {name.removesuffix(".py") + ".mpy": build(path, architecture, shown or name)}
