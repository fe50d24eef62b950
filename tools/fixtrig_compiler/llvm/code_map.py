"""Reading the user's line for each instruction, from LLVM's debugging information."""

import io
from collections.abc import Iterator, Mapping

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


def _line_table(file: ELFFile) -> Iterator[tuple[int, int]]:
    """Each offset in the section .text at which a line starts, with that line."""
    dwarf = file.get_dwarf_info(relocate_dwarf_sections=False)
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        for entry in program.get_entries() if program else ():
            # Line 0 is LLVM's mark for an instruction that several lines share.
            if entry.state and entry.state.line and not entry.state.end_sequence:
                yield entry.state.address, entry.state.line


def code_map(
    elf: bytes, block: Block, module: Module | None, symbols: Mapping[Function, str]
) -> CodeMap:
    """The map of the block that was linked from an ELF file. A shared runtime has no `module`."""
    file = ELFFile(io.BytesIO(elf))
    extents = _extents(file, block)
    interpreter = extents.get(as_ir(formulas.evaluate).name, range(0))
    if module is None:
        return CodeMap(block.code, [], [], interpreter)
    text = block.sections[file.get_section_index(".text")]  # type: ignore[index]
    functions = [Span(extents[symbols[each]], module.place(each.node.lineno)) for each in symbols]
    lines = [(text + offset, module.place(line)) for offset, line in _line_table(file)]
    return CodeMap(block.code, functions, lines, interpreter)
