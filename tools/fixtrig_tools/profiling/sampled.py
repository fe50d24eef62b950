"""Making a profile of the emulator's samples, by giving each address its function and line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fixtrig_compiler.translate import RUNTIME_PREFIX, CodeMap, Place
from fixtrig_tools.device.sampling.samples import Activity, Interpreted, Operand, Samples, Stack
from fixtrig_tools.profiling.outline import Outlines
from fixtrig_tools.profiling.result import COLLECTING, SLEEPING, Function, Kind, Line, Profile
from fixtrig_tools.running.program import Program

_ROWS = {Activity.COLLECTING: COLLECTING, Activity.SLEEPING: SLEEPING}


class _Loaded(NamedTuple):
    """Some machine code, and the addresses at which the board had it."""

    addresses: range
    map: CodeMap


class _Reader:
    def __init__(self, program: Program, outlines: Outlines, samples: Samples) -> None:
        self._program = program
        self._outlines = outlines
        maps = [each for built in program.built.values() for each in built.code_maps]
        maps += (each for file in outlines.by_file.values() for each in file.native_code_maps())
        # Machine code is loaded as it is, so its own bytes tell where it went.
        self._loaded = [
            _Loaded(range(samples.ram_address + at.start(), samples.ram_address + at.end()), each)
            for each in maps
            for at in re.finditer(re.escape(each.code), samples.ram)
        ]
        self._lines_of = cache(self._find_lines)

    def _code_at(self, address: object) -> tuple[CodeMap, int] | None:
        for addresses, code_map in self._loaded:
            if isinstance(address, int) and address in addresses:
                return code_map, address - addresses.start
        return None

    def _line(self, place: Place) -> Line:
        function = self._outlines.at(place)
        assert function is not None
        return Line(function, place.line)

    def _in_machine_code(self, code_map: CodeMap, offset: int) -> list[Line]:
        for span in code_map.functions:
            if offset in span.offsets:
                outer = self._line(span.place)
                index = bisect_right(code_map.lines, offset, key=lambda line: line[0])
                inner = self._line(code_map.lines[index - 1][1]) if index else outer
                return [inner] if inner.function == outer.function else [inner, outer]
        return []

    def _in_bytecode(self, frame: Interpreted) -> list[Line]:
        file = self._program.shown_file(frame.file)
        if file is None or file.startswith(RUNTIME_PREFIX):
            return []
        if file in self._outlines.by_file:
            function = self._outlines.by_file[file].function_at(frame.line, frame.name)
            return [Line(function, frame.line)] if function else []
        if "fixtrig/" in file:  # the library counts for its caller, as a built-in function does
            return []
        line = frame.line if frame.line > 1 else 0  # frozen code has no lines, and always says 1
        return [Line(Function(frame.name, file, kind=Kind.BYTECODE), line)]

    def _find_lines(self, frame: Interpreted | Activity | int) -> list[Line]:
        """A frame of the firmware's has none. An inlined function has its own, and its caller."""
        if isinstance(frame, Activity):
            return [Line(_ROWS[frame], 0)]
        if isinstance(frame, Interpreted):
            return self._in_bytecode(frame)
        found = self._code_at(frame)
        return self._in_machine_code(*found) if found else []

    def lines(self, stack: Stack) -> Iterator[Line]:
        """The lines of a stack, innermost first."""
        for frame in stack:
            yield from self._lines_of(frame)

    def is_in_slow_path(self, stack: Stack) -> bool:
        """Whether a stack's innermost function is in built code's slow path for arithmetic."""
        for frame in stack:
            if self._lines_of(frame):
                break
            if found := self._code_at(frame):
                code_map, offset = found
                if offset in code_map.slow_path:
                    return True
        return False

    def is_from_built_code(self, stack: Stack) -> bool:
        """Whether a call was made by what we built, and not by the library's viper."""
        return bool(stack) and self._code_at(stack[0]) is not None


def _functions(lines: list[Line]) -> tuple[Function, ...]:
    """Outermost first. Only a stack's innermost frame is sleeping or collecting, if any is."""
    innermost, *callers = (line.function for line in lines)
    return (*(each for each in reversed(callers) if each not in _ROWS.values()), innermost)


def profile_of(program: Program, samples: Samples) -> Profile:
    """The profile of a program that has run."""
    outlines = Outlines(program.python_files(), program.built)
    reader = _Reader(program, outlines, samples)
    profile = Profile(outlines.functions, outlines.inlined, has_lines=True)

    for (operand, stack), count in samples.operators.items():
        line = next(reader.lines(stack), None)
        if line and line.function.kind is Kind.BUILT and reader.is_from_built_code(stack):
            profile.slow_paths[line][operand] += count
    for stack, size in samples.allocated.items():
        line = next((each for each in reader.lines(stack) if each.function != SLEEPING), None)
        if line and not outlines.is_loading(line):
            profile.allocated[line] += size
    for stack, seconds in samples.seconds.items():
        lines = list(reader.lines(stack))
        own = [line for line in lines if line.function.file in outlines.by_file]
        if not own or outlines.is_loading(own[0]):
            continue
        profile.stacks[_functions(lines)] += seconds
        if lines[0].function not in _ROWS.values():
            profile.lines[lines[0]] += seconds
        # Up to 64 bits, the slow path works on a long int without the firmware's operators.
        if lines[0] not in profile.slow_paths and reader.is_in_slow_path(stack):
            profile.slow_paths[lines[0]][Operand.LONG_INT] += 1
    return profile
