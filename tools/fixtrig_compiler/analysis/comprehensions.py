"""Which comprehensions become loops within their function, and what those loops are."""

import ast
from collections.abc import Callable

from fixtrig_compiler.analysis.scopes import (
    Comprehension,
    Scope,
    bound_names,
    evaluated_nodes,
    inner_parts,
    is_bare_super,
)

REDUCTIONS = [f"builtins.{name}" for name in ("sum", "any", "all", "min", "max")]


class Collect(ast.stmt):
    """A statement of our own, which is the innermost body of a comprehension's loops.

    It passes an item to the container that is being built, or to a builtin such as `sum`.
    """


def _is_reduction(node: ast.AST, path_of: Callable[[ast.expr], str]) -> bool:
    match node:
        case ast.Call(callee, [ast.GeneratorExp()], []):
            return path_of(callee) in REDUCTIONS
        # Only a start with no side effect may be evaluated before the generator's source.
        case ast.Call(callee, [ast.GeneratorExp(), ast.Constant() | ast.Name()], []):
            return path_of(callee) == "builtins.sum"
    return False


def _find_inline(roots: list[ast.AST], path_of: Callable[[ast.expr], str]) -> list[Comprehension]:
    """Those that have nothing in them which needs a scope of its own, with the outermost first."""
    nodes = list(evaluated_nodes(roots))
    reduced = {n.args[0] for n in nodes if isinstance(n, ast.Call) and _is_reduction(n, path_of)}
    in_statements = {
        part
        for node in nodes
        if isinstance(node, Scope) and isinstance(node, ast.stmt)
        for part in ast.walk(node)
    }
    found: list[Comprehension] = []
    for node in nodes:
        if not isinstance(node, Comprehension) or node in in_statements:
            continue
        if isinstance(node, ast.GeneratorExp) and node not in reduced:
            continue
        within = _find_inline(inner_parts(node), path_of)
        parts = list(evaluated_nodes(inner_parts(node)))
        scopes = [part for part in parts if isinstance(part, Scope | Comprehension)]
        if all(scope in within for scope in scopes) and not any(map(is_bare_super, parts)):
            found += [node, *within]
    return found


def make_inline(
    function: ast.FunctionDef, path_of: Callable[[ast.expr], str]
) -> list[Comprehension]:
    """Choose the comprehensions to inline, and rename their variables to be the function's locals.

    `x` becomes a name such as `x.0`, which no source can have. This changes the tree.
    """
    inline = _find_inline(list(function.body), path_of)
    for number, comprehension in enumerate(inline):
        variables = bound_names(comprehension)
        for part in inner_parts(comprehension):
            for node in ast.walk(part):
                if isinstance(node, ast.Name) and node.id in variables:
                    node.id += f".{number}"
    return inline


def name_as_typed(name: str) -> str:
    """A name as it was before `make_inline`."""
    return name.partition(".")[0]


def as_loops(node: Comprehension) -> ast.stmt:
    """A comprehension as nested `for` and `if` statements, which share its expressions."""
    statement: ast.stmt = ast.copy_location(Collect(), node)
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            statement = ast.copy_location(ast.If(test, [statement], []), node)
        statement = ast.copy_location(ast.For(clause.target, clause.iter, [statement], []), node)
    return statement
