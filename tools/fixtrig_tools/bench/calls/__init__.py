"""Every public call, declared once, for the bench and for the tests on boards.

Each module of the library has a file here, which is found by being here. It lists its calls in
`CASES` and, if it has block calls, how to vary them in `TRIALS`. cases.py gives the shapes.
"""

from importlib import import_module
from pkgutil import iter_modules

from fixtrig_tools.bench.cases import Block, Scalar, Trial

_NAMES = sorted((found.name for found in iter_modules(__path__)), key=lambda name: name != "core")
_FILES = {name: import_module(f"{__name__}.{name}") for name in _NAMES}

CASES: list[Scalar | Block] = [case for file in _FILES.values() for case in file.CASES]
SCALARS = [case for case in CASES if isinstance(case, Scalar)]
BLOCKS = [case for case in CASES if isinstance(case, Block)]
TRIALS: dict[str, list[Trial]] = {
    name: file.TRIALS for name, file in _FILES.items() if hasattr(file, "TRIALS")
}
