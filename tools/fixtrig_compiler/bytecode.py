"""The prelude of a function's bytecode, as py/bc.h defines it: its name and its line table."""

from collections.abc import Iterator
from typing import NamedTuple

# A number is stored in groups of 7 bits, highest first.
_GROUP_BITS = 7
_GROUP_MASK = 0x7F
_MORE_GROUPS = 0x80  # set in each byte of a number but its last

# A prelude starts with its signature: the group SSSSEAA, then groups FSSKAED, lowest bits first.
# A counts the positional arguments, and K the keyword-only ones.
_FIRST_POSITIONAL_BITS = 2
_FIRST_POSITIONAL_MASK = 0b0000011
_POSITIONAL_BIT = 0b0000100
_KEYWORD_ONLY_BIT = 0b0001000
# Then come its sizes, as groups IIIIIIC, lowest bits first. I counts the bytes of its source
# information: the function's name, its arguments' names and its line table. C counts its cells.
_INFO_BITS = 6
_INFO_SHIFT = 1

# A step of B bytes and L lines in a line table is 0LLBBBBB, or 1LLLBBBB LLLLLLLL.
_IS_LONG_STEP = 0b1000_0000
_SHORT_LINES_MASK = 0b0110_0000
_SHORT_LINES_SHIFT = 5
_SHORT_BYTES_MASK = 0b0001_1111
_LONG_LINES_MASK = 0b0111_0000
_LONG_LINES_SHIFT = 4
_LONG_BYTES_MASK = 0b0000_1111
_BYTE_VALUES = 256


def encoded(number: int) -> bytes:
    """A number, as `Reader.number` reads it."""
    groups = [number & _GROUP_MASK]
    while number := number >> _GROUP_BITS:
        groups.append(number & _GROUP_MASK | _MORE_GROUPS)
    return bytes(reversed(groups))


class Reader:
    """Reads MicroPython's numbers of varying length from `data`, starting at `offset`."""

    def __init__(self, data: bytearray, offset: int) -> None:
        self.data = data
        self.offset = offset

    def groups(self) -> list[int]:
        """The groups of 7 bits of the next number, as they are stored."""
        groups = [self.data[self.offset]]
        while groups[-1] & _MORE_GROUPS:
            groups.append(self.data[self.offset + len(groups)])
        self.offset += len(groups)
        return [group & _GROUP_MASK for group in groups]

    def number(self) -> int:
        """The next number."""
        number = 0
        for group in self.groups():
            number = (number << _GROUP_BITS) | group
        return number


class _Step(NamedTuple):
    """An entry of a line table: after so many bytes of opcodes, so many lines further on."""

    offset: int
    code_bytes: int
    lines: int


def _argument_count(signature: list[int]) -> int:
    first, *rest = signature
    positional = first & _FIRST_POSITIONAL_MASK
    keyword_only = 0
    for index, group in enumerate(rest):
        if group & _POSITIONAL_BIT:
            positional |= 1 << (_FIRST_POSITIONAL_BITS + index)
        if group & _KEYWORD_ONLY_BIT:
            keyword_only |= 1 << index
    return positional + keyword_only


class Prelude:
    """That of the bytecode at `start` in `data`. `name` is an index into its module's names."""

    def __init__(self, data: bytearray, start: int) -> None:
        self._data = data
        reader = Reader(data, start)
        arguments = _argument_count(reader.groups())
        info_bytes = cells = 0
        for index, group in enumerate(reader.groups()):
            info_bytes |= (group >> _INFO_SHIFT) << (_INFO_BITS * index)
            cells |= (group & 1) << index
        self._table_end = reader.offset + info_bytes
        self._opcodes = self._table_end + cells
        self.name = reader.number()
        for _ in range(arguments):  # each one's name
            reader.number()
        self._table = reader.offset

    def _steps(self) -> Iterator[_Step]:
        offset = self._table
        while offset < self._table_end:
            first = self._data[offset]
            if first & _IS_LONG_STEP:
                high = (first & _LONG_LINES_MASK) >> _LONG_LINES_SHIFT
                lines = high * _BYTE_VALUES + self._data[offset + 1]
                yield _Step(offset, first & _LONG_BYTES_MASK, lines)
                offset += 2
            else:
                lines = (first & _SHORT_LINES_MASK) >> _SHORT_LINES_SHIFT
                yield _Step(offset, first & _SHORT_BYTES_MASK, lines)
                offset += 1

    def line_at(self, offset: int) -> int:
        """The line of the opcode at an offset in the data."""
        line, position = 1, self._opcodes
        for step in self._steps():
            position += step.code_bytes
            if position > offset:
                break
            line += step.lines
        return line

    def remove_first_lines(self, count: int) -> None:
        """Change the data, to number the function as if its file lacked so many first lines."""
        # The table starts at line 1 and only adds, so its first steps can shrink where they are.
        for step in self._steps():
            taken = min(step.lines, count)
            count -= taken
            if self._data[step.offset] & _IS_LONG_STEP:
                high, low = divmod(step.lines - taken, _BYTE_VALUES)
                first = _IS_LONG_STEP | (high << _LONG_LINES_SHIFT) | step.code_bytes
                self._data[step.offset : step.offset + 2] = first, low
            else:
                self._data[step.offset] -= taken << _SHORT_LINES_SHIFT
