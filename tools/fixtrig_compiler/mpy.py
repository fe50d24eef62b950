"""Reading and patching a .mpy file of version 6, as py/persistentcode.c and py/bc.h define it."""

from typing import NamedTuple

from fixtrig_compiler.bytecode import Prelude, Reader, encoded

_HEADER_BYTES = 4

# Kinds of constant. Those before _STR have no data.
_FUN_TABLE = 0
_STR = 5
_BYTES = 6
_TUPLE = 10

# A function's header is one number: the length of its code, a flag, and its kind.
_KIND_MASK = 0b011
_HAS_CHILDREN = 0b100
_LENGTH_SHIFT = 3
_BYTECODE, _NATIVE, _VIPER, _ASSEMBLER = range(4)
_NUMBERS_AFTER_CODE = {_BYTECODE: 0, _NATIVE: 1, _VIPER: 1, _ASSEMBLER: 3}


class _Code(NamedTuple):
    """A function's kind, and the offsets of its header and of its code's two ends.

    Its `depth` is 0 for the module's own code, and 1 for a function at the top level.
    """

    kind: int
    depth: int
    header: int
    start: int
    end: int


class Mpy:
    """A parsed .mpy file. `names` counts its interned strings, and `constants` has their kinds."""

    def __init__(self, data: bytes) -> None:
        self._data = bytearray(data)
        self._reader = Reader(self._data, _HEADER_BYTES)
        self.names = self._reader.number()
        constant_count = self._reader.number()
        self._source_name = self._read_name()  # the first is always that of the source file
        for _ in range(self.names - 1):
            self._read_name()
        self.constants = [self._read_constant() for _ in range(constant_count)]
        self._functions: list[_Code] = []
        self._read_function(depth=0)
        assert self._reader.offset == len(data), "mpy-cross has changed its format"

    def _read_name(self) -> slice:
        """Pass over an interned string, and return where it is in the file."""
        start = self._reader.offset
        length, is_built_in = divmod(self._reader.number(), 2)
        if not is_built_in:
            self._reader.offset += length + 1  # it ends with a NUL
        return slice(start, self._reader.offset)

    def _read_constant(self) -> int:
        """Pass over a constant, and return its kind."""
        kind = self._reader.number()
        if kind < _STR:
            return kind
        length = self._reader.number()
        if kind == _TUPLE:
            for _ in range(length):
                self._read_constant()
        elif kind in (_STR, _BYTES):
            self._reader.offset += length + 1  # it ends with a NUL
        else:
            self._reader.offset += length
        return kind

    def _read_function(self, depth: int) -> None:
        """Note a function, and then each function that it defines."""
        header_offset = self._reader.offset
        header = self._reader.number()
        kind = header & _KIND_MASK
        end = self._reader.offset + (header >> _LENGTH_SHIFT)
        self._functions.append(_Code(kind, depth, header_offset, self._reader.offset, end))
        self._reader.offset = end
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            self._reader.number()
        if header & _HAS_CHILDREN:
            for _ in range(self._reader.number()):
                self._read_function(depth + 1)

    @property
    def fun_table(self) -> int:
        """The index, among the constants, of the firmware's table of functions."""
        return self.constants.index(_FUN_TABLE)

    @property
    def native_functions(self) -> int:
        """How many of the file's functions are viper or native."""
        return sum(1 for function in self._functions if function.kind in (_NATIVE, _VIPER))

    @property
    def top_level_vipers(self) -> list[bytes]:
        """The machine code of each viper function at the top level, in the source's order."""
        vipers = (each for each in self._functions if each.kind == _VIPER and each.depth == 1)
        return [bytes(self._data[each.start : each.end]) for each in vipers]

    @property
    def machine_code(self) -> list[bytes]:
        """That of each viper, native or assembler function, in the source's order."""
        functions = (each for each in self._functions if each.kind != _BYTECODE)
        return [bytes(self._data[each.start : each.end]) for each in functions]

    @property
    def bytecode_sizes(self) -> list[tuple[int, int]]:
        """The last line, and the bytes, of each bytecode function but the module's own code."""
        return [
            (Prelude(self._data, each.start).line_at(each.end), each.end - each.start)
            for each in self._functions
            if each.kind == _BYTECODE and each.depth
        ]

    def with_source_name(self, name: str) -> bytes:
        """The file, with `name` as its source's. Tracebacks give that, and freezing goes by it."""
        text = name.encode()
        data = self._data.copy()
        data[self._source_name] = encoded(2 * len(text)) + text + b"\0"
        return bytes(data)

    def with_first_viper(self, code: bytes) -> bytes:
        """The file, with `code` as the machine code of its first viper function."""
        old = next(function for function in self._functions if function.kind == _VIPER)
        header = encoded((len(code) << _LENGTH_SHIFT) | _VIPER)
        return bytes(self._data[: old.header] + header + code + self._data[old.end :])

    def without_first_lines(self, lines: int) -> bytes:
        """The file, numbered as if its source had begun after that many lines."""
        for function in self._functions:
            if function.kind == _BYTECODE:  # native code has no line table
                Prelude(self._data, function.start).remove_first_lines(lines)
        return bytes(self._data)
