"""The boards that QEMU runs, with the library frozen, or loaded from any release's compiler."""

import contextlib
import functools
import os
import subprocess
import tempfile
import time
import tty
from dataclasses import dataclass, replace
from pathlib import Path
from unittest import mock

import psutil

from fixtrig_tools import cross
from fixtrig_tools.device.board import connect
from fixtrig_tools.firmware import build, debian
from tests_device.compilers import NEWEST, RELEASES, compiler
from tests_device.support import need_builds, script


@dataclass(frozen=True)
class Chip:
    architecture: str
    package: str
    command: str
    spare_memory: int  # an address well past the firmware, where files can go
    releases: list[str]  # those whose mpy-cross writes code that runs on it


CHIPS = {
    "m0": Chip(
        "armv6m",
        "qemu-system-arm",
        "qemu-system-arm -machine microbit"
        " -global nrf51-soc.flash-size=1048576 -global nrf51-soc.sram-size=262144",
        0x0008_0000,
        RELEASES,
    ),
    "m3": Chip(
        "armv7m", "qemu-system-arm", "qemu-system-arm -machine mps2-an385", 0x0030_0000, RELEASES
    ),
    # 1.23 has no RV32 emitter, and until 1.26 only the one on the board works.
    "rv32": Chip(
        "rv32imc",
        "qemu-system-misc",
        "qemu-system-riscv32 -machine virt -bios none",
        0x8100_0000,
        RELEASES[RELEASES.index("1.26") :],
    ),
}

# The port polls a UART, which takes a whole CPU when idle and carries a few KB a second. These
# edits move its console to semihosting, which waits in a read of QEMU's own standard input.
_USE_SEMIHOSTING = {r"USE_UART \(1\)": "USE_UART (0)", r"SEMIHOSTING \(0\)": "SEMIHOSTING (1)"}
_ARM_CONSOLE = {"ports/qemu/mphalport.c": _USE_SEMIHOSTING}
_RV32_CONSOLE = {
    "ports/qemu/mphalport.c": {
        **_USE_SEMIHOSTING,
        r"semihosting_arm\.h": "semihosting_rv32.c",
        r"mp_semihosting_rx_chars\(": "mp_semihosting_read(mp_semihosting_stdout, ",
    },
    "ports/qemu/mcu/rv32/startup.c": {
        r"uart_init\(\);": "void mp_semihosting_init(void); mp_semihosting_init();"
    },
}


def firmware(chip, manifest=None, recipe=None):
    """The chip's image. With no manifest nothing is frozen, so no change in lib/ rebuilds it."""
    need_builds()
    recipe = recipe or build.load_recipe(f"qemu_{chip}")
    console = _RV32_CONSOLE if chip == "rv32" else _ARM_CONSOLE
    return build.from_debian(
        f"qemu_{chip}", manifest, replace(recipe, edits=recipe.edits | console)
    )


# Other firmware for the M3: the Debian suite whose sources it is built from, and edits to those.
_CONFIGURATION = "ports/qemu/mpconfigport.h"
_FREE_THEN_TYPECODE = {"BYTEARRAY_TYPECODE, 0": "0, BYTEARRAY_TYPECODE"}
# The machine's second RAM, of 4 MB, appears again just above itself.
RAM, RAM_ALIAS = 0x2000_0000, 0x2040_0000
_FORBID_RUNNING_FROM_RAM = f"""
    volatile uint32_t *mpu = (uint32_t *)0xE000ED90;
    mpu[2] = 0; // RNR: the first region
    mpu[3] = {RAM}; // RBAR
    mpu[4] = 1 << 28 | 3 << 24 | 21 << 1 | 1; // RASR: execute never, read and write, 4 MB, on
    mpu[1] = 1 << 2 | 1; // CTRL: the default map elsewhere, on
    __asm volatile ("dsb; isb");
"""
VARIANTS = {
    # Debian's next release. No suite has one from 1.23 that is older than our usual one.
    "newest": ("forky", {}),
    # Floats within the word, and so other tags, as on several STM32 boards.
    "repr_c": (
        debian.SUITE,
        {
            _CONFIGURATION: {
                r"(?=#define MICROPY_VFS )": "#define MICROPY_OBJ_REPR MICROPY_OBJ_REPR_C\n"
            }
        },
    ),
    # Native code runs only from an alias of the heap, as on the nRF52840 from 1.26.
    "ram_alias": (
        debian.SUITE,
        {
            _CONFIGURATION: {
                r"\(mp_uint_t\)\(p\) \| 1": f"((mp_uint_t)(p) + {RAM_ALIAS - RAM}) | 1"
            },
            "ports/qemu/main.c": {
                r"static uint32_t gc_heap.*": f"#define gc_heap ((uint32_t *){RAM})",
                r"(?=gc_init\()": _FORBID_RUNNING_FROM_RAM,
            },
        },
    ),
    # What a later release might do: two fields change places.
    "other_lists": (debian.SUITE, {"py/objlist.h": {r"(.* alloc;\n)(.* len;\n)": r"\2\1"}}),
    "other_arrays": (
        debian.SUITE,
        {
            "py/objarray.h": {
                r"(.* typecode : 8;\n)((?:.*\n)+?.* free : .*\n)": r"\2\1",
                r"\(typecode\), \(offset\)": "(offset), (typecode)",
            },
            "py/modio.c": _FREE_THEN_TYPECODE,
            "extmod/vfs_blockdev.c": _FREE_THEN_TYPECODE,
        },
    ),
}


