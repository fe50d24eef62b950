"""Which functions may be entered again while they run, and so need a safepoint on entry."""

import ast

from fixtrig_compiler.analysis.constants import Meaning
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.loops import builtin_calls
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import body_of

_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.comprehension)


def may_recurse(function: Function, module: Module) -> bool:
    """Whether a function of this module has a way back into itself, and a branch to stop by.

    A function with no branch does not count, since its bytecode would have no safepoint either.
    """
    if not any(isinstance(node, _BRANCHES) for node in _body_nodes(function)):
        return False
    fast_functions: dict[Meaning, Function] = {other.node: other for other in module.functions}
    for callee in _callees(function):
        # Only a `@fast` function that calls nothing is known not to call back.
        if callee not in fast_functions or _callees(fast_functions[callee]):
            return True
    return _is_called_implicitly(function.node, module)


def _is_called_implicitly(node: ast.FunctionDef, module: Module) -> bool:
    """Whether an operator or an attribute may run a function, with no call in the source."""
    is_special_method = node.name.startswith("__")
    has_other_decorator = len(node.decorator_list) > 1  # such as `@property`
    return is_special_method or has_other_decorator or node.name in module.names_used_as_values


def _body_nodes(function: Function) -> list[ast.AST]:
    return [node for statement in body_of(function.node) for node in ast.walk(statement)]


def _callees(function: Function) -> set[Meaning]:
    """What a function calls when it runs, which leaves out folded and expanded calls."""
    inline = set(function.expanded_calls)
    for source in function.loop_sources.values():
        inline.update(builtin_calls(source))
    return {
        function.meaning(node.func)
        for node in _body_nodes(function)
        if isinstance(node, ast.Call) and node not in function.constants and node not in inline
    }
