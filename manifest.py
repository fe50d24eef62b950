# Freezes fixtrig into a firmware image. In your own manifest, write:
#     include("path/to/fixtrig/manifest.py")
import atexit
import sys
from pathlib import Path

metadata(description="Integer-only trigonometry", version="0.1.0", license="MIT")

# The Thumb kernels assemble for ARM alone, and the library does without them elsewhere. A manifest
# is not told the architecture, but the script that runs it is given mpy-cross's flags.
is_arm = any("-march=armv6m" in flag or "-march=armv7" in flag for flag in sys.argv)

sources = [
    path.relative_to("lib/fixtrig").as_posix() for path in Path("lib/fixtrig").rglob("*.py")
]
package(
    "fixtrig",
    files=[
        name
        for name in sorted(sources)
        if not name.startswith(("_host", "_compiler"))
        and (is_arm or not name.endswith("_thumb.py"))
    ],
    base_path="lib",
)


def align_native_code(frozen_c: Path) -> None:
    """Put each frozen native function on a word boundary.

    MicroPython 1.25 compiles ARMv6-M code on the assumption that it starts on one, but freezes it
    on any even address. Half of all functions would then fault, or load the wrong constants.
    """
    if frozen_c.exists():
        text = frozen_c.read_bytes()
        aligned = text.replace(b"__attribute__ ((aligned (2)))", b"__attribute__ ((aligned (4)))")
        if aligned != text:
            frozen_c.write_bytes(aligned)


# The script writes its C file after it has read the manifests, so the change waits for its exit.
if is_arm and "-o" in sys.argv:
    atexit.register(align_native_code, Path(sys.argv[sys.argv.index("-o") + 1]))
