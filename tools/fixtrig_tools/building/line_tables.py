"""Taking generated lines out of the line numbers in a .mpy file, so that tracebacks are right.

The format is version 6, as MicroPython's py/persistentcode.c and py/bc.h read it. A function's
line table starts at line 1 and only adds, so its first steps can shrink with no change of size.
"""

_HEADER_BYTES = 4
_MORE = 0x80  # in each byte of a number but its last
_BYTECODE, _NATIVE, _VIPER, _ASSEMBLER = range(4)
_NUMBERS_AFTER_CODE = {_BYTECODE: 0, _NATIVE: 1, _VIPER: 1, _ASSEMBLER: 3}
_STR, _BYTES, _TUPLE = 5, 6, 10  # kinds of constant; those before _STR have no contents


class _Walk:
    """One pass through a .mpy file, which corrects each line table on the way."""

    def __init__(self, mpy: bytes, lines: int) -> None:
        self.data = bytearray(mpy)
        self.at = _HEADER_BYTES
        self.lines = lines

    def groups(self) -> list[int]:
        """The 7-bit groups of the next number, as they are stored."""
        start = self.at
        while self.data[self.at] & _MORE:
            self.at += 1
        self.at += 1
        return [byte & ~_MORE for byte in self.data[start : self.at]]

    def number(self) -> int:
        return sum(group << 7 * place for place, group in enumerate(reversed(self.groups())))

    def module(self) -> None:
        names, constants = self.number(), self.number()
        for _ in range(names):
            length, is_built_in = divmod(self.number(), 2)
            self.at += 0 if is_built_in else length + 1
        for _ in range(constants):
            self.constant()
        self.function()
        assert self.at == len(self.data), "mpy-cross has changed its format"

    def constant(self) -> None:
        kind = self.number()
        length = self.number() if kind >= _STR else 0
        if kind == _TUPLE:
            for _ in range(length):
                self.constant()
        else:
            self.at += length + (kind in (_STR, _BYTES))  # these end with a NUL

    def function(self) -> None:
        header = self.number()
        kind, has_children, end = header & 3, header & 4, self.at + (header >> 3)
        if kind == _BYTECODE:  # native code has no line table
            self.prelude()
        self.at = end
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            self.number()
        for _ in range(self.number() if has_children else 0):
            self.function()

    def prelude(self) -> None:
        # The signature is SSSSEAA and then FSSKAED repeated, low bits first. A counts the
        # positional arguments and K the keyword-only ones. The sizes are IIIIIIC repeated, where I
        # counts the bytes of the function's name, its arguments' names and its line table.
        first, *rest = self.groups()
        arguments = first & 3
        for place, group in enumerate(rest):
            arguments += ((group & 4) << place) + ((group >> 3 & 1) << place)
        size = sum(group >> 1 << 6 * place for place, group in enumerate(self.groups()))
        end = self.at + size
        for _ in range(1 + arguments):
            self.number()
        self.line_table(end)

    def line_table(self, end: int) -> None:
        # A step of B bytes and L lines is 0LLBBBBB, or 1LLLBBBB LLLLLLLL.
        owed = self.lines
        while owed and self.at < end:
            first = self.data[self.at]
            is_long = first & 0x80
            lines = (first & 0x70) << 4 | self.data[self.at + 1] if is_long else first >> 5
            lines, owed = max(lines - owed, 0), max(owed - lines, 0)
            if is_long:
                step = [first & 0x8F | lines >> 8 << 4, lines & 0xFF]
            else:
                step = [first & 0x1F | lines << 5]
            self.data[self.at : self.at + len(step)] = step
            self.at += len(step)


def without_first_lines(mpy: bytes, lines: int) -> bytes:
    """The same module, numbered as if its source had begun after that many lines."""
    walk = _Walk(mpy, lines)
    walk.module()
    return bytes(walk.data)
