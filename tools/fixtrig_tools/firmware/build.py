"""Building MicroPython for the boards in boards/, or from a checkout of the user's."""

import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from fixtrig_tools import board_files, cache, cross, project
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import debian, uf2
from fixtrig_tools.firmware.job import Job, job

STOCK = "stock/manifest.py"  # a board's manifest without the library
_COMMON_PACKAGES = ["gcc", "libc6-dev", "make", "python3", "xz-utils"]
_RISCV_COMPILERS = ["riscv32-unknown-elf-gcc", "riscv32-corev-elf-gcc"]  # as the Pico SDK seeks
_JOBS = f"-j{os.cpu_count() or 1}"


@dataclass(frozen=True)
class Recipe:
    """A board.toml. docs/maintaining.md explains the keys."""

    title: str
    port: str
    name: str = ""
    product: str = "firmware.uf2"
    packages: list[str] = field(default_factory=list)
    make: list[str] = field(default_factory=list)
    edits: dict[str, dict[str, str]] = field(default_factory=dict)


def load_recipe(board: str) -> Recipe:
    """The recipe in boards/`board`."""
    with (project.DATA / "boards" / board / "board.toml").open("rb") as file:
        return Recipe(**tomllib.load(file))


def apply_edits(recipe: Recipe, tree: Path) -> None:
    """Make the changes to Debian's sources that a recipe asks for."""
    for name, edits in recipe.edits.items():
        text = (tree / name).read_text(encoding="utf-8")
        for pattern, replacement in edits.items():
            text, count = re.subn(pattern, replacement, text)
            if not count:
                raise ToolError(f"Debian's {name} no longer has {pattern}; update board.toml")
        (tree / name).write_text(text, encoding="utf-8")


