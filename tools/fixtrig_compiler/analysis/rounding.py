"""Finding the calls of constants that rounding spoils, such as `div(3, 1000000)`, which is 0."""

import ast
from collections import Counter
from collections.abc import Iterator

from fixtrig._host import rounding
from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.constants import Constants, Meaning
from fixtrig_compiler.analysis.module import Module

_ROUNDING = ("fixtrig.fixed.div", "fixtrig.fixed.muldiv", "fixtrig.text.from_str")


def _bound_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                yield name


def spoilt_constants(module: Module) -> Iterator[tuple[int, str]]:
    """The line of each such call in a file, with what to tell the user."""
    bindings = Counter(_bound_names(module.tree))
    # As on CPython, a global in capitals is taken for a constant, though no build folds it.
    capitals: dict[str, ast.Constant] = {}

    def meaning(node: ast.expr) -> Meaning:
        if isinstance(node, ast.Name) and node.id in capitals:
            return capitals[node.id]
        found = module.names.meaning(node)
        is_own = isinstance(node, ast.Name) and isinstance(found, ast.Constant)
        if isinstance(node, ast.Name) and bindings[node.id] > (1 if is_own else 0):
            return None  # a local may have its name
        return found

    constants = Constants(meaning)
    for statement in module.tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if name.isupper() and bindings[name] == 1:
                if value in constants:
                    capitals[name] = ast.Constant(constants[value])

    for node in ast.walk(module.tree):
        if not isinstance(node, ast.Call) or (path := meaning(node.func)) not in _ROUNDING:
            continue
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        if all(argument in constants for argument in given):
            arguments = [constants[argument] for argument in given]
            result = library.constant_result(str(path), arguments)
            name = str(path).rpartition(".")[2]
            if result is not None and (message := rounding.complaint(name, arguments, result)):
                yield node.lineno, message
