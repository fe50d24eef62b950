"""Two faults of MicroPython's compilers that no board of ours can show, so this reads the source.

1.26 and 1.27 shift the index of a ptr16 or ptr32 in place, if it is in a register. Their mpy-cross
gives registers to two locals, but a board gives them to three. And up to 1.25, Xtensa stores the
wrong value at a constant index of a ptr32, other than 0.
"""

import ast

import pytest

from fixtrig_tools import project
from tests_host.fast_support import built
from tests_host.random_programs import for_each_program

REGISTERS = 3
WIDE = ("ptr16", "ptr32")
ZEROS = ("0", "_PHASE")


def called(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func)


def bare(node):
    """An expression less its casts, which leave a value in its register."""
    return bare(node.args[0]) if called(node) in ("int", "uint") else ast.unparse(node)


def is_constant_store(subscript):
    index = bare(subscript.slice)
    is_constant = index.isdigit() or index.isupper()
    return isinstance(subscript.ctx, ast.Store) and is_constant and index not in ZEROS


def miscompiled(function):
    """Each subscript in a viper function that those compilers would get wrong."""
    nodes = list(ast.walk(function))
    arguments = function.args.args
    stores = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    stores.sort(key=lambda name: (name.lineno, name.col_offset))
    names = dict.fromkeys([*(a.arg for a in arguments), *(name.id for name in stores)])
    in_registers = list(names)[:REGISTERS]

    wide = {a.arg for a in arguments if a.annotation and ast.unparse(a.annotation) in WIDE}
    for node in sorted((n for n in nodes if isinstance(n, ast.Assign)), key=lambda n: n.lineno):
        if called(node.value) in WIDE or ast.unparse(node.value) in wide:
            wide.update(map(ast.unparse, node.targets))
    return [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Subscript)
        and (called(node.value) in WIDE or ast.unparse(node.value) in wide)
        and (bare(node.slice) in in_registers or is_constant_store(node))
    ]


def viper_functions(source):
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    return [f for f in functions if "micropython.viper" in map(ast.unparse, f.decorator_list)]


def test_no_index_in_what_source_writes_is_miscompiled():
    def test(program):
        functions = viper_functions(built(program.source))
        assert functions and not any(map(miscompiled, functions))

    for_each_program(test, 0, 20)


def test_no_index_in_the_library_is_miscompiled():
    faults = {
        f"{name}.{node.name}": found
        for name, path in project.board_modules().items()
        for node in viper_functions(path.read_bytes())
        if (found := miscompiled(node))
    }
    assert not faults


@pytest.mark.parametrize(
    ("source", "is_fault"),
    [
        ("def f(a, b: ptr16, at): b[at] = 0", True),
        ("def f(a):\n p = ptr32(a)\n at = 0\n return p[uint(at)]", True),
        ("def f(a):\n for at in range(9): ptr16(a)[at] += 1", True),
        ("def f(a: ptr32): a[_STEP] = a[1]", True),
        ("def f(a: ptr32): a[0] = a[1]", False),
        ("def f(a, b: ptr16, c, at): b[at] = b[c + 1]", False),
        ("def f(a: ptr8, at): a[at] = 0", False),
    ],
)
def test_the_check_itself(source, is_fault):
    assert bool(miscompiled(ast.parse(source).body[0])) == is_fault