@contextmanager
def _workshop() -> Iterator[Path]:
    """A scratch folder in which `project` is laid out as our manifests expect."""
    with tempfile.TemporaryDirectory(prefix="fixtrig-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        shutil.copytree(project.DATA / "boards", scratch / "project/boards")
        shutil.copytree(project.LIBRARY, scratch / "project/lib/fixtrig")
        shutil.copy(project.DATA / "manifest.py", scratch / "project")
        (scratch / "project/tools/fixtrig_tools").mkdir(parents=True)
        shutil.copy(board_files.__file__, scratch / "project/tools/fixtrig_tools")
        yield scratch


def _provide_mpy_cross(work: Job, tree: Path, scratch: Path, riscv: bool) -> None:
    """Frozen code comes from the tree's own compiler; built here, it stays out of the tree."""
    config = (tree / "py/mpconfig.h").read_text(encoding="utf-8")
    if riscv and re.search(r"#define MICROPY_VERSION_MINOR 2[45]\b", config):
        compiler = cross.COMPILER  # theirs writes RV32 code that crashes, in the same .mpy format
    else:
        work.run("make", _JOBS, "-C", tree / "mpy-cross", f"BUILD={scratch / 'mpy-cross'}")
        compiler = scratch / "mpy-cross/mpy-cross"
    work.environment["MICROPY_MPYCROSS"] = str(compiler)


def _build_rp2(work: Job, tree: Path, build: Path, settings: dict[str, str]) -> None:
    flags = [f"-D{name}={value}" for name, value in settings.items()]
    flags.append("-DPICO_NO_PICOTOOL=1")  # else the SDK downloads and builds it, to write the .uf2
    work.run("cmake", "-S", tree / "ports/rp2", "-B", build, *flags)
    work.run("cmake", "--build", build, _JOBS)
    chip = re.search(r"^PICO_PLATFORM:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M)
    family = uf2.FAMILIES[chip[1] if chip else "rp2040"]
    convert = [sys.executable, str(tree / "tools/uf2conv.py"), "--convert", "firmware.bin"]
    layout = ["--base", hex(uf2.FLASH_START), "--family", hex(family)]
    work.run(*convert, *layout, "--output", "firmware.uf2", cwd=build)


def from_debian(board: str, manifest: str | None, recipe: Recipe | None = None) -> Path:
    """The cached image for boards/`board`, frozen with the `manifest` in that folder, if any."""
    recipe = recipe or load_recipe(board)
    inputs = sorted((project.DATA / "boards" / board).rglob("manifest.py")) if manifest else []
    if manifest and manifest != STOCK:
        inputs += [project.DATA / "manifest.py", *project.board_modules().values()]
    choices = repr((debian.SUITE, recipe, manifest)).encode()
    name = f"{board}-{cache.fingerprint(choices, *map(Path.read_bytes, inputs))}"

    def fill(into: Path) -> None:
        debian.require(_COMMON_PACKAGES + recipe.packages)
        downloads = debian.archives()
        title = f"Building MicroPython for the {recipe.title}, once; allow two minutes"
        with job(name, title) as work, _workshop() as scratch:
            tree, build = scratch / "micropython", scratch / "build"
            debian.unpack(work, downloads, tree)
            apply_edits(recipe, tree)
            frozen = str(scratch / "project/boards" / board / manifest) if manifest else ""
            if frozen:
                _provide_mpy_cross(work, tree, scratch, riscv="RV32" in recipe.name)
            if recipe.port == "rp2":
                settings = {"MICROPY_BOARD": recipe.name, "MICROPY_FROZEN_MANIFEST": frozen}
                _build_rp2(work, tree, build, settings)
            else:
                flags = [f"BOARD={recipe.name}", f"BUILD={build}", f"FROZEN_MANIFEST={frozen}"]
                work.run("make", _JOBS, "-C", tree / "ports" / recipe.port, *flags, *recipe.make)
            for product in [build / recipe.product, *build.glob("firmware.elf")]:
                shutil.copy(product, into)

    return cache.entry(name, fill) / recipe.product


def _board_folder(tree: Path, board: str, variant: str | None) -> Path:
    """An rp2 board's folder in a checkout; ToolError if that cannot be built."""
    boards = tree.resolve() / "ports/rp2/boards"
    if not boards.is_dir():
        raise ToolError(f"{tree} has no ports/rp2; give --micropython a MicroPython checkout")
    known = sorted(path.parent.name for path in boards.glob("*/mpconfigboard.cmake"))
    if board not in known:
        raise ToolError(f"{tree} has no rp2 board {board}; choose from {', '.join(known)}")
    files = (boards / board).glob("mpconfigvariant_*.cmake")
    variants = sorted(path.stem.partition("_")[2] for path in files)
    if variant is not None and variant not in variants:
        advice = f"choose from {', '.join(variants)}" if variants else "leave out --variant"
        raise ToolError(f"{board} has no variant {variant} in {tree}; {advice}")
    if not (tree / "lib/pico-sdk/pico_sdk_init.cmake").exists():
        raise ToolError(
            f"{tree} lacks its submodules; run: make -C {tree}/ports/rp2 BOARD={board} submodules"
        )
    return boards / board


def _is_riscv(folder: Path, variant: str | None) -> bool:
    names = ["mpconfigboard", f"mpconfigvariant_{variant}" if variant else "mpconfigvariant"]
    files = filter(Path.exists, (folder / f"{name}.cmake" for name in names))
    platform = re.compile(rb'^\s*set\(PICO_PLATFORM "?rp2350-riscv', re.M)
    return any(platform.search(file.read_bytes()) for file in files)


def _check_riscv_compiler() -> None:
    """The Pico SDK needs one with newlib, which Debian's is not, so we cannot install it."""
    chosen = os.environ.keys() & {"PICO_TOOLCHAIN_PATH", "PICO_GCC_TRIPLE"}
    if not chosen and not any(map(shutil.which, _RISCV_COMPILERS)):
        raise ToolError(
            f"a RISC-V build needs {_RISCV_COMPILERS[0]}, which is not on PATH; install the "
            "RISC-V toolchain for the Pico SDK, and set PICO_TOOLCHAIN_PATH to its folder"
        )


def from_checkout(tree: Path, board: str, variant: str | None = None) -> bytes:
    """A .uf2 with the board's stock modules and the library frozen. Nothing in `tree` changes."""
    folder = _board_folder(tree, board, variant)
    riscv = _is_riscv(folder, variant)
    if riscv:
        _check_riscv_compiler()
    if debian.is_debian():
        debian.require(_COMMON_PACKAGES + load_recipe("pico").packages)
    stock = folder / "manifest.py"
    if not stock.exists():
        stock = folder.parent / "manifest.py"
    name = f"{board}-{variant}" if variant else board
    with job(name, f"Building {name} from {tree}") as work, _workshop() as scratch:
        manifest = scratch / "manifest.py"
        manifest.write_text(f"include({str(stock)!r})\ninclude('project/manifest.py')\n")
        settings = {"MICROPY_BOARD": board, "MICROPY_FROZEN_MANIFEST": str(manifest)}
        if variant:
            settings["MICROPY_BOARD_VARIANT"] = variant
        if riscv:
            # The port fixes mpy-cross's flags at -march=armv6m. This CMake list follows them on
            # makemanifest.py's command line, where the last -f wins.
            settings["MICROPY_MPY_TOOL_FLAGS"] = ";-f-march=rv32imc"
        _provide_mpy_cross(work, tree.resolve(), scratch, riscv)
        _build_rp2(work, tree.resolve(), scratch / "build", settings)
        return (scratch / "build/firmware.uf2").read_bytes()
