"""Reading and patching a .mpy file of version 6, as py/persistentcode.c and py/bc.h define it."""

from typing import NamedTuple

_HEADER_BYTES = 4

# A number is stored in groups of 7 bits, highest first.
_GROUP_BITS = 7
_GROUP_MASK = 0x7F
_MORE_GROUPS = 0x80  # set in each byte of a number but its last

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

# Bytecode starts with its signature: the group SSSSEAA, then groups FSSKAED, lowest bits first.
# A counts the positional arguments, and K the keyword-only ones.
_FIRST_POSITIONAL_BITS = 2
_FIRST_POSITIONAL_MASK = 0b0000011
_POSITIONAL_BIT = 0b0000100
_KEYWORD_ONLY_BIT = 0b0001000
# Then come its sizes, as groups IIIIIIC, lowest bits first. I counts the bytes of its source
# information: the function's name, its arguments' names and its line table.
_INFO_BITS = 6
_INFO_SHIFT = 1

# A step of B bytes and L lines in a line table is 0LLBBBBB, or 1LLLBBBB LLLLLLLL.
_IS_LONG_STEP = 0b1000_0000
_SHORT_LINES_MASK = 0b0110_0000
_SHORT_LINES_SHIFT = 5
_LONG_LINES_MASK = 0b0111_0000
_LONG_LINES_SHIFT = 4
_BYTE_VALUES = 256


class _Code(NamedTuple):
    """A function's kind, and the offsets of its header and of its code's two ends.

    Its `depth` is 0 for the module's own code, and 1 for a function at the top level.
    """

    kind: int
    depth: int
    header: int
    start: int
    end: int


def _encoded(number: int) -> bytes:
    groups = [number & _GROUP_MASK]
    while number := number >> _GROUP_BITS:
        groups.append(number & _GROUP_MASK | _MORE_GROUPS)
    return bytes(reversed(groups))


