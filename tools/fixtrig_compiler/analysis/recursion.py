"""Which functions may be entered again while they run, and so need a safepoint on entry."""

import ast

from fixtrig_compiler.analysis.constants import Meaning
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.loops import builtin_calls
from fixtrig_compiler.analysis.module import Module

_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.comprehension)


def may_recurse(function: Function, module: Module) -> bool:
    """Whether a function of this module has a way back into itself, and a branch to stop by.

    A function with no branch does not count, since its bytecode would have no safepoint either.
    Nor does a generator, whose call only starts it.
    """
    if function.is_generator:
        return False
    if not any(isinstance(node, _BRANCHES) for node in function.nodes):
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
    has_other_decorator = bool(module.names.other_decorators(node))  # such as `@property`
    return is_special_method or has_other_decorator or node.name in module.names_used_as_values


def _callees(function: Function) -> set[Meaning]:
    """What a function calls when it runs, which leaves out folded and expanded calls."""
    inline = {call for source in function.loop_sources.values() for call in builtin_calls(source)}
    calls = (node for node in function.nodes if isinstance(node, ast.Call) and node not in inline)
    return {
        function.meaning(call.func)
        for call in calls
        if call not in function.constants and not function.expanded_path(call)
    }
