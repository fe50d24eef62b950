"""The functions that a program's files define: their names, their lines and their sizes."""

import ast
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fixtrig_compiler.translate import CodeMap, Mpy, Place, Span
from fixtrig_tools import cross
from fixtrig_tools.building import source
from fixtrig_tools.building.aliases import Aliases
from fixtrig_tools.building.module import Built
from fixtrig_tools.device.session import PICO_ARCHITECTURE
from fixtrig_tools.profiling.result import TOP_LEVEL, Function, Kind, Line
from fixtrig_tools.running import rewriting
from fixtrig_tools.running.rewriting import Definition


class _Def(NamedTuple):
    name: str  # qualified, as in "Leg.step"
    node: Definition

    def has(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.end_lineno or 0)


def _defs(node: ast.AST, prefix: str = "") -> Iterator[_Def]:
    """In the source's order, so that each comes after those that it is within."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Definition):
            yield _Def(prefix + child.name, child)
        is_named = isinstance(child, Definition | ast.ClassDef)
        yield from _defs(child, f"{prefix}{child.name}." if is_named else prefix)  # type: ignore[attr-defined]


def _has_own_loop(node: ast.AST) -> bool:
    """Whether it has a loop that is in no function."""
    if isinstance(node, ast.For | ast.While | ast.comprehension):
        return True
    children = (each for each in ast.iter_child_nodes(node) if not isinstance(each, Definition))
    return any(map(_has_own_loop, children))


def _plainly_compiled(path: Path) -> Mpy | None:
    try:
        return Mpy(cross.compile_source(source.read(path).encode(), path.name, PICO_ARCHITECTURE))
    except cross.CompileError:  # as for another chip's assembler
        return None


class Outline:
    """The `functions` of the file at `path`. It is `built`, or with None runs as typed."""

    def __init__(self, path: Path, built: Built | None) -> None:
        self._file = str(path)
        self._built = built
        tree = rewriting.parsed(path)
        self._defs = list(_defs(tree))
        self._aliases = Aliases(tree)
        imports = (
            node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)
        )
        self.import_lines = {node.lineno for node in imports}
        if built and built.sizes:  # its machine code is loaded by a preamble, which has no lines
            self.import_lines.add(1)
        self.top_level = Function(
            TOP_LEVEL, self._file, 1, Kind.BYTECODE, has_loop_to_move=_has_own_loop(tree)
        )

        plain = _plainly_compiled(path)
        sizes: Counter[_Def | None] = Counter()
        for last_line, size in plain.bytecode_sizes if plain else ():
            sizes[self._innermost(last_line)] += size
        for each, code in self._native_code(plain).items():
            sizes[each] = len(code)
        self._functions = {each: self._function(each, sizes[each]) for each in self._defs}
        self.functions = list(self._functions.values())

    def _function(self, each: _Def, size: int) -> Function:
        line = each.node.lineno
        function = Function(each.name, self._file, line, Kind.BYTECODE, size)
        for built in self._built.sizes if self._built else ():
            if built.line == line:
                return function._replace(kind=Kind.BUILT, code_bytes=built.code_bytes)
        if rewriting.is_machine_code(each.node):
            return function._replace(kind=Kind.NATIVE)
        was_left = self._built is not None and line in self._built.unbuilt
        decorators = each.node.decorator_list
        has_fast = any(self._aliases.member(node, "fixtrig.fast", ["fast"]) for node in decorators)
        is_async = isinstance(each.node, ast.AsyncFunctionDef)
        return function._replace(may_be_built=not (was_left or has_fast or is_async))

    def _native_code(self, mpy: Mpy | None) -> dict[_Def, bytes]:
        """That of the user's own machine code, which follows any that a build adds."""
        native = [each for each in self._defs if rewriting.is_machine_code(each.node)]
        scopes = ast.Lambda | ast.comprehension | Definition | ast.ClassDef
        inner = (node for each in native for line in each.node.body for node in ast.walk(line))
        if mpy is None or any(isinstance(node, scopes) for node in inner):  # those have code too
            return {}
        return dict(zip(reversed(native), reversed(mpy.machine_code), strict=False))

    def native_code_maps(self) -> Iterator[CodeMap]:
        """A map for each function that MicroPython's own compiler made machine code of."""
        for each, code in self._native_code(
            Mpy(self._built.data) if self._built else None
        ).items():
            place = Place(self._file, each.node.name, each.node.lineno)
            yield CodeMap(code, [Span(range(len(code)), place)], [])

    def _innermost(self, line: int, name: str | None = None) -> _Def | None:
        around = (each for each in reversed(self._defs) if each.has(line))
        return next((each for each in around if name in (None, each.node.name)), None)

    def function_at(self, line: int, name: str) -> Function | None:
        """The function for a frame with this line and plain name, or None if it is only a helper.

        A lambda or a comprehension counts as a part of the function that it is in.
        """
        if name == TOP_LEVEL:
            return self.top_level
        is_anonymous = name.startswith("<")
        if found := self._innermost(line, None if is_anonymous else name):
            return self._functions[found]
        # What is defined within a built function has no lines.
        namesakes = [each for each in self._defs if each.node.name == name]
        if len(namesakes) == 1:
            return self._functions[namesakes[0]]
        if name == "<lambda>" and line > 1:
            return Function(name, self._file, line, Kind.BYTECODE)
        return None


class Outlines:
    """The `Outline` of each of a program's files."""

    def __init__(self, files: list[Path], built: dict[Path | None, Built]) -> None:
        self.by_file = {str(path): Outline(path, built.get(path)) for path in files}
        self.functions = [f for outline in self.by_file.values() for f in outline.functions]
        places = (place for each in built.values() for place in each.inlined)
        self.inlined = {function for place in places if (function := self.at(place))}

    def is_loading(self, line: Line) -> bool:
        """Whether a line loads a module as the program starts, which a profile leaves out."""
        outline = self.by_file.get(line.function.file)
        is_import = outline is not None and line.number in outline.import_lines
        return line.function.name == TOP_LEVEL and (is_import or outline is None)

    def at(self, place: Place) -> Function | None:
        """The function that the compiler means by a place."""
        return self.by_file[place.filename].function_at(place.line, place.function)
