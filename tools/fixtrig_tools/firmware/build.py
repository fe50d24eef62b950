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

from fixtrig_tools import cache, project
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import debian, uf2
from fixtrig_tools.firmware.job import Job, job

_COMMON_PACKAGES = ["gcc", "libc6-dev", "make", "python3", "xz-utils"]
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
        yield scratch


def _build_mpy_cross(work: Job, tree: Path, scratch: Path) -> None:
    """Frozen code must come from the tree's own compiler; built here, it stays out of the tree."""
    work.run("make", _JOBS, "-C", tree / "mpy-cross", f"BUILD={scratch / 'mpy-cross'}")
    work.environment["MICROPY_MPYCROSS"] = str(scratch / "mpy-cross/mpy-cross")


def _build_rp2(work: Job, tree: Path, board: str, manifest: Path, build: Path) -> None:
    settings = {
        "MICROPY_BOARD": board,
        "MICROPY_FROZEN_MANIFEST": manifest,
        "PICO_NO_PICOTOOL": 1,  # else the SDK downloads and builds it, only to write the .uf2
    }
    flags = [f"-D{name}={value}" for name, value in settings.items()]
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
    if manifest == "manifest.py":
        inputs += [project.DATA / "manifest.py", *project.board_modules().values()]
    settings = repr((debian.SUITE, recipe, manifest)).encode()
    name = f"{board}-{cache.fingerprint(settings, *map(Path.read_bytes, inputs))}"

    def fill(into: Path) -> None:
        debian.require(_COMMON_PACKAGES + recipe.packages)
        downloads = debian.archives()
        title = f"Building MicroPython for the {recipe.title}, once; allow two minutes"
        with job(name, title) as work, _workshop() as scratch:
            tree, build = scratch / "micropython", scratch / "build"
            debian.unpack(work, downloads, tree)
            apply_edits(recipe, tree)
            frozen = scratch / "project/boards" / board / manifest if manifest else ""
            if frozen:
                _build_mpy_cross(work, tree, scratch)
            if recipe.port == "rp2":
                _build_rp2(work, tree, recipe.name, Path(frozen), build)
            else:
                flags = [f"BOARD={recipe.name}", f"BUILD={build}", f"FROZEN_MANIFEST={frozen}"]
                work.run("make", _JOBS, "-C", tree / "ports" / recipe.port, *flags, *recipe.make)
            for product in [build / recipe.product, *build.glob("firmware.elf")]:
                shutil.copy(product, into)

    return cache.entry(name, fill) / recipe.product


def from_checkout(tree: Path, board: str) -> bytes:
    """A .uf2 with the board's stock modules and the library frozen. Nothing in `tree` changes."""
    boards = tree.resolve() / "ports/rp2/boards"
    if not boards.is_dir():
        raise ToolError(f"{tree} has no ports/rp2; give --micropython a MicroPython checkout")
    known = sorted(path.parent.name for path in boards.glob("*/mpconfigboard.cmake"))
    if board not in known:
        raise ToolError(f"{tree} has no rp2 board {board}; choose from {', '.join(known)}")
    if not (tree / "lib/pico-sdk/pico_sdk_init.cmake").exists():
        raise ToolError(
            f"{tree} lacks its submodules; run: make -C {tree}/ports/rp2 BOARD={board} submodules"
        )
    if debian.is_debian():
        debian.require(_COMMON_PACKAGES + load_recipe("pico").packages)
    stock = boards / board / "manifest.py"
    if not stock.exists():
        stock = boards / "manifest.py"
    with job(board, f"Building {board} from {tree}") as work, _workshop() as scratch:
        manifest = scratch / "manifest.py"
        manifest.write_text(f"include({str(stock)!r})\ninclude('project/manifest.py')\n")
        _build_mpy_cross(work, tree.resolve(), scratch)
        _build_rp2(work, tree.resolve(), board, manifest, scratch / "build")
        return (scratch / "build/firmware.uf2").read_bytes()
