"""Which functions may be entered again while they run."""

import ast

from fixtrig_compiler.analysis.constants import Meaning
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import body_of

_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.comprehension)


def _is_called_implicitly(node: ast.FunctionDef, module: Module) -> bool:
    """Whether an operator or an attribute may run it, as for a special method or a property."""
    if node.name.startswith("__") or len(node.decorator_list) > 1:
        return True
    return node.name in module.names_used_as_values


def _body_nodes(function: Function) -> list[ast.AST]:
    return [node for statement in body_of(function.node) for node in ast.walk(statement)]


def _callees(function: Function) -> list[Meaning]:
    """What each call stands for, less those that are folded or expanded in place."""
    loops = {call for source in function.sources.values() for call in source.builtin_calls()}
    return [
        function.names.meaning(node.func, function.places)
        for node in _body_nodes(function)
        if isinstance(node, ast.Call) and node not in function.constants
        if node not in function.expanded and node not in loops
    ]


def may_recurse(function: Function, module: Module) -> bool:
    """Whether a function has a way back into itself, and a branch with which to stop.

    Bytecode with no branch has no safepoint either.
    """
    if not any(isinstance(node, _BRANCHES) for node in _body_nodes(function)):
        return False
    ours: dict[Meaning, Function] = {other.node: other for other in module.functions}
    goes_deeper = any(
        callee not in ours or _callees(ours[callee]) for callee in set(_callees(function))
    )
    return goes_deeper or _is_called_implicitly(function.node, module)
