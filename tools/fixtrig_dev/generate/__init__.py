"""Writes all that is generated: each marked block in lib/, and package.json.

A block runs from `# generated: MARKER` to `# end of generated`, and its marker is one of these:

    def sin, cos                      those public functions, whole
    a = quadrant_sine(a, table)       that statement, with a copy of each kernel that it calls
    x, y = unboxed(a, b)              those objects as words, or else OverflowError
    link                              what a module needs, once, if it checks any argument so
    SINE_BULGE                        that table
    constants                         those `_CONSTANTS` of the kernels that the module uses
"""

import ast
import json
import re
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

from fixtrig_dev.generate import sources
from fixtrig_dev.generate.copies import Refused, copies
from fixtrig_dev.generate.functions import viper_function
from fixtrig_dev.generate.unboxing import LINKING, unboxing
from fixtrig_tools import project

_BLOCK = re.compile(
    r"^( *)# generated: ([^\n]+)\n(?:(?! *# generated:).*\n)*? *# end of generated\n", re.M
)
_CONSTANTS = "constants"
_LINK = "link"
_FUNCTIONS = "def "
_UNBOXED = re.compile(r"(.+) = unboxed\((.+)\)")


def _block(match: re.Match[str], text: str) -> str:
    indent, marker = match.groups()
    return textwrap.indent(f"# generated: {marker}\n{text}# end of generated\n", indent)


def _with_definitions(source: str) -> str:
    def fill(match: re.Match[str]) -> str:
        name = match[2]
        if name.startswith(_FUNCTIONS):
            names = name.removeprefix(_FUNCTIONS).split(", ")
            return _block(match, "\n\n".join(map(viper_function, names)))
        if names_given := _UNBOXED.fullmatch(name):
            return _block(match, unboxing(*(side.split(", ") for side in names_given.groups())))
        if not name.isidentifier():
            return match[0]
        if name == _CONSTANTS:
            return _block(match, "")
        if name == _LINK:
            return _block(match, LINKING)
        if name not in sources.tables():
            raise Refused(f"there is no table {name}")
        return _block(match, "".join(f"{line}\n" for line in sources.tables()[name]()))

    return _BLOCK.sub(fill, source)


def _is_statement(marker: str) -> bool:
    return not (marker.isidentifier() or marker.startswith(_FUNCTIONS) or _UNBOXED.match(marker))


def _with_kernels(source: str) -> str:
    def line_of(match: re.Match[str]) -> int:
        return source.count("\n", 0, match.start()) + 1

    def as_call(match: re.Match[str]) -> str:
        """The marker as a statement, on its own line, so that it can be read in its function."""
        indent, marker = match.groups()
        return indent + marker + "\n" * match[0].count("\n") if _is_statement(marker) else match[0]

    made = copies(
        ast.parse(_BLOCK.sub(as_call, source)), set(map(line_of, _BLOCK.finditer(source)))
    )

    def fill(match: re.Match[str]) -> str:
        if not _is_statement(match[2]):
            return match[0]
        if line_of(match) not in made:
            raise Refused(f"`{match[2]}` calls no kernel")
        return _block(match, made[line_of(match)] + "\n")

    return _BLOCK.sub(fill, source)


def _with_constants(source: str) -> str:
    names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    text = sources.declarations({name.id for name in names} - assigned)
    return _BLOCK.sub(lambda m: _block(m, text) if m[2] == _CONSTANTS else m[0], source)


def _formatted(source: str) -> str:
    ruff = [sys.executable, "-m", "ruff", "format", "-"]
    done = subprocess.run(
        ruff,
        input=source,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        cwd=project.CHECKOUT,
        check=True,
    )
    return done.stdout


def regenerate(source: str) -> str:
    """A module's source with each of its marked blocks made afresh."""
    markers = len(re.findall(r"^ *# generated:", source, re.M))
    if markers != len(_BLOCK.findall(source)):
        raise Refused("each `# generated:` needs its own `# end of generated`")
    return (
        _formatted(_with_constants(_with_kernels(_with_definitions(source))))
        if markers
        else source
    )


def _package_json() -> str:
    """What mip installs."""
    settings = tomllib.loads((project.CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    pairs = ([f"fixtrig/{name}.py", f"lib/fixtrig/{name}.py"] for name in project.board_modules())
    urls = ",\n".join(f"    {json.dumps(pair)}" for pair in pairs)
    return f'{{\n  "version": "{settings["project"]["version"]}",\n  "urls": [\n{urls}\n  ]\n}}\n'


def stale_files() -> dict[Path, str]:
    """The files that are out of date, and what each should hold."""
    texts = {project.CHECKOUT / "package.json": _package_json()}
    for path in project.board_modules().values():
        try:
            texts[path] = regenerate(path.read_text(encoding="utf-8"))
        except (Refused, SyntaxError) as error:
            raise Refused(f"{path.relative_to(project.CHECKOUT)}: {error}") from None
    return {path: text for path, text in texts.items() if text != path.read_text(encoding="utf-8")}
