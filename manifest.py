# Freezes fixtrig into a firmware image. In your own manifest, write:
#     include("path/to/fixtrig/manifest.py")
import argparse
import atexit
import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

metadata(description="Integer-only trigonometry", version="0.1.0", license="MIT")

# For a port that has the native emitter but gives mpy-cross no -march. The ESP32's is 1.24's C3.
PORTS_ARCHITECTURE = {"alif": "armv7emdp", "esp32": "rv32imc", "nrf": "armv7m"}
NATIVE_IN_PYTHON = re.compile(rb"^ *@micropython\.(?:viper|native|asm_thumb)\b", re.MULTILINE)
HALF_ALIGNED_IN_C = re.compile(rb"\[(\d+)\]([^=\n]* __attribute__ \(\(aligned )\(2\)")
ALIGNED_IN_C = re.compile(rb"\bfun_data_fixtrig\w*\[\d+\][^=]*aligned ?\((?:4|8|16)\)")
CALLS_THROUGH_RAM_ALIAS = re.compile(r"#define MICROPY_MAKE_POINTER_CALLABLE.* - 0x20000000 \+")
NRF_WITH_RAM_ALIAS = re.compile(r"^MCU_SUB_VARIANT\s*[:?]?=\s*nrf528(32|40)", re.MULTILINE)
ESP32_C2 = re.compile(r"^\s*set\(IDF_TARGET esp32c2\)", re.MULTILINE)
# MicroPython 1.25 compiles a Pico 2's frozen code for ARM even when it builds for RISC-V.
ARM_ONLY = b"""
#ifdef __riscv
#error "fixtrig was compiled for ARM: give mpy-cross -march=rv32imc, as `fixtrig firmware` does"
#endif
"""


def build_arguments() -> argparse.Namespace:
    """A manifest is told nothing of the build, so read the arguments of the script running it."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("-f", "--mpy-cross-flags", default="")
    parser.add_argument("-v", "--var", action="append", default=[])
    parser.add_argument("--list-c-modules", action="store_true")
    return parser.parse_known_args()[0]


def mpy_cross(variables: "dict[str, str]") -> Path:
    """The compiler that the build uses."""
    usual = f"{variables.get('MPY_DIR')}/mpy-cross/build/mpy-cross"
    # The script has left the folder in which it began, and to which these may be relative.
    return Path(os.environ.get("PWD", ""), os.environ.get("MICROPY_MPYCROSS", usual))


def check_rv32_compiler(compiler: Path) -> None:
    """Refuse the two releases whose mpy-cross writes RV32 code that crashes."""
    if compiler.exists():
        version = subprocess.check_output([compiler, "--version"], text=True)
        if broken := re.search(r"MicroPython v?(1\.2[45])\b", version):
            raise ValueError(
                f"mpy-cross {broken[1]} writes RV32 code that crashes; run `pip install "
                "mpy-cross==1.29.*`, and set MICROPY_MPYCROSS to that program's full path"
            )


def port_folder(variables: "dict[str, str]") -> Path:
    return Path(os.environ.get("PWD", ""), variables.get("PORT_DIR", "")).resolve()


def has_match(path: Path, pattern: "re.Pattern[str]") -> bool:
    return path.is_file() and bool(pattern.search(path.read_text("utf-8", "replace")))


def check_chip(variables: "dict[str, str]") -> None:
    """Refuse a board on which the firmware would crash as it called native code."""
    port = port_folder(variables)
    board = port / variables.get("BOARD_DIR", "")
    has_alias = has_match(board / "mpconfigboard.mk", NRF_WITH_RAM_ALIAS)
    if has_alias and has_match(port / "mpconfigport.h", CALLS_THROUGH_RAM_ALIAS):
        raise ValueError(
            "from 1.26, MicroPython on an nRF52840 or nRF52832 calls all native code as if it "
            "were in RAM, so a frozen fixtrig would crash; take fixtrig out of the manifest and "
            "use `fixtrig deploy`, or freeze it with MicroPython 1.25"
        )
    if has_match(board / "mpconfigboard.cmake", ESP32_C2):
        raise ValueError(
            "MicroPython on an ESP32-C2 puts native code in RAM that cannot run it, so fixtrig "
            "does not support that chip; use another, such as the ESP32-C3 or C6"
        )


def architecture_of_port(variables: "dict[str, str]") -> str:
    """The -march that a port should have given."""
    port = port_folder(variables).name
    if port not in PORTS_ARCHITECTURE:
        raise ValueError(
            f"the {port} port gives mpy-cross no -march, which fixtrig's native code needs; "
            'name yours, as in: include("path/to/fixtrig/manifest.py", arch="armv7m")'
        )
    return PORTS_ARCHITECTURE[port]


def scratch_package() -> Path:
    """An empty folder named fixtrig, which lasts until the script ends."""
    scratch = tempfile.TemporaryDirectory()
    atexit.register(scratch.cleanup)
    folder = Path(scratch.name, "fixtrig")
    folder.mkdir()
    return folder


def compile_and_freeze(modules: "dict[str, Path]", compiler: Path, architecture: str) -> None:
    """Do the script's compiling for it, since a manifest cannot add to its flags."""
    folder = scratch_package()
    for name, source in modules.items():
        mpy = folder / f"{name}.mpy"
        mpy.parent.mkdir(exist_ok=True)
        flags = [f"-march={architecture}", "-s", f"fixtrig/{name}.py", "-o", mpy]
        subprocess.run([compiler, *flags, source], check=True)
        os.utime(mpy, (0, source.stat().st_mtime))  # so that only a change starts the build again
    freeze_mpy(str(folder.parent), [f"fixtrig/{name}.mpy" for name in modules])


