# The wrong way, for the tests: the package dropped into a port's modules/, less the Thumb files,
# which stop the build.
from pathlib import Path

lib = Path("../../../lib")
names = [path.relative_to(lib).as_posix() for path in sorted(lib.rglob("*.py"))]
freeze(str(lib), [name for name in names if not name.endswith("_thumb.py")])
