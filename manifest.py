# Freezes fixtrig into a firmware image. In your own manifest, write:
#     include("path/to/fixtrig/manifest.py")
import glob
import sys

metadata(description="Integer-only trigonometry", version="0.1.0", license="MIT")

# The Thumb kernels assemble for ARM alone, and the library does without them elsewhere. A manifest
# is not told the architecture, but the script that runs it is given mpy-cross's flags.
is_arm = any("-march=armv6m" in flag or "-march=armv7" in flag for flag in sys.argv)

package(
    "fixtrig",
    files=[
        name
        for name in sorted(glob.glob("**/*.py", root_dir="lib/fixtrig", recursive=True))
        if name != "_host.py" and (is_arm or not name.endswith("_thumb.py"))
    ],
    base_path="lib",
)
