"""Reading and patching a .mpy file of version 6, as py/persistentcode.c and py/bc.h define it."""

from typing import NamedTuple

_HEADER_BYTES = 4
_MORE = 0x80  # in each byte of a number but its last
_BYTECODE, _NATIVE, _VIPER, _ASSEMBLER = range(4)
_NUMBERS_AFTER_CODE = {_BYTECODE: 0, _NATIVE: 1, _VIPER: 1, _ASSEMBLER: 3}
_FUN_TABLE, _STR, _BYTES, _TUPLE = 0, 5, 6, 10  # kinds of constant; those before _STR are empty


class _Code(NamedTuple):
    """Where a function's header is, and its code."""

    kind: int
    header: int
    start: int
    end: int


def _encoded(number: int) -> bytes:
    places = range(max(0, number.bit_length() - 1) // 7, -1, -1)
    return bytes(number >> 7 * place & 0x7F | _MORE * bool(place) for place in places)


class Mpy:
    """One file. `constants` has the kind of each."""

    def __init__(self, data: bytes) -> None:
        self._data = bytearray(data)
        self._at = _HEADER_BYTES
        self.names, count = self._number(), self._number()
        for _ in range(self.names):
            length, is_built_in = divmod(self._number(), 2)
            self._at += 0 if is_built_in else length + 1
        self.constants = [self._constant() for _ in range(count)]
        self._functions: list[_Code] = []
        self._function()
        assert self._at == len(data), "mpy-cross has changed its format"

    def _groups(self) -> list[int]:
        """The 7-bit groups of the next number, as they are stored."""
        start = self._at
        while self._data[self._at] & _MORE:
            self._at += 1
        self._at += 1
        return [byte & ~_MORE for byte in self._data[start : self._at]]

    def _number(self) -> int:
        return sum(group << 7 * place for place, group in enumerate(reversed(self._groups())))

    def _constant(self) -> int:
        kind = self._number()
        length = self._number() if kind >= _STR else 0
        if kind == _TUPLE:
            for _ in range(length):
                self._constant()
        else:
            self._at += length + (kind in (_STR, _BYTES))  # these end with a NUL
        return kind

    def _function(self) -> None:
        place, header = self._at, self._number()
        kind, has_children, end = header & 3, header & 4, self._at + (header >> 3)
        self._functions.append(_Code(kind, place, self._at, end))
        self._at = end
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            self._number()
        for _ in range(self._number() if has_children else 0):
            self._function()

    @property
    def fun_table(self) -> int:
        """Which constant is the firmware's table of functions."""
        return self.constants.index(_FUN_TABLE)

    @property
    def native_functions(self) -> int:
        """How many are viper or native."""
        return sum(function.kind in (_NATIVE, _VIPER) for function in self._functions)

    def with_first_viper(self, code: bytes) -> bytes:
        """The file, with this in place of the code of its first viper function."""
        old = next(function for function in self._functions if function.kind == _VIPER)
        header = _encoded(len(code) << 3 | _VIPER)
        return bytes(self._data[: old.header] + header + code + self._data[old.end :])

    def without_first_lines(self, lines: int) -> bytes:
        """The file, numbered as if its source had begun after that many lines."""
        for function in self._functions:
            if function.kind == _BYTECODE:  # native code has no line table
                self._at = function.start
                self._shorten_line_table(self._skip_signature(), lines)
        return bytes(self._data)

    def _skip_signature(self) -> int:
        """Go to a function's line table, and give where that ends."""
        # The signature is SSSSEAA and then FSSKAED repeated, low bits first. A counts the
        # positional arguments and K the keyword-only ones. The sizes are IIIIIIC repeated, where I
        # counts the bytes of the function's name, its arguments' names and its line table.
        first, *rest = self._groups()
        arguments = first & 3
        for place, group in enumerate(rest):
            arguments += ((group & 4) << place) + ((group >> 3 & 1) << place)
        size = sum(group >> 1 << 6 * place for place, group in enumerate(self._groups()))
        end = self._at + size
        for _ in range(1 + arguments):
            self._number()
        return end

    def _shorten_line_table(self, end: int, owed: int) -> None:
        # The table starts at line 1 and only adds, so its first steps can shrink in place. A step
        # of B bytes and L lines is 0LLBBBBB, or 1LLLBBBB LLLLLLLL.
        while owed and self._at < end:
            first = self._data[self._at]
            is_long = first & 0x80
            lines = (first & 0x70) << 4 | self._data[self._at + 1] if is_long else first >> 5
            lines, owed = max(lines - owed, 0), max(owed - lines, 0)
            if is_long:
                step = [first & 0x8F | lines >> 8 << 4, lines & 0xFF]
            else:
                step = [first & 0x1F | lines << 5]
            self._data[self._at : self._at + len(step)] = step
            self._at += len(step)
