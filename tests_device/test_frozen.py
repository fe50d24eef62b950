"""The library in flash: `fixtrig firmware`, and the strict Cortex-M0."""

import hashlib

import pytest

from fixtrig import polar_y
from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_dev.footprint import weigh_imports
from fixtrig_tools import cache, cli, project
from fixtrig_tools.device.board import BoardError, connect
from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.firmware import build, debian
from fixtrig_tools.firmware.job import job
from tests_device import qemu
from tests_device.blocks import compare_with_the_host
from tests_device.command import fixtrig
from tests_device.support import need_builds
from tests_device.targets import IMPORT_ALL
from tests_host.command import files_in, write

PICO_FLASH = range(0x1000_0000, 0x1020_0000)
STOCK_DRIVERS = ["dht", "ds18x20", "neopixel", "onewire"]
TABLES = "ANGLES ARCTAN_BULGE EXP2_SAG LOG2_BULGE SINES SINE_BULGE STEEP_TOPS TANGENTS"
FIND_TABLES = f"""
{IMPORT_ALL}, sys, uctypes
tables = {{
    key: value
    for name, module in sys.modules.items() if name.startswith("fixtrig")
    for key, value in module.__dict__.items() if type(value) is bytes
}}
"""
NUMBERS = [1, 3, 200, 1001, 70_000]  # of several widths, so that the functions' lengths differ
STEP = "@fast\ndef step{0}(angle: int) -> int:\n    return polar_y(1000, angle) * {0} // 7\n"
BUILT_PROGRAM = {
    "main.py": "import legs\nprint(__name__, [step(1 << 20) for step in legs.STEPS])",
    "lib/legs.py": "from fixtrig import polar_y\nfrom fixtrig.fast import fast\n"
    + "".join(map(STEP.format, NUMBERS))
    + f"STEPS = {', '.join(f'step{number}' for number in NUMBERS)}",
}
MORE_MODULES = {
    "gait/__init__.py": """import legs
from fixtrig.fast import fast

@fast
class Gait:
    def __init__(self, angle):
        self.angle = angle

    def steps(self):
        yield legs.step3(self.angle)
        yield legs.step200(self.angle)
"""
}


def table_addresses(board):
    board.run(FIND_TABLES)
    addresses = board.value("{key: uctypes.addressof(value) for key, value in tables.items()}")
    assert sorted(addresses) == TABLES.split()
    return addresses.values()


