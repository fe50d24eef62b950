"""`fixtrig firmware --variant`, up to the point where CMake takes over."""

import pytest

from fixtrig_tools import cross
from fixtrig_tools.cli import main
from fixtrig_tools.firmware import build, debian
from tests_host.command import refused, write

PICO2 = ["firmware", "--micropython", ".", "--board", "RPI_PICO2"]
CHECKOUT = {
    "py/mpconfig.h": "#define MICROPY_VERSION_MINOR 25\n",
    "lib/pico-sdk/pico_sdk_init.cmake": "",
    "ports/rp2/boards/RPI_PICO/mpconfigboard.cmake": "",
    "ports/rp2/boards/RPI_PICO2/mpconfigboard.cmake": "",
    "ports/rp2/boards/RPI_PICO2/mpconfigvariant.cmake": 'set(PICO_PLATFORM "rp2350")',
    "ports/rp2/boards/RPI_PICO2/mpconfigvariant_RISCV.cmake": 'set(PICO_PLATFORM "rp2350-riscv")',
}


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    write(tmp_path, CHECKOUT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PICO_TOOLCHAIN_PATH", raising=False)
    monkeypatch.delenv("PICO_GCC_TRIPLE", raising=False)
    monkeypatch.setattr(debian, "is_debian", lambda: False)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["firmware", "--variant", "RISCV"], "add --micropython DIR"),
        (["firmware", "--micropython", ".", "--variant", "RISCV"], "leave out --variant"),
        ([*PICO2, "--variant", "riscv"], "choose from RISCV"),
        ([*PICO2, "--variant", "RISCV"], "set PICO_TOOLCHAIN_PATH"),
    ],
)
def test_a_variant_that_cannot_be_built(capsys, arguments, advice):
    assert advice in refused(capsys, *arguments)


def test_risc_v_is_frozen_as_risc_v_by_a_compiler_that_works(tmp_path, monkeypatch):
    given = {}

    def cmake(work, tree, folder, settings):
        given.update(settings, **work.environment)
        folder.mkdir()
        (folder / "firmware.uf2").write_text("an image")

    monkeypatch.setenv("PICO_TOOLCHAIN_PATH", "somewhere")
    monkeypatch.setattr(build, "_build_rp2", cmake)
    assert main([*PICO2, "--variant", "RISCV"]) == 0
    assert (tmp_path / "fixtrig-RPI_PICO2-RISCV.uf2").read_text() == "an image"
    assert given["MICROPY_BOARD_VARIANT"] == "RISCV"
    assert given["MICROPY_MPY_TOOL_FLAGS"].endswith("-march=rv32imc")
    assert given["MICROPY_MPYCROSS"] == str(cross.COMPILER)
