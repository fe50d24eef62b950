"""Putting calls of a recorder into the user's source, for one run. No file is changed."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fixtrig_compiler import translate
from fixtrig_tools.building import source

OURS = "_fixtrig_"  # starts the name of each module, and each variable, that is there for our use
Definition = ast.FunctionDef | ast.AsyncFunctionDef

_TYPED_EMITTERS = ("viper", "asm_thumb", "asm_xtensa", "asm_rv32")


class Rewritten(NamedTuple):
    """Some source, and for the line of each of its statements, that line in the user's file."""

    text: str
    lines: dict[int, int]


def parsed(path: Path) -> ast.Module:
    """The syntax tree of one of the user's files."""
    with source.parsing(path):
        return translate.parse(source.read(path), str(path))


def _has_emitter(node: Definition, emitters: Iterable[str]) -> bool:
    # MicroPython's compiler knows these only by this spelling.
    decorators = {ast.unparse(decorator) for decorator in node.decorator_list}
    return any(f"micropython.{emitter}" in decorators for emitter in emitters)


def is_plain_python(node: Definition) -> bool:
    """Whether a function is neither viper nor assembler, in which a call of ours has no place."""
    return not _has_emitter(node, _TYPED_EMITTERS)


def is_machine_code(node: Definition) -> bool:
    """Whether MicroPython itself compiles a function to machine code."""
    return _has_emitter(node, (*_TYPED_EMITTERS, "native"))


def hook(name: str, *arguments: ast.expr | int | None) -> ast.Call:
    """A call of one of the recorder's functions."""
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Name(OURS + name, ast.Load()), nodes, [])


def body_start(node: ast.Module | Definition) -> int:
    """The index of the first statement that is no docstring, nor an import from `__future__`."""
    start = 0 if ast.get_docstring(node, clean=False) is None else 1
    for statement in node.body[start:]:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            start += 1
    return start


def _statements(tree: ast.Module) -> Iterator[ast.stmt | ast.ExceptHandler]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.ExceptHandler))


def finished(tree: ast.Module, recorder: str, hooks: Iterable[str]) -> Rewritten:
    """The text of a tree that has been given calls of these `hooks`, with their import."""
    names = [ast.alias(name, OURS + name) for name in hooks]
    tree.body.insert(body_start(tree), ast.ImportFrom(OURS + recorder, names, 0))
    text = ast.unparse(ast.fix_missing_locations(tree)) + "\n"
    pairs = zip(_statements(ast.parse(text)), _statements(tree), strict=True)
    return Rewritten(text, {new.lineno: old.lineno for new, old in pairs})