def test_the_image_keeps_its_tables_in_flash(tmp_path):
    need_builds()
    build.from_debian("pico", "manifest.py")
    (tmp_path / "fixtrig-RPI_PICO.uf2").write_text("an image that the user wants to keep")
    done = fixtrig("firmware", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(
        words in done.stdout for words in ("fixtrig-RPI_PICO-2.uf2", "BOOTSEL", "lacks TLS")
    )
    assert "keep" in (tmp_path / "fixtrig-RPI_PICO.uf2").read_text()

    with (
        emulated_pico(tmp_path / "fixtrig-RPI_PICO-2.uf2") as pico,
        connect(pico.port, clock=pico.clock) as board,
    ):
        [(heap, _)] = weigh_imports(board, "fixtrig")
        assert 0 < heap <= 2048
        assert all(address in PICO_FLASH for address in table_addresses(board))
        # The Thumb kernel's table is part of its code, whose address is its object's third word.
        board.run("import machine")
        assert board.value("machine.mem32[id(fixtrig.wave._thumb_kernel) + 8]") in PICO_FLASH
        compare_with_the_host(board, 3)


@pytest.mark.parametrize("where", ["m0_frozen"])
def test_the_strict_board_has_no_floats_and_every_table_at_an_odd_address(target):
    assert not target.value("hasattr(__import__('builtins'), 'float')")
    assert all(address % 2 for address in table_addresses(target))


@pytest.mark.parametrize("pointer", ["ptr16", "ptr32"])
@pytest.mark.parametrize("where", ["m0_frozen"])
def test_the_strict_board_faults_on_a_wide_read_of_a_table(target, pointer):
    target.run(f"""
import uctypes
from fixtrig import SINE_BULGE

@micropython.viper
def read(address) -> int:
    return {pointer}(address)[0]

read(uctypes.addressof(SINE_BULGE) + 3 & ~3)  # the same read is fine when it is aligned
""")
    target.start("read(SINE_BULGE)")
    assert target._transport.read_until(1, b"HardFault", timeout=30).endswith(b"HardFault")


@pytest.mark.parametrize("chip", ["m0", "rv32"])
def test_a_copy_dropped_into_modules_gives_the_manifest_line(chip):
    with qemu.frozen(chip, "dropped/manifest.py") as board:
        for module in project.PUBLIC_MODULES * 2:  # a second try must not get through
            with pytest.raises(BoardError, match=r'ImportError.*include\(".*/manifest\.py"\)'):
                board.run(f"import {module}")


@pytest.mark.parametrize("is_shared", [False, True], ids=["one built module", "several"])
@pytest.mark.parametrize("chip", ["m0", "rv32"])
def test_a_built_program_is_frozen_beside_the_library(chip, is_shared, tmp_path):
    write(tmp_path, BUILT_PROGRAM | (MORE_MODULES if is_shared else {}))
    out, architecture = tmp_path / "build", qemu.CHIPS[chip].architecture
    assert cli.main(["build", str(tmp_path), "--out", str(out), "--arch", architecture]) == 0
    files = {f"build/{name}": data for name, data in files_in(out).items()}
    assert any("_fast_" in name for name in files) == is_shared
    ours = str(project.CHECKOUT / "manifest.py")
    files["manifest.py"] = f"include({ours!r})\nfreeze_mpy('build')".encode()
    # The image is cached by its manifest's path, so that path tells what is frozen.
    name = f"built-{cache.fingerprint(*files.values())}"
    manifest = cache.entry(name, lambda into: write(into, files)) / "manifest.py"
    with qemu.frozen(chip, str(manifest)) as board:
        expected = [polar_y(1000, 1 << 20) * number // 7 for number in NUMBERS]
        assert board.run("import main") == f"__main__ {expected}\n"
        if is_shared:
            board.run("import gait")
            assert board.value("list(gait.Gait(1 << 20).steps())") == [expected[1], expected[2]]
        board.run("import legs, uctypes")
        # A function's state has the definer that made it, which has the stub for the whole block.
        board.run("word = lambda at: int.from_bytes(uctypes.bytes_at(at, 4), 'little')")
        define = f"word(word(id(step) + {convention.STATE}) + {convention.DEFINER})"
        block = f"word(word({define} + {convention.STUB}) + {layout.CODE})"
        assert board.value(f"[{block} % 4 for step in legs.STEPS]") == [0] * len(NUMBERS)


def test_another_board_from_the_users_checkout(tmp_path):
    need_builds()
    checkout = tmp_path / "micropython"
    with job("checkout", "Unpacking") as work:
        debian.unpack(work, debian.archives(), checkout)
    build.apply_edits(build.load_recipe("pico"), checkout)
    for name in STOCK_DRIVERS:  # stand-ins, as Debian does not ship micropython-lib
        driver = checkout / "lib/micropython-lib/micropython" / name
        driver.mkdir(parents=True)
        (driver / "manifest.py").write_text(f"metadata(version='1')\nmodule('{name}.py')\n")
        (driver / f"{name}.py").write_text("STOCK = True\n")

    def snapshot():
        return {
            path: path.is_file() and hashlib.sha1(path.read_bytes()).digest()
            for path in checkout.rglob("*")
        }

    before = snapshot()
    choice = ["--board", "PIMORONI_PICOLIPO", "--variant", "FLASH_16M"]
    done = fixtrig("firmware", "--micropython", "micropython", *choice, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert snapshot() == before
    image = tmp_path / "fixtrig-PIMORONI_PICOLIPO-FLASH_16M.uf2"
    with emulated_pico(image) as pico, connect(pico.port, clock=pico.clock) as board:
        board.run(f"import sys, asyncio, fixtrig, {', '.join(STOCK_DRIVERS)}")
        assert "Pico LiPo 16MB" in board.value("sys.implementation._machine")
        assert board.value("neopixel.STOCK, fixtrig.hypot(3, 4)") == (True, 5)
