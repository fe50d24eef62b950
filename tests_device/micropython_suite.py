"""MicroPython's own test scripts: reading them, building them and running them on QEMU's M3."""

import ast
import functools
import tarfile
import warnings
from pathlib import PurePosixPath

from fixtrig_compiler import translate
from fixtrig_tools import cross
from fixtrig_tools.building.module import _cross_compile
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import debian
from tests_device import qemu
from tests_device.support import need_builds

FOLDERS = ("basics", "float", "perf_bench")

_HUNG = "the board hung or crashed"
_RAISED = "the script raised"
_CHIP = "m3"  # it has floats, long ints and a large heap
_ARCHITECTURE = qemu.CHIPS[_CHIP].architecture
_PATIENCE_S = 10
_RUNNER = "perf_bench/benchrun.py"  # no script, and it needs a clock, which QEMU's boards lack
_AS_MAIN = "__import__('sys').modules['__main__'] = __import__(__name__)\n__name__ = '__main__'\n"
_RUN = f"""
try:
    import {{module}} as script

    if hasattr(script, "bm_setup"):  # as the runner does, with the smallest parameters
        run, result = script.bm_setup(script.bm_params[min(script.bm_params)])
        run()
        print(result())
except SystemExit:
    pass
except BaseException as error:
    print({_RAISED!r}, repr(error))
"""


def count_functions(source):
    """How many times `def` is in some source, at any depth."""
    with warnings.catch_warnings(action="ignore"):  # of odd escapes, which some scripts test
        nodes = ast.walk(ast.parse(source))
    return sum(isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) for node in nodes)


@functools.cache
def scripts():
    """The source of each script that has a function, by a name such as "basics/fun1.py".

    They come from the archive that the firmware is built from, which is fetched if need be.
    """
    need_builds()
    (tarball,) = debian.archives().glob("micropython_*.orig.tar.*")
    wanted = [PurePosixPath("tests", folder) for folder in FOLDERS]
    found = {}
    with tarfile.open(tarball, "r|*") as archive:
        for member in archive:
            path = PurePosixPath(member.name.partition("/")[2])
            if path.parent in wanted and path.suffix == ".py":
                found[str(path.relative_to("tests"))] = archive.extractfile(member).read().decode()
    del found[_RUNNER]
    return {name: found[name] for name in sorted(found) if count_functions(found[name])}


def as_typed(name):
    """The .mpy that mpy-cross makes of a script."""
    return cross.compile_source((_AS_MAIN + scripts()[name]).encode(), name, _ARCHITECTURE)


def built(name, backend):
    """A script's .mpy with `@fast` on every function, and the analysis from which it was built."""
    module = translate.analysed(scripts()[name], name, chosen=[""])
    cross_compile = functools.partial(_cross_compile, name)
    member = translate.Member(module, cross_compile, prologue=_AS_MAIN)
    (product,) = translate.build([member], _ARCHITECTURE, translate.Backend(backend))
    return product.mpy, module


def _module_name(name):
    return name.removesuffix(".py").replace("/", "_").replace("-", "_")


@functools.cache
def _image():
    return qemu.firmware(_CHIP)


def outputs(mpys):
    """The lines that each script prints, given its .mpy by name. Each has a fresh interpreter."""
    files = {f"{_module_name(name)}.mpy": mpy for name, mpy in mpys.items()}
    printed = {}
    while waiting := [name for name in mpys if name not in printed]:
        with qemu.loaded(_CHIP, files=files, image=_image()) as board:
            for name in waiting:
                try:
                    text = board.run(_RUN.format(module=_module_name(name)), _PATIENCE_S)
                    board.reset()
                except ToolError as error:
                    printed[name] = [f"{_HUNG}: {error}"]
                    break  # the rest get another board
                printed[name] = text.splitlines()
    return printed


def was_cut_short(lines):
    """Whether a script's output shows that it skipped itself, raised or crashed."""
    return bool(lines) and lines[-1].startswith(("SKIP", _RAISED, _HUNG))
