"""Reading the user's line for each instruction, from LLVM's debugging information."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from elftools.elf.elffile import ELFFile

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.llvm.link import Block
from fixtrig_compiler.llvm.runtime import formulas
from fixtrig_compiler.llvm.unit import as_ir
from fixtrig_compiler.products import CodeMap, Span

_THUMB_BIT = 1  # of the address of a function


def _extents(file: ELFFile, block: Block) -> dict[str, range]:
    """The offsets in a block that each function of an ELF file takes, by its symbol."""
    extents = {}
    for symbol in file.get_section_by_name(".symtab").iter_symbols():  # type: ignore[union-attr]
        if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_shndx"] in block.sections:
            start = block.sections[symbol["st_shndx"]] + (symbol["st_value"] & ~_THUMB_BIT)
            extents[symbol.name] = range(start, start + symbol["st_size"])
    return extents


def _sequence_starts(file: ELFFile, block: Block) -> Iterator[int | None]:
    """Where each sequence of the line table is in a block, or None if the linker left it out.

    There is one for each section, and its relocation names that. A cold function has its own.
    """
    symbols: Any = file.get_section_by_name(".symtab")
    relocations: Any = file.get_section_by_name(".rel.debug_line")
    for relocation in relocations.iter_relocations() if relocations else ():
        yield block.sections.get(symbols.get_symbol(relocation["r_info_sym"])["st_shndx"])


def _line_table(file: ELFFile, block: Block) -> Iterator[tuple[int, int]]:
    """Each offset in a block at which a line starts, with that line."""
    dwarf = file.get_dwarf_info(relocate_dwarf_sections=False)
    starts = _sequence_starts(file, block)
    start = next(starts, None)
    for program in filter(None, map(dwarf.line_program_for_CU, dwarf.iter_CUs())):
        for row in (entry.state for entry in program.get_entries() if entry.state):
            if row.end_sequence:
                start = next(starts, None)
            elif row.line and start is not None:  # line 0 marks what several lines share
                yield start + row.address, row.line


def code_map(
    elf: bytes, block: Block, module: Module | None, symbols: Mapping[Function, str]
) -> CodeMap:
    """The map of the block that was linked from an ELF file. A shared runtime has no `module`."""
    file = ELFFile(io.BytesIO(elf))
    extents = _extents(file, block)
    slow_path = extents.get(as_ir(formulas.evaluate).name, range(0))
    if module is None:
        return CodeMap(block.code, [], [], slow_path)
    functions = [Span(extents[symbols[each]], module.place(each.node.lineno)) for each in symbols]
    table = sorted(_line_table(file, block), key=lambda row: row[0])
    lines = [(offset, module.place(line)) for offset, line in table]
    return CodeMap(block.code, functions, lines, slow_path)
