"""What is in lib/, and that everything which lists it is complete."""

import ast
import importlib
import json
import re
import subprocess
import sys
import tomllib
import types

import pytest

import fixtrig
from fixtrig.doom import _direction, _sine as _doom_sine, _tangent
from fixtrig_tools import cross, project
from fixtrig_tools.bench.calls import CASES

MODULES = project.board_modules()


def read(name):
    return (project.CHECKOUT / name).read_text(encoding="utf-8")


def public_calls():
    """Every function and method that a user can reach, named as the bench names them."""
    stems = {path.stem for path in project.LIBRARY.iterdir() if not path.name.startswith("_")}
    assert {f"fixtrig.{stem}" for stem in stems - {"py"}} == set(project.PUBLIC_MODULES[1:])
    for name in project.PUBLIC_MODULES:
        module = importlib.import_module(name)
        for key, value in vars(module).items():
            defined_here = getattr(value, "__module__", None) == name
            exported = key in getattr(module, "__all__", [key])
            if key.startswith("_") or not (defined_here or exported):
                continue
            prefix = f"{name}.{key}".removeprefix("fixtrig.")
            if isinstance(value, types.FunctionType):
                yield prefix
            elif isinstance(value, type) and value.__module__.startswith("fixtrig"):
                methods = [k for k, v in vars(value).items() if callable(v) and k[0] != "_"]
                yield from (f"{prefix}.{method}" for method in methods)


def test_every_public_call_is_in_the_bench_and_so_in_the_board_tests():
    assert set(public_calls()) - {"fast.fast", "fast.const"} <= {case.name for case in CASES}


def test_every_public_call_is_in_the_manual():
    for name in public_calls():
        module, call = name.partition(".")[0], name.rpartition(".")[2]
        page = module if module in ("doom", "fast", "spectrum") else "api"
        shown = "`@fast`" if name == "fast.fast" else rf"`[\w.]*\b{call}\("
        assert re.search(shown, read(f"docs/{page}.md")), name


def test_tables_are_compact():
    def size(*modules):
        return sum(len(v) for m in modules for v in vars(m).values() if isinstance(v, bytes))

    assert 0 < size(fixtrig) <= 1100
    assert 0 < size(_doom_sine, _tangent, _direction) <= 21_000


@pytest.mark.parametrize("name", MODULES)
def test_no_floats_and_no_dependencies(name):
    for node in ast.walk(ast.parse(MODULES[name].read_text(encoding="utf-8"))):
        assert not isinstance(node, ast.Div)
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported = node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
            on_cpython = ("typing", "fixtrig_compiler") if name == "fast" else ()
            allowed = ("sys", "array", "builtins", "fixtrig", *on_cpython)
            assert imported.partition(".")[0] in allowed


@pytest.mark.parametrize("name", MODULES)
def test_each_sum_beside_a_shift_is_bracketed(name):
    def ends(node):
        return {(node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)}

    lines = MODULES[name].read_bytes().splitlines()
    shifts = (ast.LShift, ast.RShift)
    for node in ast.walk(ast.parse(b"\n".join(lines))):
        if isinstance(node, ast.BinOp) and isinstance(node.op, shifts):
            for side in (node.left, node.right):
                if isinstance(side, ast.BinOp) and isinstance(side.op, (ast.Add, ast.Sub)):
                    # A bracket would stand between the sum's end and the shift's.
                    shared = ends(side) & ends(node)
                    assert not shared, lines[node.lineno - 1]


def test_importing_loads_no_extras_and_changes_nothing_else():
    script = f"""
import builtins, sys
names = dict(vars(builtins))
import fixtrig
assert not set({project.PUBLIC_MODULES[1:]}) & set(sys.modules)
import {", ".join(project.PUBLIC_MODULES)}
assert vars(builtins) == names and "micropython" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "architecture", ["armv6m", "armv7m", "armv7emsp", "xtensa", "xtensawin", "rv32imc"]
)
def test_it_compiles(architecture):
    files = cross.library_files(architecture)
    left_out = {name for name in MODULES if f"{name}.mpy" not in files}
    thumb = {"_fft_thumb", "_frames_thumb", "_rotate_thumb", "_wave_thumb"}
    assert left_out == (set() if "arm" in architecture else thumb)
    assert all(data.startswith(b"M") for data in files.values())


def test_the_linker_can_copy_each_table_of_constants():
    most = int(re.search(r"_MOST_CONSTANTS = const\((\d+)\)", read("lib/fixtrig/_linker.py"))[1])
    for name, data in cross.library_files("armv6m").items():
        # After a header of four bytes come the counts of names and of constants, as varints.
        names, constants = data[4:6]
        assert names < 0x80 and constants <= most, name


def test_import_star_brings_the_public_names_alone():
    functions = {name for name in public_calls() if "." not in name}
    defined = {n for n, v in vars(fixtrig).items() if getattr(v, "__module__", "") == "fixtrig"}
    assert functions == {name for name in defined if not name.startswith("_")}
    assert set(fixtrig.__all__) - functions == {"TURN", "HALF_TURN", "QUARTER_TURN", "ONE", "MAX"}


def test_the_stub_of_fast_declares_what_it_exports():
    tree = ast.parse(read("lib/fixtrig/fast.pyi"))
    declared = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    declared |= {node.target.id for node in ast.walk(tree) if isinstance(node, ast.AnnAssign)}
    assert declared == set(importlib.import_module("fixtrig.fast").__all__)


def test_there_is_one_version():
    version = tomllib.loads(read("pyproject.toml"))["project"]["version"]
    assert json.loads(read("package.json"))["version"] == version
    assert f'version="{version}"' in read("manifest.py")
