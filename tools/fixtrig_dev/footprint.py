"""`make footprint`: the flash and heap that each module takes, for each way of installing."""

import struct
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from fixtrig_dev.counts import file as counts_file, pages
from fixtrig_tools import cross, project
from fixtrig_tools.device.board import Board
from fixtrig_tools.device.session import pico_holding
from fixtrig_tools.firmware import build
from fixtrig_tools.firmware.choose import pico_firmware

_SLOWEST_IMPORT_S = 300
_WEIGH = """
import gc, sys
def weigh(name):
    known = list(sys.modules)
    gc.collect()
    before = gc.mem_alloc()
    __import__(name)
    gc.collect()
    return gc.mem_alloc() - before, [name for name in sys.modules if name not in known]
"""


def weigh_imports(board: Board, *names: str) -> list[tuple[int, list[str]]]:
    """Import each module in turn: the heap that it keeps, and the modules that it loads."""
    board.run(_WEIGH)
    weights = []
    for name in names:
        board.run(f"weight = weigh({name!r})", _SLOWEST_IMPORT_S)
        weights.append(board.value("weight"))
    return weights


def _frozen_sizes(elf: Path) -> dict[str, int]:
    """Bytes of code and constants in a firmware image, by the path of the module they are from."""
    escaped = {f"fixtrig_{name.replace('/', '_')}": name for name in project.board_modules()}
    sizes = dict.fromkeys(project.board_modules(), 0)
    with elf.open("rb") as file:
        image = ELFFile(file)
        table = image.get_section_by_name(".symtab")
        assert isinstance(table, SymbolTableSection)
        symbols = list(table.iter_symbols())
        string_types = [
            s["st_value"] for s in symbols if s.name in ("mp_type_str", "mp_type_bytes")
        ]
        for symbol in symbols:
            owners = [name for name in escaped if f"_{name}" in symbol.name]
            if not owners:
                continue
            size = symbol["st_size"]
            if symbol.name.startswith("const_obj_"):
                # The contents of a table or a message have no symbol, but its object has a length.
                file.seek(next(image.address_offsets(symbol["st_value"])))
                kind, _hash, length = struct.unpack("<3I", file.read(12))
                size += length if kind in string_types else 0
            sizes[escaped[max(owners, key=len)]] += size
    return sizes


def _file_sizes(files: dict[str, bytes]) -> dict[str, int]:
    return {name.rpartition(".")[0]: len(data) for name, data in files.items()}


def _weights(
    firmware: Path, files: dict[str, bytes], sizes: dict[str, int]
) -> list[dict[str, int]]:
    by_module = {
        f"fixtrig/{name}".removesuffix("/__init__").replace("/", "."): size
        for name, size in sizes.items()
    }
    by_module["fixtrig._aligned"] = 0  # the empty module that the manifest adds
    placed = {f"/lib/fixtrig/{name}": data for name, data in files.items()}
    with pico_holding(firmware, placed) as board:
        weights = weigh_imports(board, *project.PUBLIC_MODULES)
    weights[0][1].append("fixtrig._linker")  # the first import needs it, and then unloads it
    return [
        {"flash": sum(by_module[module] for module in loaded), "heap": heap}
        for heap, loaded in weights
    ]


def main() -> None:
    """Measure, and write the counts and the docs' table."""
    frozen = build.from_debian("pico", "manifest.py")
    compiled, source = cross.library_files("armv6m"), cross.library_files(None)
    ways = {
        "frozen": _weights(frozen, {}, _frozen_sizes(frozen.with_suffix(".elf"))),
        "mpy": _weights(pico_firmware(), compiled, _file_sizes(compiled)),
        "source": _weights(pico_firmware(), source, _file_sizes(source)),
    }
    memory = {
        name: {way: weights[row] for way, weights in ways.items()}
        for row, name in enumerate(project.PUBLIC_MODULES)
    }
    counts_file.write(counts_file.read() | {"memory": memory})
    pages.rewrite()


if __name__ == "__main__":
    main()
