"""Joining the sections of object files into one block of code that runs at any aligned address."""

import io
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import SymbolTableSection

_ARM_REL32, _ARM_CALL, _ARM_JUMP = 3, 10, 30
_RISCV_CALL, _RISCV_HIGH, _RISCV_LOW = 19, 23, 24
_LOW_BITS = 12  # of an address on RISC-V; they are signed

_Key = tuple[int, int]  # an object file, and a section of it


class Block(NamedTuple):
    """Linked code, and the offset and the size of each symbol that was asked for.

    An offset is from the first symbol. So on a Thumb, where a function's address is odd, that of a
    function is even, and that of a table odd. `sections` has the offset of each section of the
    first object file that was placed, by its index there.
    """

    code: bytes
    offsets: dict[str, int]
    sizes: dict[str, int]
    sections: dict[int, int]


class UndefinedError(Exception):
    """The code calls a function that no object file has."""


def _thumb_branch(code: bytearray, at: int, distance: int) -> None:
    """A BL or a wide B holds S, imm10, and then J1, J2, imm11, where J is not (I xor S)."""
    first, second = struct.unpack_from("<HH", code, at)
    sign = (distance >> 24) & 1
    j1, j2 = (~((distance >> bit) ^ sign) & 1 for bit in (23, 22))
    first = (first & 0xF800) | (sign << 10) | ((distance >> 12) & 0x3FF)
    second = (second & 0xD000) | (j1 << 13) | (j2 << 11) | ((distance >> 1) & 0x7FF)
    struct.pack_into("<HH", code, at, first, second)


def _change_word(code: bytearray, at: int, change: Callable[[int], int]) -> None:
    struct.pack_into("<I", code, at, change(*struct.unpack_from("<I", code, at)) & 0xFFFFFFFF)


def _riscv_high(code: bytearray, at: int, distance: int) -> None:
    high = (distance + (1 << (_LOW_BITS - 1))) >> _LOW_BITS
    _change_word(code, at, lambda word: (word & 0xFFF) | (high << _LOW_BITS))


def _riscv_low(code: bytearray, at: int, distance: int) -> None:
    _change_word(code, at, lambda word: (word & 0xFFFFF) | (distance << 20))


class _Linker:
    """Lays out the sections of some ELF files in `code`, as they are wanted."""

    def __init__(self, objects: Sequence[bytes]) -> None:
        self.code = bytearray()
        self._files = [ELFFile(io.BytesIO(data)) for data in objects]
        self._symbols = []
        self._relocations = {}
        self._exported: dict[str, tuple[_Key, int]] = {}
        self.sizes: dict[str, int] = {}  # of each exported symbol
        self.starts: dict[_Key, int] = {}
        self._unpatched: list[_Key] = []
        for number, file in enumerate(self._files):
            for section in file.iter_sections():
                if isinstance(section, SymbolTableSection):
                    self._symbols.append(list(section.iter_symbols()))
                elif isinstance(section, RelocationSection):
                    self._relocations[number, section["sh_info"]] = section
            for symbol in self._symbols[number]:
                if symbol["st_info"]["bind"] == "STB_GLOBAL" and symbol["st_shndx"] != "SHN_UNDEF":
                    self._exported[symbol.name] = (number, symbol["st_shndx"]), symbol["st_value"]
                    self.sizes[symbol.name] = symbol["st_size"]

    def _start(self, key: _Key) -> int:
        """Where a section is. It is placed when it is first wanted, so an unused one never is."""
        if key not in self.starts:
            section = self._files[key[0]].get_section(key[1])
            self.code += bytes(-len(self.code) % max(1, section["sh_addralign"]))
            self.starts[key] = len(self.code)
            self.code += section.data()
            self._unpatched.append(key)
        return self.starts[key]

    def address(self, name: str) -> int:
        """The offset in the code of an exported symbol. A Thumb function's is odd."""
        if name not in self._exported:
            raise UndefinedError(name)
        key, offset = self._exported[name]
        return self._start(key) + offset

    def _target(self, file: int, number: int) -> int:
        symbol = self._symbols[file][number]
        if symbol["st_shndx"] == "SHN_UNDEF":
            return self.address(symbol.name)
        return self._start((file, symbol["st_shndx"])) + int(symbol["st_value"])

    def patch(self) -> None:
        """Fill in every reference, and place whatever those reach."""
        for key in self._unpatched:  # it grows
            section = self._relocations.get(key)
            relocations = [
                (
                    r["r_info_type"],
                    self.starts[key] + r["r_offset"],
                    self._target(key[0], r["r_info_sym"]) + r.entry.get("r_addend", 0),
                )
                for r in (section.iter_relocations() if section else ())
            ]
            targets = {at: target for _, at, target in relocations}
            for kind, at, target in relocations:
                self._patch(kind, at, target, targets)

    def _patch(self, kind: int, at: int, target: int, targets: dict[int, int]) -> None:
        is_arm = self._files[0]["e_machine"] == "EM_ARM"
        if is_arm and kind in (_ARM_CALL, _ARM_JUMP):
            _thumb_branch(self.code, at, target - at - 4)  # from the next instruction
        elif is_arm and kind == _ARM_REL32:
            _change_word(self.code, at, lambda addend: addend + target - at)
        elif not is_arm and kind in (_RISCV_CALL, _RISCV_HIGH):
            _riscv_high(self.code, at, target - at)
            if kind == _RISCV_CALL:
                _riscv_low(self.code, at + 4, target - at)
        elif not is_arm and kind == _RISCV_LOW:  # its symbol is the instruction with the high part
            _riscv_low(self.code, at, targets[target] - target)
        else:
            raise NotImplementedError(f"LLVM has written a relocation of type {kind}")


def link(
    objects: Sequence[bytes], entries: Sequence[str], library: Callable[[], bytes] | None = None
) -> Block:
    """The code that these symbols need, with the first at its start.

    `library` makes one more object file, if the others are not enough.
    """
    linker = _Linker(objects)
    try:
        start = linker.address(entries[0])
        offsets = {entry: linker.address(entry) - start for entry in entries}
        linker.patch()
    except UndefinedError:
        if library is None:
            raise
        return link([*objects, library()], entries)
    sizes = {entry: linker.sizes[entry] for entry in entries}
    sections = {index: start for (file, index), start in linker.starts.items() if file == 0}
    return Block(bytes(linker.code), offsets, sizes, sections)
