# Freezes fixtrig into a firmware image. In your own manifest, write:
#     include("path/to/fixtrig/manifest.py")
import argparse
import atexit
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

metadata(description="Integer-only trigonometry", version="0.1.0", license="MIT")

NATIVE_IN_PYTHON = re.compile(rb"^ *@micropython\.(?:viper|native|asm_thumb)\b", re.MULTILINE)
HALF_ALIGNED_IN_C = re.compile(rb"\[(\d+)\]([^=\n]* __attribute__ \(\(aligned )\(2\)")
ALIGNED_IN_C = re.compile(rb"\bfun_data_fixtrig\w*\[\d+\][^=]*aligned ?\((?:4|8|16)\)")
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
    return parser.parse_known_args()[0]


def check_rv32_compiler(variables: list[str]) -> None:
    """Refuse the two releases whose mpy-cross writes RV32 code that crashes."""
    tree = dict(variable.split("=", 1) for variable in variables).get("MPY_DIR")
    # The script has left the folder in which it began, and to which these may be relative.
    compiler = Path(
        os.environ.get("PWD", ""),
        os.environ.get("MICROPY_MPYCROSS", f"{tree}/mpy-cross/build/mpy-cross"),
    )
    if compiler.exists():
        version = subprocess.check_output([compiler, "--version"], text=True)
        if broken := re.search(r"MicroPython v?(1\.2[45])\b", version):
            raise ValueError(
                f"mpy-cross {broken[1]} writes RV32 code that crashes; run `pip install "
                "mpy-cross==1.29.*`, and set MICROPY_MPYCROSS to that program's full path"
            )


def align_native_code(frozen_c: Path, functions: int, is_arm: bool) -> None:
    """Put each frozen native function on a word boundary, or else fail the build.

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
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    mark = Path(folder.name, "fixtrig/_aligned.py")
    mark.parent.mkdir()
    mark.touch()
    os.utime(mark, (0, 0))  # so that it does not make each build start again
    package("fixtrig", base_path=folder.name)


build = build_arguments()
architecture = "".join(re.findall(r"-march=(\w+)", build.mpy_cross_flags)[-1:])
is_arm = architecture.startswith(("armv6m", "armv7"))

# The Thumb kernels assemble for ARM alone, and the library does without them elsewhere.
sources = {
    path.relative_to("lib/fixtrig").as_posix(): path.read_bytes()
    for path in sorted(Path("lib/fixtrig").rglob("*.py"))
    if not path.as_posix().startswith(("lib/fixtrig/_host", "lib/fixtrig/_compiler"))
    and (is_arm or not path.name.endswith("_thumb.py"))
}
package("fixtrig", files=list(sources), base_path="lib")

if "freeze" in globals():  # other tools read manifests too, to make packages
    if not build.output:
        raise ValueError("fixtrig cannot find the C file whose native code it must align")
    if architecture.startswith("rv32"):
        check_rv32_compiler(build.var)
    if architecture not in ("x86", "x64"):
        # The script writes its C file after it has read the manifests, so this waits for its exit.
        functions = len(NATIVE_IN_PYTHON.findall(b"\n".join(sources.values())))
        atexit.register(align_native_code, build.output, functions, is_arm)
    freeze_the_mark()