def variant(name):
    """The image of one of the VARIANTS."""
    suite, edits = VARIANTS[name]
    recipe = build.load_recipe("qemu_m3")
    with mock.patch.object(debian, "SUITE", suite):
        return firmware("m3", recipe=replace(recipe, make=recipe.make[:1], edits=edits))


@contextlib.contextmanager
def _running(chip, image, *options):
    """Boot an image, and yield its serial port and its process."""
    need_builds([CHIPS[chip].package])
    command = (
        f"{CHIPS[chip].command} -display none -monitor none -serial null -semihosting".split()
    )
    inside, outside = os.openpty()
    with os.fdopen(inside) as console, os.fdopen(outside):  # the port lasts while this is open
        tty.setraw(outside)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], console)
        with subprocess.Popen([*command, "-kernel", image, *options], **streams) as process:
            try:
                address = os.ttyname(outside)
                console.close()  # so that the port fails at once if QEMU ends
                yield address, psutil.Process(process.pid)
            finally:
                process.kill()


@contextlib.contextmanager
def port(chip, image, *options):
    """Boot an image, and yield its serial port."""
    with _running(chip, image, *options) as (address, _):
        yield address


@contextlib.contextmanager
def _board(chip, image, *options):
    """QEMU's boards have no clock, so time limits go by the CPU time that it has had."""
    with (
        _running(chip, image, *options) as (address, process),
        connect(address, f"QEMU's {chip}", _cpu_clock(process)) as board,
    ):
        yield board


def _cpu_clock(process):
    """Asking the system takes far longer than a byte does, so this asks once a second."""
    reading = functools.lru_cache(maxsize=1)(lambda second: process.cpu_times().user)
    return lambda: reading(int(time.monotonic()))


def frozen(chip, manifest="manifest.py"):
    """A board with the library in its firmware."""
    return _board(chip, firmware(chip, manifest))


_library_files = functools.cache(cross.library_files)  # or else it is most of a board's start-up


@contextlib.contextmanager
def loaded(chip, release=NEWEST, thumb=True, modules=None, files=None, image=None):
    """A board that imports the library into RAM, as compiled by that release's mpy-cross.

    With no release, it gets source for its own compiler. `modules` gives the source of further
    modules by name, which are compiled alike, and `files` any others by path.
    """
    architecture, spare = CHIPS[chip].architecture, CHIPS[chip].spare_memory
    mpy_cross = compiler(release or NEWEST)
    library = _library_files(release and architecture, mpy_cross)
    everything = {
        f"fixtrig/{name}": data for name, data in library.items() if thumb or "_thumb." not in name
    }
    for name, source in (modules or {}).items():
        data = source.encode()
        if release:
            data = cross.compile_source(data, f"{name}.py", architecture, mpy_cross)
        everything[f"{name}.mpy" if release else f"{name}.py"] = data

    places, contents = {}, b""
    for name, data in (everything | (files or {})).items():
        places[f"/{name}"] = (spare + len(contents), len(data))
        contents += data
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(contents)
        loader = f"loader,file={file.name},addr={spare},force-raw=on"
        with _board(chip, image or firmware(chip), "-device", loader) as board:
            board.prelude = f"{script('flash_files')}\nfiles.update({places})"
            board.run(board.prelude)
            yield board