def align_native_code(frozen_c: Path, functions: int, is_arm: bool) -> None:
    """Put every module's frozen native functions on word boundaries, or else fail the build.

    MicroPython asks for an even address. But its ARMv6-M code, and our Thumb kernels, assume a
    multiple of four, and on RV32 the assembler ignores so small a request and uses odd ones.
    Each is padded to whole words too, since RV32's linker cannot align what follows an odd length.
    """
    text = frozen_c.read_bytes() if frozen_c.exists() else b""
    if b"fixtrig" not in text:
        return  # the script failed before it wrote the file, and has said why
    mended = HALF_ALIGNED_IN_C.sub(
        lambda array: b"[%d]%s(4)" % ((int(array[1]) + 3) // 4 * 4, array[2]), text
    )
    if is_arm and ARM_ONLY not in mended:
        mended += ARM_ONLY
    aligned = len(ALIGNED_IN_C.findall(mended))
    if aligned < functions:
        frozen_c.unlink()
        print(
            f"fixtrig's manifest.py could align only {aligned} of its {functions} native "
            f"functions in {frozen_c}, and the rest could crash. This MicroPython writes that "
            "file in a new way: update fixtrig, or use `fixtrig deploy` and do not freeze it.",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)  # the only way for an exit handler to set the status
    if mended != text:
        frozen_c.write_bytes(mended)


def freeze_the_mark() -> None:
    """Add the empty module by which fixtrig/_frozen.py knows that this manifest was used."""
    mark = scratch_package() / "_aligned.py"
    mark.touch()
    os.utime(mark, (0, 0))  # so that it does not make each build start again
    package("fixtrig", base_path=str(mark.parents[1]))


def add_sources(modules: "dict[str, Path]") -> None:
    package("fixtrig", files=[f"{name}.py" for name in modules], base_path="lib")


def freeze_library(build: argparse.Namespace) -> None:
    if not build.output:
        raise ValueError("fixtrig cannot find the C file whose native code it must align")
    variables = dict(variable.split("=", 1) for variable in build.var)
    check_chip(variables)
    given = "".join(re.findall(r"-march=(\w+)", build.mpy_cross_flags)[-1:])
    architecture = given or options.arch or architecture_of_port(variables)
    if architecture.startswith("rv32"):
        check_rv32_compiler(mpy_cross(variables))
    is_arm = board_files["has_thumb"](architecture)
    modules = board_files["modules"](LIBRARY, thumb=is_arm)
    if given:
        add_sources(modules)
    else:
        compile_and_freeze(modules, mpy_cross(variables), architecture)
    if architecture not in ("x86", "x64"):
        # The script writes its C file after it has read the manifests, so this waits for its exit.
        functions = len(
            NATIVE_IN_PYTHON.findall(b"\n".join(map(Path.read_bytes, modules.values())))
        )
        atexit.register(align_native_code, build.output, functions, is_arm)
    freeze_the_mark()


LIBRARY = Path("lib/fixtrig")
board_files = runpy.run_path("tools/fixtrig_tools/board_files.py")
arguments = build_arguments()
# Other tools read manifests to make packages, and the newest builds do to find C modules.
if "freeze" not in globals() or arguments.list_c_modules:
    add_sources(board_files["modules"](LIBRARY, thumb=False))
else:
    freeze_library(arguments)