class Mpy:
    """A parsed .mpy file. `names` counts its interned strings, and `constants` has their kinds."""

    def __init__(self, data: bytes) -> None:
        self._data = bytearray(data)
        self._offset = _HEADER_BYTES
        self.names = self._read_number()
        constant_count = self._read_number()
        self._source_name = self._read_name()  # the first is always that of the source file
        for _ in range(self.names - 1):
            self._read_name()
        self.constants = [self._read_constant() for _ in range(constant_count)]
        self._functions: list[_Code] = []
        self._read_function(depth=0)
        assert self._offset == len(data), "mpy-cross has changed its format"

    def _read_groups(self) -> list[int]:
        """The 7-bit groups of the next number, in the order in which they are stored."""
        start = self._offset
        while self._data[self._offset] & _MORE_GROUPS:
            self._offset += 1
        self._offset += 1
        return [byte & _GROUP_MASK for byte in self._data[start : self._offset]]

    def _read_number(self) -> int:
        number = 0
        for group in self._read_groups():
            number = (number << _GROUP_BITS) | group
        return number

    def _read_name(self) -> slice:
        """Pass over an interned string, and return where it is in the file."""
        start = self._offset
        length, is_built_in = divmod(self._read_number(), 2)
        if not is_built_in:
            self._offset += length + 1  # it ends with a NUL
        return slice(start, self._offset)

    def _read_constant(self) -> int:
        """Pass over a constant, and return its kind."""
        kind = self._read_number()
        if kind < _STR:
            return kind
        length = self._read_number()
        if kind == _TUPLE:
            for _ in range(length):
                self._read_constant()
        elif kind in (_STR, _BYTES):
            self._offset += length + 1  # it ends with a NUL
        else:
            self._offset += length
        return kind

    def _read_function(self, depth: int) -> None:
        """Note a function, and then each function that it defines."""
        header_offset = self._offset
        header = self._read_number()
        kind = header & _KIND_MASK
        end = self._offset + (header >> _LENGTH_SHIFT)
        self._functions.append(_Code(kind, depth, header_offset, self._offset, end))
        self._offset = end
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            self._read_number()
        if header & _HAS_CHILDREN:
            for _ in range(self._read_number()):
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
    def code_bytes(self) -> int:
        """The size of all the file's machine code."""
        return sum(each.end - each.start for each in self._functions if each.kind != _BYTECODE)

    @property
    def viper_sizes(self) -> list[int]:
        """The bytes of code of each viper function at the top level, in the source's order."""
        vipers = (each for each in self._functions if each.kind == _VIPER and each.depth == 1)
        return [each.end - each.start for each in vipers]

    def with_source_name(self, name: str) -> bytes:
        """The file, with `name` as its source's. Tracebacks give that, and freezing goes by it."""
        text = name.encode()
        data = self._data.copy()
        data[self._source_name] = _encoded(2 * len(text)) + text + b"\0"
        return bytes(data)

    def with_first_viper(self, code: bytes) -> bytes:
        """The file, with `code` as the machine code of its first viper function."""
        old = next(function for function in self._functions if function.kind == _VIPER)
        header = _encoded((len(code) << _LENGTH_SHIFT) | _VIPER)
        return bytes(self._data[: old.header] + header + code + self._data[old.end :])

    def without_first_lines(self, lines: int) -> bytes:
        """The file, numbered as if its source had begun after that many lines."""
        for function in self._functions:
            if function.kind == _BYTECODE:  # native code has no line table
                self._offset = function.start
                table_end = self._skip_to_line_table()
                self._shorten_line_table(table_end, lines)
        return bytes(self._data)

    def _read_argument_count(self) -> int:
        first, *rest = self._read_groups()
        positional = first & _FIRST_POSITIONAL_MASK
        keyword_only = 0
        for index, group in enumerate(rest):
            if group & _POSITIONAL_BIT:
                positional |= 1 << (_FIRST_POSITIONAL_BITS + index)
            if group & _KEYWORD_ONLY_BIT:
                keyword_only |= 1 << index
        return positional + keyword_only

    def _skip_to_line_table(self) -> int:
        """Go from the start of some bytecode to its line table, and return where that ends."""
        arguments = self._read_argument_count()
        info_bytes = 0
        for index, group in enumerate(self._read_groups()):
            info_bytes |= (group >> _INFO_SHIFT) << (_INFO_BITS * index)
        end = self._offset + info_bytes
        for _ in range(1 + arguments):  # the function's name, and each argument's
            self._read_number()
        return end

    def _shorten_line_table(self, end: int, lines: int) -> None:
        # The table starts at line 1 and only adds, so its first steps can shrink where they are.
        while lines and self._offset < end:
            if self._data[self._offset] & _IS_LONG_STEP:
                lines -= self._shorten_long_step(lines)
            else:
                lines -= self._shorten_short_step(lines)

    def _shorten_short_step(self, most: int) -> int:
        """Take at most so many lines from a step of one byte, and return how many were taken."""
        byte = self._data[self._offset]
        lines = (byte & _SHORT_LINES_MASK) >> _SHORT_LINES_SHIFT
        taken = min(lines, most)
        self._data[self._offset] = byte - (taken << _SHORT_LINES_SHIFT)
        self._offset += 1
        return taken

    def _shorten_long_step(self, most: int) -> int:
        """Take at most so many lines from a step of two bytes, and return how many were taken."""
        first, low = self._data[self._offset : self._offset + 2]
        high = (first & _LONG_LINES_MASK) >> _LONG_LINES_SHIFT
        lines = high * _BYTE_VALUES + low
        taken = min(lines, most)
        high, low = divmod(lines - taken, _BYTE_VALUES)
        self._data[self._offset] = (first & ~_LONG_LINES_MASK) | (high << _LONG_LINES_SHIFT)
        self._data[self._offset + 1] = low
        self._offset += 2
        return taken
